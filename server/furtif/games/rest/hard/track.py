"""Rough odds of a move, against somebody who might play any rank."""

from functools import cache
from typing import NamedTuple

from furtif.games.rest.crossing import crosses
from furtif.games.rest.state import Path

SQUARES = range(1, 11)
_FACES = 3


class Chances(NamedTuple):
    """Of crossing them with more momentum, as much, or less."""

    lead: float
    tie: float
    defend: float


@cache
def chances(start: int, end: int, other: int) -> Chances:
    mine = Path(None, start, end, abs(end - start), False)
    theirs = [Path(None, other, to, abs(to - other), False) for to in (*SQUARES, *[other] * _FACES)]
    margins = [mine.momentum - path.momentum for path in theirs if crosses(mine, path)]
    ahead, level = sum(margin > 0 for margin in margins), margins.count(0)
    return Chances(ahead / len(theirs), level / len(theirs), (len(margins) - ahead - level) / len(theirs))
