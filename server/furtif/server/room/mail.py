"""What goes into a room and what comes out. Both name players and connections, never sockets."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from furtif.protocol.errors import Refusal
from furtif.protocol.wire import Json
from furtif.server.room.records import Record


class Mail(NamedTuple):
    """For one connection if `link` is set, or else for every connection of the `players`."""

    message: Json
    players: Sequence[str] = ()
    link: int | None = None


class Caller(NamedTuple):
    player: str
    name: str
    link: int
    request: int
    round_trip: float = 0

    def ok(self, **fields: object) -> Mail:
        return Mail({"type": "ok", "re": self.request, **fields}, link=self.link)

    def refused(self, refusal: Refusal) -> Mail:
        return Mail(error_message(refusal, self.request), link=self.link)


def error_message(refusal: Refusal, re: int | None) -> Json:
    return {"type": "error", "re": re, "code": refusal.code, "message": refusal.message}


@dataclass(slots=True)
class Outcome:
    """None of the mail may be sent until these records, and all before them, are durable."""

    records: list[Record] = field(default_factory=list)
    members: dict[str, bool] = field(default_factory=dict)
    """Who became a member, or stopped being one."""
    replay: Json | None = None
    """Of the match that these records finish."""
    mail: list[Mail] = field(default_factory=list)
