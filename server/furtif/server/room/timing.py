"""When each open prompt starts, runs out, or is answered by a house bot. None of it is journalled."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from random import Random

from furtif.protocol.options import RoomOptions
from furtif.protocol.wire import Json
from furtif.server.room.prompts import Prompt

RACE_COUNTDOWN = 3.0
LONGEST_BACKLOG = 4.0
# A bot's delay is random: one that depended on its hand would give that away.
BOT_THINKS = (0.5, 1.2)
BOT_REACTS = (0.4, 0.95)


class RoomTime:
    """Seconds that pass only while the game runs, so that nobody gains or loses any in a pause."""

    def __init__(self) -> None:
        self.now = 0.0
        self.running = False
        self.server_now = 0.0

    def advance(self, outside: float) -> None:
        if self.running:
            self.now += outside - self.server_now
        self.server_now = outside

    def outside(self, moment: float) -> float:
        """When a moment of room time will come, on the server's clock."""
        return self.server_now + moment - self.now


class Grace:
    """A countdown while the others wait for someone. The default is enough for a page to reload."""

    def __init__(self, seconds: float = 15) -> None:
        self._seconds = seconds
        self.ends = math.inf

    def is_over(self, waiting: bool, now: float) -> bool:
        over = waiting and now >= self.ends
        self.ends = min(self.ends, now + self._seconds) if waiting and not over else math.inf
        return over


@dataclass(slots=True)
class Scenes:
    """When the screens will have shown all that has happened. No new clock starts before then."""

    end: float = 0
    backlog: float = 0
    """What was still to be shown when the last scene was added, since a player acted without watching."""

    def add(self, seconds: float, now: float) -> None:
        self.backlog = min(max(0, self.end - now), LONGEST_BACKLOG)
        self.end = now + self.backlog + seconds


@dataclass(slots=True)
class Timing:
    starts: float
    allowed: float
    """Infinite with no timer."""
    bot_delay: float

    def due(self, bot: bool) -> float:
        """When the server answers this prompt itself."""
        return self.starts + (min(self.bot_delay, self.allowed) if bot else self.allowed)

    def shown(self, now: float) -> Json:
        begun, left = now > self.starts, self.allowed
        if begun:
            left = max(0, self.starts + left - now)
        return {
            "ms_left": round(left * 1000) if left < math.inf else None,
            "starts_in": 0 if begun else round((self.starts - now) * 1000),
        }

    def continued(self, stopped: float, now: float) -> "Timing":
        """This clock going on from `now`, with what it had left when it was `stopped`."""
        used = max(0, stopped - self.starts)
        return replace(self, starts=max(self.starts, now), allowed=max(0, self.allowed - used))

    def count_down_again(self, now: float) -> None:
        """A race cannot pick up where it stopped: whoever resumes would have a head start."""
        self.allowed -= max(0, now - self.starts)
        self.starts = now + RACE_COUNTDOWN


def follow(
    timings: dict[int, Timing], prompts: Collection[Prompt], options: RoomOptions, scenes: Scenes, rng: Random
) -> dict[int, Timing]:
    """The timings of the open prompts, by id: kept for those that had one, full for the others."""

    def fresh(race: bool) -> Timing:
        delay = rng.uniform(*(BOT_REACTS if race else BOT_THINKS)) if options.pace == "live" else 0
        # Outside a race, a bot waits only for the last scene: whoever skipped the others is waiting for it.
        delay -= 0 if race else scenes.backlog
        return Timing(scenes.end + RACE_COUNTDOWN * race, options.timer or math.inf, delay)

    return {prompt.id: timings.get(prompt.id) or fresh(prompt.decision.race) for prompt in prompts}
