"""What goes into a room and what comes out. Both name players and connections, never sockets."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from furtif.games.interface import Event, Sight
from furtif.protocol.errors import Refusal
from furtif.protocol.wire import Json, Level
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
    program: bool = False

    def ok(self, **fields: object) -> Mail:
        return Mail({"type": "ok", "re": self.request, **fields}, link=self.link)

    def refused(self, refusal: Refusal) -> Mail:
        return Mail(error_message(refusal, self.request), link=self.link)


def error_message(refusal: Refusal, re: int | None) -> Json:
    return {"type": "error", "re": re, "code": refusal.code, "message": refusal.message}


class Question(NamedTuple):
    """For a house bot that thinks away from the room. Its answer goes to `Room.thought`."""

    prompt: int
    game: str
    level: Level
    sight: Sight
    seed: int


@dataclass(slots=True)
class Outcome:
    """None of the mail may be sent until these records, and all before them, are durable."""

    records: list[Record] = field(default_factory=list)
    members: dict[str, bool] = field(default_factory=dict)
    """Who became a member, or stopped being one."""
    replay: Json | None = None
    """Of the match that these records finish."""
    places: list[tuple[str, int]] = field(default_factory=list)
    """Of the rated match that they decide: each entrant, with 0 for first."""
    events: list[Event] = field(default_factory=list)
    questions: list[Question] = field(default_factory=list)
    mail: list[Mail] = field(default_factory=list)
