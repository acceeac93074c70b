"""The feed's topics, without their prefix, and what each one carries."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from furtif.protocol.wire import Json

VERSION = 1
"""Goes up when a field is removed, or changes its meaning."""

STATUS, LOBBY, EVERY_STATE = "status", "lobby", "rooms/+/state"

_STATE_FIELDS = ("room", "game", "status", "seq", "seats", "lineup", "view", "waiting", "paused", "result")


class Publication(NamedTuple):
    topic: str
    body: Json | None
    """None clears a retained topic."""
    retain: bool = False
    qos: int = 0
    """0 is enough for what is published afresh on each connection."""

    @property
    def payload(self) -> bytes:
        if self.body is None:
            return b""
        return json.dumps({"v": VERSION, **self.body}, separators=(",", ":")).encode()


def status(online: bool) -> Publication:
    return Publication(STATUS, {"online": online}, retain=True, qos=1)


def lobby(entries: Iterable[Json], total: int) -> Publication:
    return Publication(LOBBY, {"rooms": list(entries), "total": total}, retain=True)


def state(code: str, scene: Json | None) -> Publication:
    body = scene and {field: scene[field] for field in _STATE_FIELDS}
    return Publication(EVERY_STATE.replace("+", code), body, retain=True)


def events(scene: Json, number: int) -> Publication:
    body = {field: scene[field] for field in ("room", "game", "seq", "lineup", "events")}
    return Publication(f"rooms/{scene['room']}/events", body | {"number": number})


def result(scene: Json, unix_time: float) -> Publication:
    body = {field: scene[field] for field in ("room", "game", "seq", "lineup")}
    return Publication(
        "results", body | {"winners": scene["result"]["winners"], "time": int(unix_time)}, qos=1
    )
