"""What a run counts as it goes."""

import math
from collections import Counter
from dataclasses import dataclass, field


@dataclass(slots=True)
class Traffic:
    """From the server, with the websocket's own headers, and without its pings."""

    frames: int = 0
    bytes: int = 0


@dataclass(slots=True)
class Tally:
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

    def time(self, due: float, now: float, reveals: bool) -> None:
        if due >= self.measured_from:
            self.action_seconds.append(now - due)
            if reveals:
                self.reveal_seconds.append(now - due)
