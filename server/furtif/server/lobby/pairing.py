"""Who should play whom in a quick match: a new opponent of similar strength, if one can be had soon.

It has no I/O and is told the time. All that it knows is forgotten at a restart.
"""

import math
from collections import deque
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from furtif.server.store.ratings import NEW

PATIENCE = 10.0
"""The longest that anybody waits for a better opponent than the one who is there."""
ENOUGH_CHOICE = 8
"""With so many waiting, the best pair among them does not wait."""
_OPPONENTS_KEPT = 12
_FADING = 0.8
"""The last opponent costs 1, the one before costs this much, and so on."""
_MU_A_REPEAT = 20.0
"""The gap in strength that is as bad as the same opponent again: about 19 wins in 20."""
_NEAR_ENOUGH = 0.1
_REMEMBERED_FOR = 3600.0
_MOST_REMEMBERED = 10_000


@dataclass(slots=True)
class _Entrant:
    mu: float = NEW.mu
    asked_at: float = -math.inf
    opponents: deque[str] = field(default_factory=lambda: deque(maxlen=_OPPONENTS_KEPT))
    """The last one first."""


_UNKNOWN = _Entrant()


class Pairing:
    """The pairings of one game's ladder."""

    def __init__(self) -> None:
        self._entrants: dict[str, _Entrant] = {}
        """By player, the one who asked longest ago first."""

    def asked(self, player: str, mu: float, now: float) -> None:
        entrant = self._entrants[player] = self._entrants.pop(player, _Entrant())
        entrant.mu, entrant.asked_at = mu, now
        while len(self._entrants) > _MOST_REMEMBERED or self._is_forgotten(next(iter(self._entrants)), now):
            del self._entrants[next(iter(self._entrants))]

    def met(self, one: str, other: str) -> None:
        for player, opponent in ((one, other), (other, one)):
            if entrant := self._entrants.get(player):
                entrant.opponents.appendleft(opponent)

    def remembers_anybody(self, now: float) -> bool:
        return bool(self._entrants) and not self._is_forgotten(next(reversed(self._entrants)), now)

    def choose(
        self,
        waiting: Sequence[str],
        coming: Callable[[str], Collection[str]],
        can_meet: Callable[[str, str], bool],
        now: float,
    ) -> tuple[str, str] | None:
        """The best pair that should wait no longer. `coming` gives those whom a player may soon be offered.

        A pair waits in proportion to how much better its players could do. With nobody to come, none waits.
        """
        pairs = [(self._cost(*pair), pair) for pair in combinations(waiting, 2) if can_meet(*pair)]
        hopes = {
            player: min((self._cost(player, other) for other in coming(player)), default=math.inf)
            for player in {player for _, pair in pairs for player in pair}
        }
        for cost, pair in sorted(pairs, key=lambda each: each[0]):  # among equals, who came first
            shortfall = sum(max(0, cost - hopes[player]) for player in pair) / 2 - _NEAR_ENOUGH
            waited = now - min(self._of(player).asked_at for player in pair)
            if waited >= PATIENCE * min(1, shortfall) or len(waiting) >= ENOUGH_CHOICE:
                return pair
        return None

    def _cost(self, one: str, other: str) -> float:
        repeats = max(self._repeats(one, other), self._repeats(other, one))
        return repeats + abs(self._of(one).mu - self._of(other).mu) / _MU_A_REPEAT

    def _repeats(self, player: str, opponent: str) -> float:
        return sum(_FADING**age for age, each in enumerate(self._of(player).opponents) if each == opponent)

    def _of(self, player: str) -> _Entrant:
        return self._entrants.get(player, _UNKNOWN)

    def _is_forgotten(self, player: str, now: float) -> bool:
        return now - self._entrants[player].asked_at > _REMEMBERED_FOR
