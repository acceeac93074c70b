import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import msgpack
import ormsgpack
import pydantic_core

from furtif.protocol.errors import Refusal
from furtif.protocol.limits import MAX_DEPTH, MAX_INTEGER, MAX_ITEMS
from furtif.protocol.wire import Json

Encoding = Literal["msgpack", "json"]


@dataclass(frozen=True, slots=True, eq=False)
class Codec:
    """One encoding, JSON or MessagePack: it turns frames into plain maps and back."""

    subprotocol: str
    text: bool
    encode: Callable[[Json], bytes]
    decode: Callable[..., object]
    _decode_untrusted: Callable[..., object]

    def decode_request(self, frame: str | bytes) -> Json:
        """A client's frame as a map with an `id`, holding only what both encodings can carry."""
        if isinstance(frame, str) != self.text:
            kind = "text" if self.text else "binary"
            raise Refusal("bad_message", f"{self.subprotocol} takes {kind} frames")
        try:
            message = self._decode_untrusted(frame)
        except (ValueError, TypeError, RecursionError, OverflowError, msgpack.UnpackException):
            raise Refusal("bad_message", f"the frame is not valid {self.subprotocol}") from None
        if not isinstance(message, dict):
            raise Refusal("bad_message", "a message is a map")
        request_id = message.get("id")
        if type(request_id) is not int or abs(request_id) > MAX_INTEGER:
            raise Refusal("bad_message", "a request needs an integer 'id' below 2^53")
        if problem := _problem_in(message, 1):
            raise Refusal("bad_message", problem, request_id)
        return message


def _problem_in(whole: Json | list[object], depth: int) -> str | None:
    if depth > MAX_DEPTH:
        return f"a message nests at most {MAX_DEPTH} deep"
    if len(whole) > MAX_ITEMS:
        return f"a list or a map holds at most {MAX_ITEMS} items"
    for value in (*whole, *whole.values()) if type(whole) is dict else whole:
        if type(value) is str:
            if not value.isascii() and any("\ud800" <= character <= "\udfff" for character in value):
                return "a string holds half of a surrogate pair"
        elif type(value) is int or type(value) is float:
            if not -MAX_INTEGER <= value <= MAX_INTEGER:
                return "a number is not finite, or not below 2^53"
        elif type(value) is dict or type(value) is list:
            if problem := _problem_in(value, depth + 1):
                return problem
        elif value is not None and type(value) is not bool:
            return "binary and extension values are not allowed"
    return None


MSGPACK = Codec(
    "furtif.v1.msgpack",
    False,
    ormsgpack.packb,  # three times as fast, but its decoder takes no bounds
    msgpack.unpackb,
    # Without these bounds, nested length prefixes make a small frame allocate tens of megabytes.
    partial(msgpack.unpackb, max_array_len=4 * MAX_ITEMS, max_map_len=4 * MAX_ITEMS),
)
JSON = Codec("furtif.v1.json", True, pydantic_core.to_json, pydantic_core.from_json, json.loads)

CODECS: dict[Encoding, Codec] = {"msgpack": MSGPACK, "json": JSON}
BY_SUBPROTOCOL = {codec.subprotocol: codec for codec in CODECS.values()}
