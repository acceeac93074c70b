"""The refusals that several layers give."""

from furtif.protocol.errors import Refusal


def no_room() -> Refusal:
    return Refusal("no_room", "there is no room with that code")


def room_broken() -> Refusal:
    return Refusal("room_broken", "this room has stopped on an error; the server's log has it")


def store_failed() -> Refusal:
    return Refusal("store_failed", "the server cannot use its store; try again")
