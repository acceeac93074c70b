"""One connection, as the rest of the server sees it."""

import itertools
from dataclasses import dataclass, field
from typing import Protocol

from websockets import CloseCode

from furtif.protocol.codec import Codec
from furtif.protocol.wire import Json
from furtif.server.room.effects import Caller
from furtif.server.transport.addresses import AddressUsage


class Outbox(Protocol):
    def put(self, frame: bytes) -> None:
        """Never waits, and never fails."""

    def drop(self, reason: str, code: CloseCode = ...) -> None: ...


_ids = itertools.count(1)


@dataclass(slots=True, eq=False)
class Connection:
    """A client's identity and outbox, with nothing of its socket."""

    codec: Codec
    outbox: Outbox
    usage: AddressUsage
    id: int = field(default_factory=_ids.__next__)
    player: str = ""
    """Empty until `hello`."""
    token_hash: str = ""
    """Empty for one whose socket is on another node."""
    name: str = ""
    program: bool = False
    looking: set[str] | None = None
    """The rooms that it shows. None stands for all of its player's."""
    round_trip: float | None = None
    """In seconds: the shortest that was measured."""
    wasted_acts: int = 0
    """Requests in a row, counted against the rate of acts, that changed nothing."""
    upload: bytes = b""
    """The parts of a replay file that have come so far."""
    pack_parts: list[bytes] = field(default_factory=list)
    """The same, of a draft or a pack's file."""

    def send(self, message: Json) -> None:
        self.outbox.put(self.codec.encode(message))

    def reply(self, request: int, **fields: object) -> None:
        self.send({"type": "ok", "re": request, **fields})

    def look_at(self, code: str) -> None:
        if self.looking is not None:
            self.looking.add(code)

    def caller(self, request: int, away: bool = False) -> Caller:
        round_trip, is_operator = self.round_trip or 0, self.usage.is_operator
        return Caller(self.player, self.name, self.id, request, round_trip, self.program, away, is_operator)
