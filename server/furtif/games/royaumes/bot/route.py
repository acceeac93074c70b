"""A beam search for the route to the ace that leaves the most hearts and prizes.

No pack can make it long: it has `_LONGEST` rounds of `_BEAM` plans, on a chart of 19 stops and 8 errands.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from furtif.games.royaumes.bot.chart import STEP, Chart, Way

_BEAM = 7
_LONGEST = 28
_DEATH = 100.0
NO_WAY_THROUGH = -0.75 * _DEATH
"""The worth of a start is below this when every plan from it ends in a fall."""
_SAFE_HEARTS = 4
_LATER = 0.7
"""What a prize counts for when the plan reaches it only after the unknown."""


class OutOfTime(Exception):
    """The search was cut short. Half a search can be worse than none, so it has no result."""


class _Node(NamedTuple):
    promise: float
    stop: int
    done: int
    taken: int
    """The stops whose prize is had, as bits; likewise for their healing."""
    healed: int
    hearts: float
    spares: tuple[float, ...]
    gain: float
    first: int


def best_start(chart: Chart, starts: Sequence[Way], out_of_time: Callable[[], bool]) -> tuple[float, int]:
    """Of the moves that are open now, the worth and the index of the best."""
    root = _Node(0, -1, 0, 0, 0, chart.hearts, chart.appraisal.spares, 0, -1)
    nodes = [_enter(chart, root._replace(first=index), *way) for index, way in enumerate(starts)]
    best, fallback = (-math.inf, 0), (-math.inf, 0)
    seen: dict[tuple[int, int, int, int], float] = {}
    for depth in range(_LONGEST):
        if out_of_time():
            raise OutOfTime
        beam: list[_Node] = []
        for node in sorted(nodes, reverse=True):
            alive = node.hearts > 0 or node.taken >> chart.unknown
            if alive and node.done & chart.goal:
                best = max(best, (node.promise, node.first))
            elif not alive:
                # With no way through, come as close as can be, but not by falling now: luck may yet help.
                fallback = max(
                    fallback, (max(node.promise, -_DEATH) - _DEATH * (1 if depth else 3), node.first)
                )
            elif len(beam) < _BEAM and node.promise > seen.get(node[1:5], -math.inf):
                seen[node[1:5]] = node.promise
                beam.append(node)
        # A plan that has fallen far behind a finished one will not catch up.
        nodes = [
            _enter(chart, node, *way)
            for node in beam
            if node.promise > best[0] - 3
            for way in chart.stops[node.stop].ways
        ]
        if not nodes:
            break
    return max(
        best, fallback, *((node.promise - _DEATH / 2, node.first) for node in nodes if node.hearts > 0)
    )


def _enter(chart: Chart, node: _Node, to: int, toll: int, drawback: float) -> _Node:
    _, _, done, taken, healed, hearts, spares, gain, first = node
    stop, bit = chart.stops[to], 1 << to
    snow, combat, trial, _, unlucky, again, heal, prize, penalty, _, go_on, back, _, can_decline = stop.visit
    gain -= STEP + drawback
    passes = stop.is_open and stop.after & ~done == 0
    takes_effect = passes or go_on
    bad_luck, is_chosen = unlucky[0] + unlucky[1] - combat - trial, again != (combat, trial)
    if not takes_effect:
        combat = trial = 0
    elif to == chart.unknown:
        if not taken & bit:
            # The first time, new cards heal about as much as they hurt, but the hurt may come first.
            trial = 0
            gain -= 0.35 * max(0, _SAFE_HEARTS - hearts) ** 2
    elif is_chosen and taken & bit:
        (combat, trial), bad_luck = again, 0
    elif (
        can_decline
        and hearts + spares[2] + spares[3] <= unlucky[0] + unlucky[1]
        and not taken >> chart.unknown
    ):
        (combat, trial), takes_effect = again, False
    if any(spares):
        travel, warmth, guard, footing = spares
        left = (
            travel - toll if travel > toll else 0,
            warmth - snow if warmth > snow else 0,
            guard - combat if guard > combat else 0,
            footing - trial if footing > trial else 0,
        )
        spared = travel + warmth + guard + footing - sum(left)
        hearts, gain, spares = hearts + spared, gain - 0.5 * spared, left
    hearts -= toll + snow + combat + trial + (0 if passes else penalty)
    beyond = taken >> chart.unknown
    if hearts <= 0 and beyond:
        gain -= 1.5
    if takes_effect and bad_luck > 0 and hearts <= bad_luck:
        gain -= 8
    if takes_effect and (hearts > 0 or beyond):
        if not taken & bit and (prize or is_chosen or to == chart.unknown):
            taken |= bit
            gain += prize * (_LATER if beyond else 1)
        if heal and not healed & bit and hearts < chart.max_hearts:
            healed |= bit
            hearts = min(chart.max_hearts, hearts + heal)
        if stop.errand or to == chart.unknown:
            done = chart.done_after(to, done)
    promise = -math.inf if back and not passes else gain + hearts - chart.to_go(done)[to]
    return _Node(promise, to, done, taken, healed, hearts, spares, gain, first)
