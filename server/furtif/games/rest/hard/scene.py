"""The rivals' half of a reveal, and the battle that a move of the bot's would walk into.

This is rules 7, 8, 11 and 14 again, in a form that is quick to try many moves against. It simplifies one
thing: whoever dodges slips every slower neighbour, even one who crosses nobody.
"""

from collections.abc import Collection, Mapping
from itertools import combinations

from furtif.games.rest.crossing import are_neighbours, crosses
from furtif.games.rest.hard.battle import Order
from furtif.games.rest.state import Path

Seats = int
"""A bit for each."""


class Scene:
    def __init__(self, paths: Mapping[int, Path], shy: Collection[int], brawl: bool, showdown: bool) -> None:
        """The `shy` dodge whom they can."""
        self.paths, self._shy, self._rules = paths, shy, (brawl, showdown)
        self._crossed = dict.fromkeys(paths, 0)
        self._near = dict.fromkeys(paths, 0)
        self.crossers: Seats = 0
        for a, b in combinations(paths, 2):
            crossing, near = _contact(paths[a], a in shy, paths[b], b in shy, self._rules)
            if crossing:
                self.crossers |= 1 << a | 1 << b
            if crossing or near:
                links = self._crossed if crossing else self._near
                links[a] |= 1 << b
                links[b] |= 1 << a

    def line_up(self, me: int, mine: Path, dodged: Collection[int]) -> list[Order]:
        """The bot's battle, once for each who may lead it; or nothing."""
        crossed = beside = 0
        for seat, path in self.paths.items():
            crossing, near = _contact(mine, seat in dodged, path, seat in self._shy, self._rules)
            crossed |= crossing << seat
            beside |= near << seat
        crossers = self.crossers | crossed
        fighters = crossed | beside if crossed else beside & crossers
        if not fighters:
            return []
        fighters = self._with_all_drawn_in(fighters, crossers)
        line = [(not crossed, mine.momentum, me)]
        for seat, path in self.paths.items():
            if fighters >> seat & 1:
                line.append((not crossers >> seat & 1, path.momentum, seat))
        line.sort()
        most = max([momentum for bystander, momentum, _ in line if not bystander])
        return [
            (leader, *[seat for _, _, seat in line if seat != leader])
            for bystander, momentum, leader in line
            if momentum == most and not bystander
        ]

    def _with_all_drawn_in(self, fighters: Seats, crossers: Seats) -> Seats:
        before = 0
        while fighters != before:
            before = fighters
            for seat, near in self._near.items():
                if fighters >> seat & 1:
                    fighters |= self._crossed[seat] | (near if crossers >> seat & 1 else near & crossers)
        return fighters


def _contact(a: Path, a_dodges: bool, b: Path, b_dodges: bool, rules: tuple[bool, bool]) -> tuple[bool, bool]:
    """Whether two players cross, and whether one can draw the other into a brawl."""
    brawl, showdown = rules
    if showdown:
        return True, False
    if (a_dodges and a.stealthy and a.momentum > b.momentum) or (
        b_dodges and b.stealthy and b.momentum > a.momentum
    ):
        return False, False
    return crosses(a, b), brawl and are_neighbours(a, b)
