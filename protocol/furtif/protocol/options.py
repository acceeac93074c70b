"""What each game fills in to describe itself on the wire: its options, and the list of its models."""

from typing import Any, ClassVar, Literal, NamedTuple

from pydantic import ConfigDict, Field

from furtif.protocol.limits import MAX_TIMER_SECONDS
from furtif.protocol.wire import Incoming, Json, Outgoing


class RoomOptions(Incoming):
    """The base of each game's options. A game that adds `rated: bool` has a ladder and quick matches."""

    # A misspelt option would otherwise start a different game than the host meant.
    model_config = ConfigDict(extra="forbid")

    choices: ClassVar[Json] = {"timer": [0, 10, 15, 20, 30, 60, 120], "public": [False, True]}
    """By option, in a menu's order: the values that clients offer. Other values may be valid too."""

    timer: float = Field(30, ge=0, le=MAX_TIMER_SECONDS, description="Seconds a decision; 0 for none.")
    pace: Literal["live", "instant"] = Field("live", description="`instant` has no pauses or bot delays.")
    public: bool = Field(False, description="Whether the lobby lists the room.")

    @property
    def is_rated(self) -> bool:
        return self.__dict__.get("rated") is True


class GameModels(NamedTuple):
    """One game's models. `action` and `event` are unions of models that their `type` tells apart."""

    options: type[RoomOptions]
    action: Any
    event: Any
    view: type[Outgoing]
    prompt_fields: type[Outgoing] = Outgoing
