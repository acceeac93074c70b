"""The base classes of every model on the wire, and the models that belong to no game."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Json = dict[str, Any]
TunnelStatus = Literal["opening", "open", "down"]
Level = Literal["easy", "normal", "hard"]
Entrants = Literal["people", "programs"]
"""A half of a ladder. House bots are among the programs."""

KNOWN_FIRST = Field(union_mode="left_to_right")
BY_TYPE, BY_GAME = Field(discriminator="type"), Field(discriminator="game")

STOPPING = "the server is stopping"
"""The reason that comes with close code 1001."""


class Incoming(BaseModel):
    """Sent by a client, so checked strictly: "3" is not 3, and true is not 1."""

    model_config = ConfigDict(strict=True, frozen=True, defer_build=True)


class Outgoing(BaseModel):
    """Sent by a server. Unknown fields are ignored, so that v1 can grow."""

    model_config = ConfigDict(frozen=True, defer_build=True)


class Unknown(Outgoing):
    """An action or an event that a newer server knows and this version does not."""

    model_config = ConfigDict(extra="allow")

    type: str


class UnknownView(Outgoing):
    """The view of a game that a newer server knows and this version does not."""

    model_config = ConfigDict(extra="allow")

    game: str


class TimedOut(Outgoing):
    """The clock ran out, and the server played for this seat."""

    type: Literal["timeout"]
    seat: int
