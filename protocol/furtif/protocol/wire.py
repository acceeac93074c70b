"""The two kinds of model that cross the wire, and the plain form that both come from."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

Json = dict[str, Any]
Level = Literal["easy", "normal", "hard"]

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
