"""The map as a graph to plan on, for one hero or for two who stay together.

Errands are the cards that must be resolved, in some order, before the ace; a set of them is a bit mask.
All that is still in the deck is one more stop, the unknown, reached from any card with a free place.
"""

import heapq
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from furtif.games.royaumes.bot.worth import worth_in
from furtif.games.royaumes.moving import CHECKPOINTS
from furtif.games.royaumes.packs.model import Pack, Party, items_needed, meets_condition
from furtif.games.royaumes.resolving import damages
from furtif.games.royaumes.state import Spot
from furtif.protocol.adventure import CardId
from furtif.protocol.wire import Json

STEP = 0.1
"""What a move is worth avoiding, in hearts."""
_MOST_ERRANDS = 6
_A_CARD_IN_THE_DECK = 0.2
_ONE_FREE_PLACE = 0.3


@dataclass(slots=True)
class Stop:
    snow: int = 0
    combat: float = 0
    trial: float = 0
    bad_luck: float = 0
    """How much worse than that the damage can be."""
    heal: float = 0
    prize: float = 0
    penalty: int = 0
    is_open: bool = True
    """Whether its condition holds, errands apart."""
    go_on: bool = False
    back: bool = False
    errand: int = 0
    after: int = 0
    """The errands that must be done first."""
    rescue: bool = False
    ways: list[tuple[int, int, float]] = field(default_factory=list)
    """To which stop, for what toll, with what other drawback."""


class Chart:
    def __init__(
        self, pack: Pack, view: Json, party: Sequence[Json], spots: Mapping[CardId, Spot], deck: int
    ) -> None:
        self.cards = pack.kingdoms[view["fragments"]].cards
        self._tiles = {tile["id"]: tile for tile in view["tiles"]}
        self._worth = worth_in(pack, view["fragments"])
        self._gear = [pack.gear[each] for hero in party for each in (*hero["items"], *hero["bonuses"])]
        self._held = {item for hero in party for item in hero["items"]}
        self._xp = max(hero["xp"] for hero in party)
        self._a_point = max(self._worth.of_xp(hero["xp"]) for hero in party)
        self._apart = any(hero["hearts"] and hero not in party for hero in view["heroes"])
        # Two can share all their hearts, but both must reach the ace with one.
        self.hearts = sum(hero["hearts"] for hero in party) - (len(party) - 1)
        self.max_hearts = sum(hero["max_hearts"] for hero in party) - (len(party) - 1)
        self.spares = tuple(
            sum(hero["spared"].get(harm, 0) for hero in party)
            for harm in ("travel", "snow", "combat", "trial")
        )
        self.toll = max(0, len(party) - sum(gear.reduces.travel for gear in self._gear))

        self.index = {card: number for number, card in enumerate(spots)}
        self.stops = [self._stop(card) for card in spots]
        self.unknown = len(self.stops)
        self.stops.append(Stop(trial=_A_CARD_IN_THE_DECK * deck))
        self._link(spots, deck, climbs=all(self._climbs(pack, hero) for hero in party))
        self.errands: dict[CardId, tuple[int, int]] = {}
        """Each one's bit, and the bits that come before it. The ace is last."""
        self._list_errands(view, party)
        self._to_go: dict[int, list[float]] = {}

    @property
    def goal(self) -> int:
        return self.errands["ace"][0]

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

    def _search_back(self, done: int) -> list[float]:
        entry = [self._entry(stop, done) for stop in self.stops]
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

    @staticmethod
    def _entry(stop: Stop, done: int) -> float:
        if stop.is_open and stop.after & ~done == 0:
            return STEP + stop.snow + stop.combat + stop.trial
        return (
            math.inf
            if stop.back
            else STEP + stop.snow + stop.penalty + stop.go_on * (stop.combat + stop.trial)
        )

    @staticmethod
    def _climbs(pack: Pack, hero: Json) -> bool:
        return any(pack.gear[each].climbs for each in (*hero["items"], *hero["bonuses"]))

    def _is_open(self, card_id: CardId, held: set[str]) -> bool:
        passed = card_id in self._tiles and self._tiles[card_id]["passed"]
        return passed or meets_condition(self.cards[card_id], Party(held, self._xp))

    def _stop(self, card_id: CardId) -> Stop:
        card, tile = self.cards[card_id], self._tiles[card_id]
        given, extras = tile["given"], [card.apart] if self._apart and card.apart else []
        harms = [self._reduced(*each) for each in damages(card, self._held)]
        combat, trial = (sum(each) / len(harms) for each in zip(*harms, strict=True))
        weighed = [
            (1.0, card),
            *((1.0, each) for each in extras),
            *((1 / len(harms), each) for each in card.luck),
        ]
        heal = 0 if "heal" in given else sum(weight * each.heal for weight, each in weighed)
        prize = sum(w * self._worth.of_prizes(each, given, self._held, self._a_point) for w, each in weighed)
        is_open = self._is_open(card_id, self._held)
        if card.spends and is_open and not tile["passed"]:
            prize -= max(
                0, self._worth.of_items(card.spends) - 0.36 * (card.heal + card.xp + len(card.items))
            )
        return Stop(
            snow=card.snow and not any(gear.reduces.snow for gear in self._gear),
            combat=combat,
            trial=trial,
            bad_luck=max(map(sum, harms)) - combat - trial,
            heal=heal and heal + max(gear.healing for gear in self._gear),
            prize=prize,
            penalty=card.otherwise.lose,
            is_open=is_open,
            go_on=card.otherwise.go_on,
            back=card.otherwise.back,
        )

    def _reduced(self, combat: int, trial: int) -> tuple[int, int]:
        return (
            combat and max(0, combat - sum(gear.reduces.combat for gear in self._gear)),
            trial and max(0, trial - sum(gear.reduces.trial for gear in self._gear)),
        )

    def _link(self, spots: Mapping[CardId, Spot], deck: int, climbs: bool) -> None:
        at = {spot: self.index[card] for card, spot in spots.items()}
        exits = [(self.index[card], self.toll, 0.0) for card in spots if card in CHECKPOINTS]
        for card_id, (x, y) in spots.items():
            card, ways = self.cards[card_id], self.stops[self.index[card_id]].ways
            onward = [at[spot] for spot in ((x + 1, y), (x, y + 1)) if spot in at]
            ways += [(to, 0, 0.0) for to in onward]
            if deck and len(onward) < 2:
                ways.append((self.unknown, 0, _ONE_FREE_PLACE * len(onward)))
            if (card.ladder or climbs) and (x, y - 1) in at:
                ways.append((at[x, y - 1], 0, 0.0))
            ways += [(to, self.toll, 0.0) for to in at.values() if to != at[x, y]] if card.tunnel else exits
        self.stops[self.unknown].ways = exits
        self._sources: list[list[tuple[int, float]]] = [[] for _ in self.stops]
        for number, stop in enumerate(self.stops):
            for to, toll, drawback in stop.ways:
                self._sources[to].append((number, toll + drawback))

    def _list_errands(self, view: Json, party: Sequence[Json]) -> None:
        team = {item for hero in view["heroes"] for item in hero["items"]}
        fallen = [hero["at"] for hero in view["heroes"] if not hero["hearts"] and hero not in party]
        rescue = 0
        if fallen and fallen[0] != "ace":
            rescue = 1 << _MOST_ERRANDS + 1
        self._add_errand("ace", team, rescue, set())
        for card, (bit, after) in self.errands.items():
            if card in self.index:
                stop = self.stops[self.index[card]]
                stop.errand, stop.after, stop.is_open = bit, after, True
        if rescue:
            stop = self.stops[self.index[fallen[0]]]
            stop.errand |= rescue
            stop.rescue = True

    def _add_errand(self, card_id: CardId, held: set[str], after: int, seen: set[CardId]) -> int:
        """Returns its bit, having first added the cards that give what it lacks.

        Each card is looked at once: a chain of cards that each need six items has billions of paths.
        """
        if card_id in seen:
            return self.errands.get(card_id, (0, 0))[0]
        seen.add(card_id)
        card = self.cards[card_id]
        if not (card.otherwise.go_on or self._is_open(card_id, held)):
            one_of = card.needs_one_of if held.isdisjoint(card.needs_one_of) else []
            for wanted in [*([item] for item in items_needed(card) if item not in held), one_of]:
                if giver := self._giver(wanted):
                    after |= self._add_errand(giver, held, 0, seen)
        if len(self.errands) >= _MOST_ERRANDS and card_id != "ace":
            return after
        self.errands[card_id] = (1 << len(self.errands), after)
        return self.errands[card_id][0]

    def _giver(self, wanted: Sequence[str]) -> CardId | None:
        givers = [
            each
            for each, card in self.cards.items()
            if wanted
            and any(item in source.items for source in (card, *card.luck) for item in wanted)
            and "items" not in self._tiles.get(each, {}).get("given", ())
        ]
        return min(givers, key=lambda each: each not in self.index, default=None)
