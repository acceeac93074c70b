"""Decides, in as few deals as it can, whether the first player of a series is better than the others.

It is a generalised sequential probability ratio test (GSPRT), as chess engines use. One observation is a
whole deal: the share of its games that the first player won, having sat in every seat. So nothing is assumed
about how the games of a deal go together. The two hypotheses are that the mean of that share is the
player's fair share, and that it is `margin` more.
"""

import math
from collections import Counter
from typing import Literal

ERROR_RATE = 0.05
"""Of each kind: an equal bot is called better, or one that is better by the margin is not."""
BOUND = math.log((1 - ERROR_RATE) / ERROR_RATE)

Verdict = Literal["better", "not better", "undecided"]


class SequentialTest:
    """Is given each deal's result, and has a `verdict`."""

    def __init__(self, players: int, margin: float) -> None:
        self.fair_share, self.margin = 1 / players, margin
        self.log_ratio = 0.0
        """Of the likelihoods: above 0, the deals so far speak for `better`."""
        self._shares: Counter[float] = Counter()

    def add(self, share: float) -> None:
        self._shares[share] += 1
        self.log_ratio = self._misfit(self.fair_share) - self._misfit(self.fair_share + self.margin)

    @property
    def verdict(self) -> Verdict:
        if abs(self.log_ratio) < BOUND:
            return "undecided"
        return "better" if self.log_ratio > 0 else "not better"

    def _misfit(self, mean: float) -> float:
        """The log-likelihood that the best distribution on 0 to 1 loses by having to have this mean.

        That is the maximum of a concave function of one Lagrange multiplier, found by bisection. Unlike a
        normal approximation, it holds when all deals end alike, as between two copies of a bot.
        """
        gaps = [(share - mean, count) for share, count in self._shares.items()]
        low, high = -1 / (1 - mean), 1 / mean
        for _ in range(24):
            middle = (low + high) / 2
            slope = sum([count * gap / (1 + middle * gap) for gap, count in gaps])
            low, high = (middle, high) if slope > 0 else (low, middle)
        return sum(count * math.log1p(middle * gap) for gap, count in gaps)
