"""The events that a room adds to those of any game. docs/leaving.md says when they happen."""

from typing import Literal

from furtif.protocol.wire import Outgoing, TimedOut

ForfeitCause = Literal["left", "away", "silent"]
CallOffCause = Literal["unplayed", "nobody_returned", "abandoned", "too_long"]


class Forfeit(Outgoing):
    """A seat has lost a rated game by leaving, by staying away, or by three time-outs in a row."""

    type: Literal["forfeit"]
    seat: int
    why: ForfeitCause


class CalledOff(Outgoing):
    """The game ends here, with no winner and no rating."""

    type: Literal["called_off"]
    seat: int | None
    """For `unplayed`: who forfeited."""
    why: CallOffCause


RoomEvent = TimedOut | Forfeit | CalledOff
