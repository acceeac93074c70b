"""The options that every game has."""

from typing import Literal

from pydantic import ConfigDict, Field

from furtif.protocol.limits import MAX_TIMER_SECONDS
from furtif.protocol.wire import Incoming


class RoomOptions(Incoming):
    # A misspelt option would otherwise start a different game than the host meant.
    model_config = ConfigDict(extra="forbid")

    timer: float = Field(30, ge=0, le=MAX_TIMER_SECONDS, description="Seconds a decision; 0 for none.")
    pace: Literal["live", "instant"] = Field("live", description="`instant` has no pauses or bot delays.")
    public: bool = Field(False, description="Whether the lobby lists the room.")

    @property
    def is_rated(self) -> bool:
        return False
