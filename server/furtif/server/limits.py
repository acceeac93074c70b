"""The server's rates and counts. docs/protocol.md states each of them."""

import math
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Rate:
    per_second: float
    burst: float


@dataclass(frozen=True, slots=True)
class Limits:
    requests: Rate = Rate(50, 200)
    acts: Rate = Rate(2000, 4000)
    """Apart from the other requests, since a bot at instant pace acts as fast as the disk commits."""
    chat: Rate = Rate(1, 10)
    rooms_a_player: int = 200
    spectators: int = 200
    records: int = 100_000
    """In one room's journal: about 3,000 duels. It bounds the time that loading a room takes."""
    outbox_bytes: int = 1 << 20
    hello_seconds: float = 30


_ANY_RATE = Rate(1e9, math.inf)
NO_RATE_LIMITS = Limits(_ANY_RATE, _ANY_RATE, _ANY_RATE, rooms_a_player=1_000_000, spectators=1_000_000)


class Bucket:
    """A token bucket."""

    __slots__ = ("_at", "_rate", "_tokens")

    def __init__(self, rate: Rate, now: float) -> None:
        self._rate, self._tokens, self._at = rate, rate.burst, now

    def take(self, now: float) -> bool:
        self._tokens = min(self._rate.burst, self._tokens + (now - self._at) * self._rate.per_second)
        self._at = now
        if self._tokens < 1:
            return False
        self._tokens -= 1
        return True
