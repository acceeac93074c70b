"""The entries of a room's journal. They are stored as JSON, so their names and fields are a format."""

import operator
from dataclasses import dataclass
from functools import cache, reduce
from typing import Annotated, Any, Literal, dataclass_transform

from pydantic import Field, TypeAdapter

from furtif.protocol.events import CallOffCause, ForfeitCause
from furtif.protocol.wire import Json, Level

PlayedBy = Literal["player", "bot", "timeout"]
Departure = Literal["left", "removed", "banned"]


@dataclass_transform()
class Record:
    """Each subclass is a dataclass, with a last field `type` that holds its `kind`."""

    def __init_subclass__(cls, kind: str) -> None:
        cls.__annotations__["type"] = Literal[kind]
        cls.type = kind  # type: ignore[attr-defined]
        dataclass(cls)


class Configured(Record, kind="configured"):
    """Every journal starts with one. It holds all the options, so that defaults can change."""

    game: str
    options: Json


class Matchmade(Record, kind="matchmade"):
    """The room is a quick match's."""

    movable: bool = False
    """Whether the client of the player who opened it can follow them to another room."""
    paired: bool = False
    """The matchmaker is about to seat an opponent. It adds this record again to say so."""
    challenger: str | None = None
    """The name of the player whom the room awaits, if it was opened for a challenge."""


class Brought(Record, kind="brought"):
    """The room has a pack of its own, which it plays while its `game` and its `options` are these."""

    material: str
    game: str
    options: Json
    offer: Json

    def is_chosen_by(self, game: str, options: Json) -> bool:
        return game == self.game and self.options.items() <= options.items()


class Sat(Record, kind="sat"):
    seat: int
    player: str
    name: str
    program: bool = False


class BotAdded(Record, kind="bot_added"):
    seat: int
    name: str
    level: Level


class Watched(Record, kind="watched"):
    player: str
    name: str
    program: bool = False
    queued: bool = False
    """They wait for a seat."""
    claims: int | None = None
    """The seat that they say is theirs."""


class HandedOver(Record, kind="handed_over"):
    """A seat goes to another player, as it is: with its name, its cards and its wins in this room."""

    seat: int
    player: str
    program: bool


class Unwatched(Record, kind="unwatched"):
    player: str
    why: Departure = "left"


class Vacated(Record, kind="vacated"):
    seat: int
    why: Departure


class StoodIn(Record, kind="stood_in"):
    seat: int


class FellBack(Record, kind="fell_back"):
    """In a rated game, a house bot had no time to think, and plays a move as `normal` would."""

    seat: int


class Returned(Record, kind="returned"):
    seat: int


class HostPassed(Record, kind="host_passed"):
    seat: int


class Readied(Record, kind="readied"):
    seat: int


class Announced(Record, kind="announced"):
    """A deal is bound. The seats, in order, and the options cannot change until it has `Started`."""

    secret: str
    pledges: list[str | None]
    material: str | None


class Revealed(Record, kind="revealed"):
    place: int
    """In the deal's lists."""
    entropy: str


class Started(Record, kind="started"):
    rules_version: int
    seed: str
    material: str | None = None
    """The SHA-256 of what it is played with, such as a pack. The store keeps each of those once."""
    branch: int | None = None
    """In a game played on from a replay: how many of the inputs that follow come from there."""
    rated: bool | None = None
    """None in the first release, where the options alone said so, and leaving settled the rating."""


class Played(Record, kind="played"):
    """Of a race, only the winner's lead is recorded."""

    seat: int
    prompt: int
    action: Json
    by: PlayedBy


class TakenBack(Record, kind="taken_back"):
    """The seat's last `Played`, which was still sealed, no longer counts."""

    seat: int


class Drawn(Record, kind="drawn"):
    """The outcome of a seeded draw, which a replay must find again."""

    seat: int


class Offered(Record, kind="offered"):
    """To give up, or no longer."""

    seat: int
    gives_up: bool


class GaveUp(Record, kind="gave_up"):
    """All the people at the table have agreed to give the chapter up."""


class Forfeited(Record, kind="forfeited"):
    seat: int
    why: ForfeitCause


class CalledOff(Record, kind="called_off"):
    why: CallOffCause
    seat: int | None = None


class Paused(Record, kind="paused"):
    seat: int
    paused: bool


class Said(Record, kind="said"):
    player: str
    name: str
    seat: int | None
    text: str


NamesMaterial = Announced | Started | Brought
Seated = Sat | HandedOver
Input = Played | GaveUp | Forfeited | CalledOff


@cache
def _adapter(kind: Any = None) -> TypeAdapter[Record]:
    """Of one kind, which is quicker to write with, or else of them all."""
    every_kind: Any = reduce(operator.or_, Record.__subclasses__())
    model: Any = kind or Annotated[every_kind, Field(discriminator="type")]
    return TypeAdapter(model)


def encode(record: Record) -> str:
    kind: Any = type(record)
    return _adapter(kind).serializer.to_json(record).decode()


def decode(text: str) -> Record:
    return _adapter().validate_json(text, strict=True)
