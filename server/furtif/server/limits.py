"""The server's rates and counts. docs/trust.md states each of them."""

import math
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Rate:
    per_second: float
    burst: float


@dataclass(frozen=True, slots=True)
class AddressLimits:
    """By client address. Thirty phones that come in together behind one address must fit."""

    sockets: float = 1000
    """Open at once, for pages too."""
    connections: float = 300
    connecting: Rate = Rate(10, 300)
    pages: Rate = Rate(200, 5000)
    expensive_requests: Rate = Rate(20, 400)
    """What takes milliseconds: a QR code, a replay's file, a run of its frames."""
    uploads: Rate = Rate(1 / 60, 30)
    rooms: float = 300
    creating: Rate = Rate(2, 300)
    bots: float = 400
    guesses: Rate = Rate(0.1, 100)
    idle_rooms: float = 6000
    """Those where no clock runs, which count neither as `rooms` nor for their `bots`."""
    pack_requests: Rate = Rate(20, 400)
    """The editor has a draft checked at each pause in the typing."""
    brought_packs: Rate = Rate(1 / 30, 60)
    """Each is stored."""


@dataclass(frozen=True, slots=True)
class Limits:
    requests: Rate = Rate(50, 200)
    acts: Rate = Rate(2000, 4000)
    """Apart from the other requests, since a bot at instant pace acts as fast as the disk commits."""
    chat: Rate = Rate(1, 10)
    invalid_messages: Rate = Rate(50, 500)
    """Messages that are refused before they reach a room: malformed, past a rate, or for a wrong code."""
    noise: Rate = Rate(1000, 24_000)
    """Bytes that make no message, such as pings. The burst must hold the largest frame."""
    address: AddressLimits = AddressLimits()
    rooms_a_player: int = 200
    packs_a_player: int = 20
    """Rooms with a brought pack."""
    spectators: int = 1000
    """Connected to one room. It remembers twice as many."""
    records: int = 100_000
    """In one room's journal: about 3,000 duels. It bounds the time that loading a room takes."""
    records_to_finish: int = 20_000
    """What a game in progress may add to a full journal, before it is called off."""
    inputs: int = 10_000
    """In one unrated game, which is then called off. It bounds the time that writing its replay takes."""
    copied_inputs: int = 5000
    """From a replay, by `play_on`, which stores them all in one commit. A whole adventure has about 400."""
    outbox_bytes: int = 1 << 20
    hello_seconds: float = 30
    backlog: int = 50_000
    """Requests that wait for one commit. Only a store that hangs lets so many gather."""


_ANY, _MANY = Rate(1e9, math.inf), math.inf
NO_RATE_LIMITS = Limits(
    requests=_ANY,
    acts=_ANY,
    chat=_ANY,
    invalid_messages=_ANY,
    noise=_ANY,
    address=AddressLimits(_MANY, _MANY, _ANY, _ANY, _ANY, _ANY, _MANY, _ANY, _MANY, _ANY, _MANY, _ANY, _ANY),
    rooms_a_player=1_000_000,
    packs_a_player=1_000_000,
    spectators=1_000_000,
)


class Bucket:
    """A token bucket."""

    __slots__ = ("_at", "_rate", "_tokens")

    def __init__(self, rate: Rate, now: float) -> None:
        self._rate, self._tokens, self._at = rate, rate.burst, now

    def take(self, now: float, tokens: float = 1) -> bool:
        self._tokens = min(self._rate.burst, self._tokens + (now - self._at) * self._rate.per_second)
        self._at = now
        if self._tokens < tokens:
            return False
        self._tokens -= tokens
        return True

    def give_back(self, tokens: float = 1) -> None:
        self._tokens += tokens
