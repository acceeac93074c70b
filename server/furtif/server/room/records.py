"""The entries of a room's journal. They are stored as JSON, so their names and fields are a format."""

from dataclasses import dataclass, fields
from functools import cache
from typing import Annotated, Literal, get_args

from pydantic import Field, TypeAdapter
from pydantic_core import SchemaSerializer

from furtif.protocol.wire import Json, Level

PlayedBy = Literal["player", "bot", "timeout"]


@dataclass(frozen=True, slots=True)
class Configured:
    """Every journal starts with one. It holds all the options, so that defaults can change."""

    game: str
    options: Json
    type: Literal["configured"] = "configured"


@dataclass(frozen=True, slots=True)
class Matchmade:
    """The room is a quick match's."""

    type: Literal["matchmade"] = "matchmade"


@dataclass(frozen=True, slots=True)
class Sat:
    seat: int
    player: str
    name: str
    program: bool = False
    type: Literal["sat"] = "sat"


@dataclass(frozen=True, slots=True)
class BotAdded:
    seat: int
    name: str
    level: Level
    type: Literal["bot_added"] = "bot_added"


@dataclass(frozen=True, slots=True)
class Watched:
    player: str
    name: str
    type: Literal["watched"] = "watched"


@dataclass(frozen=True, slots=True)
class Unwatched:
    player: str
    type: Literal["unwatched"] = "unwatched"


@dataclass(frozen=True, slots=True)
class Vacated:
    seat: int
    why: Literal["left", "removed", "banned"]
    type: Literal["vacated"] = "vacated"


@dataclass(frozen=True, slots=True)
class StoodIn:
    seat: int
    type: Literal["stood_in"] = "stood_in"


@dataclass(frozen=True, slots=True)
class Returned:
    seat: int
    type: Literal["returned"] = "returned"


@dataclass(frozen=True, slots=True)
class HostPassed:
    seat: int
    type: Literal["host_passed"] = "host_passed"


@dataclass(frozen=True, slots=True)
class Readied:
    seat: int
    type: Literal["readied"] = "readied"


@dataclass(frozen=True, slots=True)
class Announced:
    """A deal is bound. The seats, in order, and the options cannot change until it has `Started`."""

    secret: str
    pledges: list[str | None]
    material: str | None
    type: Literal["announced"] = "announced"


@dataclass(frozen=True, slots=True)
class Revealed:
    place: int
    """In the deal's lists."""
    entropy: str
    type: Literal["revealed"] = "revealed"


@dataclass(frozen=True, slots=True)
class Started:
    rules_version: int
    seed: str
    material: str | None = None
    """The SHA-256 of what it is played with, such as a pack. The store keeps each of those once."""
    branch: int | None = None
    """In a game played on from a replay: how many of the inputs that follow come from there."""
    type: Literal["started"] = "started"


@dataclass(slots=True)
class Played:
    """Of a race, only the winner's lead is recorded."""

    seat: int
    prompt: int
    action: Json
    by: PlayedBy
    type: Literal["played"] = "played"


@dataclass(frozen=True, slots=True)
class Drawn:
    """The outcome of a seeded draw, which a replay must find again."""

    seat: int
    type: Literal["drawn"] = "drawn"


@dataclass(frozen=True, slots=True)
class Offered:
    """To give up, or no longer."""

    seat: int
    gives_up: bool
    type: Literal["offered"] = "offered"


@dataclass(frozen=True, slots=True)
class GaveUp:
    type: Literal["gave_up"] = "gave_up"


@dataclass(frozen=True, slots=True)
class Paused:
    seat: int
    paused: bool
    type: Literal["paused"] = "paused"


@dataclass(frozen=True, slots=True)
class Said:
    player: str
    name: str
    seat: int | None
    text: str
    type: Literal["said"] = "said"


Record = (
    Configured
    | Matchmade
    | Sat
    | BotAdded
    | Watched
    | Unwatched
    | Vacated
    | StoodIn
    | Returned
    | HostPassed
    | Readied
    | Announced
    | Revealed
    | Started
    | Played
    | Drawn
    | Offered
    | GaveUp
    | Paused
    | Said
)
NamesMaterial = Announced | Started


@cache
def _adapter() -> TypeAdapter[Record]:
    return TypeAdapter(Annotated[Record, Field(discriminator="type")])


@cache
def _writer(name: str) -> SchemaSerializer:
    """Of one kind: the union's would try the others first."""
    (kind,) = (each for each in get_args(Record) if fields(each)[-1].default == name)
    return TypeAdapter(kind).serializer


def encode(record: Record) -> str:
    return _writer(record.type).to_json(record).decode()


def decode(text: str) -> Record:
    return _adapter().validate_json(text, strict=True)
