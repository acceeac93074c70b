"""What a bot's worker process is asked, and what it replies."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from furtif.bots.faults import Fault
from furtif.protocol.wire import Json

LOAD_WITHIN = 60.0
"""Seconds for a file to load, or for a program to read its first line."""


class Request(NamedTuple):
    """One decision for the bot to make."""

    new_game: int | None
    """The seed for `random`, if this is the first request of a game."""
    view: Json
    prompt: Json
    events: Sequence[Json]
    """Since the last request."""
    within: float | None = None
    """Its time limit, in seconds."""


class Reply(NamedTuple):
    choice: int | Fault
    """An index into the legal actions."""
    seconds: float


def index_of(answer: object, legal: Sequence[Json]) -> int | None:
    """Which of the legal actions a bot's answer is. The order within a list means nothing."""
    if not isinstance(answer, Mapping):
        return None
    with suppress(TypeError, ValueError):
        meant = {k: sorted(v) if isinstance(v, list | tuple) else v for k, v in answer.items()}
        for index, legal_action in enumerate(legal):  # `==` lets numpy's numbers through, but true for 1 too
            alike = ((type(v) is bool) == (type(meant[k]) is bool) for k, v in legal_action.items())
            if legal_action == meant and all(alike):
                return index
    return None
