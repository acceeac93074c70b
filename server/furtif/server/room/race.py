"""A race between seats: taps are held until no faster one can still be on its way."""

import math
from dataclasses import dataclass, field

from furtif.protocol.errors import Refusal
from furtif.protocol.wire import Json
from furtif.server.room.effects import Caller
from furtif.server.room.prompts import Prompt
from furtif.server.room.records import PlayedBy

MAX_ROUND_TRIP = 0.150
FALSE_START = 1.0
"""A tap before the go counts as this long after it. Refusing it would reward hammering the key."""


def tap_time(go: float, arrival: float, round_trip: float) -> float:
    if arrival < go:
        return go + FALSE_START
    return max(go, arrival - min(round_trip, MAX_ROUND_TRIP))


@dataclass(slots=True)
class Tap:
    prompt: Prompt
    action: Json
    by: PlayedBy
    time: float
    callers: list[Caller] = field(default_factory=list)
    """Who waits to hear how it went: several, if the tap was sent again."""


class Race:
    def __init__(self) -> None:
        self.taps: dict[int, Tap] = {}

    def enter(self, tap: Tap) -> None:
        first = self.taps.setdefault(tap.prompt.seat, tap)
        if first is not tap:
            if first.action != tap.action or first.by != tap.by:
                raise Refusal("stale_prompt", "you have already tapped")
            first.callers += tap.callers

    def due(self, racers: int) -> float:
        """When the winner is certain."""
        if not self.taps:
            return math.inf
        if len(self.taps) == racers:
            return -math.inf
        return min(tap.time for tap in self.taps.values()) + MAX_ROUND_TRIP

    def finish(self) -> list[Tap]:
        """Take the taps, earliest first; equal ones in the order that they came."""
        taps, self.taps = self.taps, {}
        return sorted(taps.values(), key=lambda tap: tap.time)
