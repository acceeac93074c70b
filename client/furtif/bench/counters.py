"""What a run counts as it goes."""

import math
from collections import Counter
from dataclasses import dataclass, field

_LIMITS = {"rate_limited", "too_many_connections", "too_many_rooms", "too_many_spectators"}


def advice_on(code: str) -> str:
    if code == "bad_password":
        return "; give it with --password"
    return "; run the server with --no-rate-limits" if code in _LIMITS else ""


@dataclass(slots=True)
class Traffic:
    """From the server, with the websocket's own headers, and without its pings."""

    frames: int = 0
    bytes: int = 0


@dataclass(slots=True)
class Counters:
    """The counts and the latencies of one run."""

    measured_from: float = math.inf
    """An action that was due before this belongs to the warm-up."""
    actions: int = 0
    """Those that every seat has been told of."""
    games: int = 0
    to_players: Traffic = field(default_factory=Traffic)
    to_spectators: Traffic = field(default_factory=Traffic)
    errors: Counter[str] = field(default_factory=Counter)
    action_seconds: list[float] = field(default_factory=list)
    reveal_seconds: list[float] = field(default_factory=list)
    late_seconds: list[float] = field(default_factory=list)
    """How long after each action was due the generator came round to it."""

    def forget_times(self) -> None:
        self.action_seconds, self.reveal_seconds, self.late_seconds = [], [], []

    def first_error(self) -> str:
        code = next(iter(self.errors))
        return f"the first error is {code}{advice_on(code)}"

    def time(self, due: float, now: float, reveals: bool) -> None:
        if due >= self.measured_from:
            self.action_seconds.append(now - due)
            if reveals:
                self.reveal_seconds.append(now - due)
