"""95% confidence intervals for a win rate."""

import math
from collections.abc import Collection
from typing import NamedTuple

_Z = 1.96


class Rate(NamedTuple):
    share: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.share:.1%} ({100 * self.low:.0f}-{100 * self.high:.0f})"


def wilson(share: float, games: float) -> Rate:
    """For independent games. It stays honest near 0% and 100%."""
    pull = _Z**2 / games
    middle, spread = share + pull / 2, math.sqrt(pull * share * (1 - share) + pull**2 / 4)
    low, high = ((middle + sign * spread) / (1 + pull) for sign in (-1, 1))
    return Rate(share, max(0.0, min(low, share)), min(1.0, max(high, share)))


def over_deals(deals: Collection[tuple[int, int]]) -> Rate:
    """From the wins and the games of each deal, which may go together however they like.

    Wilson's interval, for as many independent games as would vary as much as these deals do. That number
    shrinks when there are few deals to judge by, and is kept between one a deal and one a game.
    """
    count, games = len(deals), sum(played for _, played in deals)
    share = sum(wins for wins, _ in deals) / games
    if count == 1 or share in (0, 1):
        return wilson(share, count)
    variance = sum((wins - share * played) ** 2 for wins, played in deals) / games**2 * count / (count - 1)
    worth = min(games, share * (1 - share) / variance) if variance else games
    return wilson(share, max(count, worth * (_Z / _student(count - 1)) ** 2))


def _student(freedom: int) -> float:
    """The 97.5th percentile of Student's t, as a series in 1 / `freedom`."""
    return _Z + 2.372 / freedom + 2.823 / freedom**2 + 2.556 / freedom**3 + 1.590 / freedom**4
