"""What goes into a room and what comes out. Both name players and connections, never sockets."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from furtif.games.interface import Event, Game, Observation
from furtif.protocol.errors import Elsewhere, Refusal
from furtif.protocol.wire import Json, Level
from furtif.server.room.records import Record


class Envelope(NamedTuple):
    """A message for one `connection` if that is set, or else for every connection of the `players`."""

    message: Json
    players: Sequence[str] = ()
    connection: int | None = None


class Caller(NamedTuple):
    """Who sent a request, and where its reply goes."""

    player: str
    name: str
    connection: int
    request: int
    round_trip: float = 0
    program: bool = False
    away: bool = False
    """None of the player's connections looks at the room."""
    is_operator: bool = False
    """In any room that they are in, the operator can do what its host can."""

    def ok(self, **fields: object) -> Envelope:
        return Envelope({"type": "ok", "re": self.request, **fields}, connection=self.connection)

    def refused(self, refusal: Refusal) -> Envelope:
        return Envelope(error_message(refusal, self.request), connection=self.connection)


def error_message(refusal: Refusal, re: int | None) -> Json:
    node = {"node": refusal.node} if isinstance(refusal, Elsewhere) else {}
    return {"type": "error", "re": re, "code": refusal.code, "message": refusal.message, **node}


class BotJob(NamedTuple):
    """A decision for a house bot to make in another process. Its answer goes to `Room.thought`."""

    prompt: int
    game: type[Game]
    """The worker makes its own, with no arguments: the server's may hold megabytes of packs."""
    level: Level
    observation: Observation
    seed: int
    within: float
    """Seconds from now."""


@dataclass(slots=True)
class RoomEffects:
    """What one step of a room asks for. Nothing is sent until its records, and all before, are durable."""

    records: list[Record] = field(default_factory=list)
    members: dict[str, bool] = field(default_factory=dict)
    """Who became a member, or stopped being one."""
    exits: dict[str, str] = field(default_factory=dict)
    """Who was put out, and why. They must be told on their return."""
    no_show: str | None = None
    """Who voided a rated game by never moving."""
    replay: Json | None = None
    """Of the match that these records finish."""
    places: list[tuple[str, int]] = field(default_factory=list)
    """Of the rated match that they decide: each entrant, with 0 for first."""
    picked: bool = False
    """Whether those entrants picked each other."""
    events: list[Event] = field(default_factory=list)
    bot_jobs: list[BotJob] = field(default_factory=list)
    envelopes: list[Envelope] = field(default_factory=list)
