"""A breadth-first search for the quickest way to some card that leaves the party standing.

It counts whole hearts and follows every way, which the beam search of `route` does not.
No pack can make it long: it gives up after `_MOST_MOVES`.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import NamedTuple

from furtif.games.royaumes.bot.chart import Chart, Way

_MOST_MOVES = 2000
_FEW_HEARTS = 3
"""With more, the hearts that XP can bring are not worth the search."""
_A_TURN = 2.5
"""In hearts. A way that is one turn longer than the quickest is taken if it saves more than this."""


class TooLong(Exception):
    """The search gave up, so nobody knows whether there is a way."""


class Path(NamedTuple):
    """A way across the map, and how the party is at its end."""

    hearts: int
    stops: tuple[int, ...] = ()
    healed_at: tuple[int, ...] = ()
    healed: int = 0
    done: int = 0
    taken: int = 0
    """The stops whose hearts and XP are had, as bits."""
    xp: int = 0
    spares: tuple[int, ...] = ()
    tunnels: int = 0
    """Items that are left to open one."""
    digs_first: bool = False

    @property
    def worth(self) -> float:
        return self.hearts + self.tunnels - _A_TURN * len(self.stops)


def setting_out(chart: Chart) -> Path:
    appraisal = chart.appraisal
    tunnels = sum([gear.use.tunnel for gear in appraisal.gear if gear.use])
    return Path(chart.hearts, xp=appraisal.party.xp, spares=appraisal.spares, tunnels=tunnels)


def shortest(
    chart: Chart, start: Path, ways: Sequence[Way], is_goal: Callable[[Path], bool], lucky: bool
) -> Path | None:
    """With the best of luck on every card, or with the worst. The first move is one of `ways`, or is dug."""
    bonuses, moves_left = chart.appraisal.pack.bonuses, _MOST_MOVES
    boxes = [(box.xp, max([bonuses[id].hearts for id in box.choose])) for box in chart.appraisal.pack.boxes]
    if start.hearts > _FEW_HEARTS:
        boxes = []
    kept: dict[tuple[int, int, int], list[Path]] = defaultdict(list)
    paths, found = [start], list[Path]()
    while paths:
        is_last_round, longer = bool(found), list[Path]()
        for path in paths:
            onward = chart.stops[path.stops[-1]].ways if path.stops else ways
            moves = [(to, toll, False, False) for to, toll, _ in onward if to != chart.unknown]
            moves += [(to, chart.toll, True, False) for to in range(chart.unknown)] if path.tunnels else []
            moves += [(*move[:3], True) for move in moves if chart.stops[move[0]].visit.can_decline]
            if (moves_left := moves_left - len(moves)) < 0:
                if not found:
                    raise TooLong
                break
            for move in moves:
                if (new := _go(chart, path, move, boxes, lucky)) is None:
                    continue
                if _is_worth_keeping(new, kept[new.stops[-1], new.done, new.xp]):
                    (found if is_goal(new) else longer).append(new)
        paths = [] if is_last_round else longer
    return max(found, key=lambda path: path.worth, default=None)


def _is_worth_keeping(new: Path, others: list[Path]) -> bool:
    """Unless one as quick has as much, and has used up no other card. If it is, it joins the others."""
    spares = sum(new.spares)
    for other in others:
        has_as_much = other.hearts >= new.hearts and other.tunnels >= new.tunnels
        if (
            has_as_much
            and not other.taken & ~new.taken
            and other.hearts + sum(other.spares) >= new.hearts + spares
        ):
            return False
    others.append(new)
    return True


def _go(
    chart: Chart, path: Path, move: tuple[int, int, bool, bool], boxes: Sequence[tuple[int, int]], lucky: bool
) -> Path | None:
    to, toll, digs, declines = move
    hearts, stops, healed_at, healed, done, taken, xp, spares, tunnels, digs_first = path
    stop, bit = chart.stops[to], 1 << to
    visit, passes = stop.visit, stop.is_open and stop.after & ~done == 0
    if visit.back and not passes:
        return None
    combat, trial, heal, gain = visit.lucky if lucky else visit.unlucky
    if not (passes or visit.go_on):
        combat = trial = heal = gain = 0
    elif declines or taken & bit:
        combat, trial, heal, gain = (
            min(combat, round(visit.again[0])),
            min(trial, round(visit.again[1])),
            0,
            0,
        )
    harms = (toll, visit.snow, combat, trial)
    left = tuple([max(0, spare - harm) for spare, harm in zip(spares, harms, strict=True)])
    hearts -= sum(harms) - (sum(spares) - sum(left)) + (0 if passes else visit.penalty)
    if hearts <= 0:
        return None
    if gain := gain if boxes else 0:
        heal += sum([given for box, given in boxes if xp < box <= xp + gain])
    if heal := max(0, min(heal, chart.max_hearts - hearts)):
        healed_at += (to,)
    taken |= bit if heal or gain or (stop.errand and passes and not declines) else 0
    done |= stop.errand if passes and not declines else 0
    digs_first = digs_first or (digs and not stops)
    so_far = (*stops, to), healed_at, healed + heal, done, taken, xp + gain
    return Path(hearts + heal, *so_far, left, tunnels - digs, digs_first)
