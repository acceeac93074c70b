"""The map as a graph to plan on, for one hero or for two who stay together.

All that is still in the deck is one more stop, the unknown, reached from any card with a free place.
"""

import heapq
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from furtif.games.royaumes.bot.appraisal import Appraisal, Visit
from furtif.games.royaumes.bot.errands import Errands
from furtif.games.royaumes.moving import CHECKPOINTS
from furtif.games.royaumes.state import Spot
from furtif.protocol.adventure import CardId

STEP = 0.3
"""What a move is worth avoiding, in hearts."""
_A_CARD_IN_THE_DECK = 0.2
_ONE_FREE_PLACE = 0.3

Way = tuple[int, int, float]
"""To which stop, for what toll, with what other drawback."""


@dataclass(slots=True)
class Stop:
    visit: Visit
    is_open: bool = True
    """Whether its condition holds, errands apart."""
    errand: int = 0
    after: int = 0
    """The errands that must be done first."""
    ways: list[Way] = field(default_factory=list)
    """Those that are open once the card is resolved."""


class Chart:
    """A party's map, with some cards placed."""

    def __init__(self, appraisal: Appraisal, spots: Mapping[CardId, Spot], toll: int = 2) -> None:
        """Each hero pays a tunnel or an exit, but never more than `toll` in all."""
        self.appraisal, self._spots = appraisal, spots
        self.hearts = appraisal.hearts + appraisal.carried
        self.max_hearts = appraisal.max_hearts + appraisal.carried
        heroes, gear = appraisal.heroes, appraisal.pack.gear
        self.toll = max(0, min(toll, len(heroes)) - sum([each.reduces.travel for each in appraisal.gear]))
        self._climbs = all(any(gear[id].climbs for id in (*h["items"], *h["bonuses"])) for h in heroes)
        unplaced = appraisal.view["deck"] + len(appraisal.view["revealed"])
        self._deck = unplaced - sum([appraisal.tiles[card]["x"] is None for card in spots])

        self.cards = list(spots)
        self.index = {card: number for number, card in enumerate(spots)}
        self.unknown = len(spots)
        self._at = {spot: self.index[card] for card, spot in spots.items()}
        self._exits = [(self.index[card], self.toll, 0.0) for card in spots if card in CHECKPOINTS]
        self.stops = [self._stop(card) for card in spots]
        self.stops.append(Stop(Visit(trial=_A_CARD_IN_THE_DECK * self._deck), ways=self._exits))
        self.errands = Errands(appraisal, spots).bits
        for card, (bit, after) in self.errands.items():
            if card in self.index:
                stop = self.stops[self.index[card]]
                stop.errand, stop.after, stop.is_open = bit, after, True
        self.goal = self.errands["ace"][0]
        self._to_go: dict[int, list[float]] = {}

    def ways_from(self, card_id: CardId) -> list[Way]:
        card, (x, y), at = self.appraisal.cards[card_id], self._spots[card_id], self._at
        ways = [(at[spot], 0, 0.0) for spot in ((x + 1, y), (x, y + 1)) if spot in at]
        if self._deck and len(ways) < 2:
            ways.append((self.unknown, 0, _ONE_FREE_PLACE * len(ways)))
        if (card.ladder or self._climbs) and (x, y - 1) in at:
            ways.append((at[x, y - 1], 0, 0.0))
        tunnels = [(to, self.toll, 0.0) for to in at.values() if to != at[x, y]] if card.tunnel else []
        return ways + (tunnels or self._exits)

    def done_after(self, stop: int, done: int) -> int:
        if stop != self.unknown:
            here = self.stops[stop]
            return done | here.errand if here.after & ~done == 0 else done
        for card, (bit, after) in self.errands.items():
            if card not in self.index and after & ~done == 0:
                done |= bit
        return done

    def to_go(self, done: int) -> list[float]:
        """From each stop, the fewest hearts that finish the chapter, with no healing and no prize."""
        if done not in self._to_go:
            self._to_go[done] = [0.0] * len(self.stops) if done & self.goal else self._search_back(done)
        return self._to_go[done]

    def next_errand(self, stop: int, done: int) -> int | None:
        """Where the cheapest way to finish first gets something done: a card, or the unknown."""
        for _ in self.stops:
            if self.done_after(stop, done) != done:
                return stop
            if self.to_go(done)[stop] == math.inf:
                break
            costs = [
                (toll + drawback + self._entry(to, done) + self.to_go(self.done_after(to, done))[to], to)
                for to, toll, drawback in self.stops[stop].ways
            ]
            stop = min(costs)[1]
        return None

    def _stop(self, card: CardId) -> Stop:
        visit = self.appraisal.visit(card)
        return Stop(visit, visit.is_open, ways=self.ways_from("0" if visit.to_start else card))

    @cached_property
    def _sources(self) -> list[list[tuple[int, float]]]:
        sources: list[list[tuple[int, float]]] = [[] for _ in self.stops]
        for number, stop in enumerate(self.stops):
            for to, toll, drawback in stop.ways:
                sources[to].append((number, toll + drawback))
        return sources

    def _search_back(self, done: int) -> list[float]:
        entry = [self._entry(number, done) for number in range(len(self.stops))]
        best, queue = [math.inf] * len(self.stops), []
        ends = set()
        for number in range(len(self.stops)):
            if (further := self.done_after(number, done)) != done:
                ends.add(number)
                queue.append((entry[number] + self.to_go(further)[number], number))
        heapq.heapify(queue)
        while queue:
            through, number = heapq.heappop(queue)
            for source, cost in self._sources[number]:
                if through + cost < best[source]:
                    best[source] = through + cost
                    if source not in ends:
                        heapq.heappush(queue, (best[source] + entry[source], source))
        return best

    def _entry(self, number: int, done: int) -> float:
        """An option need not be taken, so only an errand's counts."""
        stop = self.stops[number]
        visit = stop.visit
        is_due = number == self.unknown or stop.errand & ~done
        damage = visit.combat + visit.trial if is_due else visit.again[0] + visit.again[1]
        if stop.is_open and stop.after & ~done == 0:
            return STEP + visit.snow + damage
        return math.inf if visit.back else STEP + visit.snow + visit.penalty + visit.go_on * damage
