"""Light states: each `state` and `room` goes out as a patch of the last one on the same socket.

This is done to encoded frames, on the node that has the socket. So a patch depends on nothing but what that
socket would otherwise have been sent, and rooms, relays and other connections know nothing of it.
"""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from websockets import CloseCode

from furtif.protocol.codec import Codec
from furtif.protocol.patches import Shape, patch_of
from furtif.protocol.wire import Json
from furtif.server.transport.connection import Outbox

REMEMBERED = 16
"""Messages a socket, which is two a room. One that was forgotten costs a patch of nothing."""
MOST_KEYS = 1000
"""In one room's numbered shapes. A pack's ids are keys too, so there could be any number of them."""

_MAY_BE_PATCHED = re.compile(rb".{1,4}type.{1,3}(state|room)", re.DOTALL).match
"""In either encoding. It saves decoding the other frames."""
_FIELDS = {"state": "state", "room": "info"}


class _Sent(NamedTuple):
    frame: bytes = b""
    numbered: tuple[Shape, ...] = ()


class LightOutbox:
    """An `Outbox` in front of a socket's own."""

    def __init__(self, socket: Outbox, codec: Codec) -> None:
        self._socket, self._codec = socket, codec
        self._last: dict[tuple[str, str], _Sent] = {}
        """By type and room, the longest ago first."""

    def put(self, frame: bytes) -> None:
        message = _decoded(self._codec, frame) if _MAY_BE_PATCHED(frame) else None
        if message and message["type"] in _FIELDS and "re" not in message:
            name = message["type"], message["room"]
            frame, self._last[name] = _patch_frame(self._codec, self._last.pop(name, _Sent()), frame)
            if len(self._last) > REMEMBERED:
                del self._last[next(iter(self._last))]
        self._socket.put(frame)

    def drop(self, reason: str, code: CloseCode = CloseCode.POLICY_VIOLATION) -> None:
        self._socket.drop(reason, code)


@lru_cache(maxsize=8)
def _decoded(codec: Codec, frame: bytes) -> Any:
    return codec.decode(frame)


@lru_cache(maxsize=32)
def _patch_frame(codec: Codec, last: _Sent, frame: bytes) -> tuple[bytes, _Sent]:
    """A spectator's states keep no shapes. So they differ by their last frame alone, and share this work."""
    message = _decoded(codec, frame)
    old = _without_hand(_decoded(codec, last.frame)) if last.frame else None
    numbers = {shape: number for number, shape in enumerate(last.numbered, 1)}
    patch = patch_of(old, message, numbers)
    is_watched = message["type"] == "state" and message["seat"] is None
    is_kept = not is_watched and sum(map(len, numbers)) <= MOST_KEYS
    light = {"type": "patch", "room": message["room"], _FIELDS[message["type"]]: patch}
    return codec.encode(light), _Sent(frame, tuple(numbers) if is_kept else ())


def _without_hand(old: Json) -> Json:
    """The parts that list a seat's own cards are never compared, and so always written out.

    Otherwise a patch's size, which TLS does not hide, would tell where in the hand a card came or went.
    """
    if not old.get("view"):
        return old
    lists = (key for key, part in old["view"].items() if type(part) is list and str in map(type, part))
    unlike_any = ...
    return old | {
        "view": old["view"] | dict.fromkeys(lists, unlike_any),
        "prompt": old["prompt"] and unlike_any,
        "events": unlike_any,
    }
