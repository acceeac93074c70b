"""Weighs a move or a dodge: who would cross whom in each world, and how the battle would go."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from itertools import accumulate
from random import Random

from furtif.games.rest.cards import SQUARE, Card
from furtif.games.rest.crossing import path_of
from furtif.games.rest.hard.battle import Battle, Order, Rivals, Worlds
from furtif.games.rest.hard.hands import RANK, hand_of
from furtif.games.rest.hard.outlook import Outlook
from furtif.games.rest.hard.scene import Scene
from furtif.games.rest.hard.tempers import RELUCTANCE, appeals, whereabouts
from furtif.games.rest.hard.worlds import World
from furtif.games.rest.state import Path
from furtif.protocol.wire import Json

Reveal = tuple[Path, bool]
"""A rival's move, and whether they will dodge."""

_FORESIGHT = 1


class Turn:
    def __init__(self, view: Json, brawl: bool, worlds: Sequence[World], rng: Random) -> None:
        """The rivals' moves, if still to come, are taken out of their hands in `worlds`."""
        self._outlook = Outlook(view)
        self._me: int = view["seat"]
        self._hand: list[Card] = view["hand"]
        self._mine: Json = view["players"][self._me]
        seats = list(self._outlook.rivals)
        alike: dict[tuple[Reveal, ...], Worlds] = defaultdict(int)
        for index, reveals in enumerate(zip(*[_reveals(view, s, worlds, rng) for s in seats], strict=True)):
            alike[reveals] |= 1 << index
        self._scenes: list[tuple[Scene, Worlds]] = []
        for reveals, where in alike.items():
            paths = {seat: path for seat, (path, _) in zip(seats, reveals, strict=True)}
            shy = [seat for seat, (_, dodges) in zip(seats, reveals, strict=True) if dodges]
            self._scenes.append((Scene(paths, shy, brawl, view["showdown_in"] == 0), where))
        self._rivals = Rivals(worlds)
        self._count = len(worlds)

    def worth_of_move(self, card: Card) -> float:
        path = path_of(self._mine["position"], card)
        kept = [other for other in self._hand if other != card]
        position = card if card in SQUARE else self._mine["position"]
        plans: list[Collection[int]] = [self._outlook.rivals]
        if path.stealthy and self._outlook.duel:
            plans.append(())
        return max(self._worth(kept, position, path, dodged) for dodged in plans)

    def worth_of_dodge(self, seats: list[int]) -> float:
        return self._worth(self._hand, self._mine["position"], Path(**self._mine["path"]), seats)

    def _worth(self, kept: list[Card], position: Card, mine: Path, dodged: Collection[int]) -> float:
        at_peace = self._outlook.at_peace(kept, position, mine)
        every_other = self._rivals.everywhere // 3
        battles: dict[Order, Worlds] = defaultdict(int)
        total = 0.0
        for scene, worlds in self._scenes:
            orders = scene.line_up(self._me, mine, dodged)
            if orders:
                # Either end of a quick fight is as likely.
                battles[orders[0]] |= worlds & every_other
                battles[orders[-1]] |= worlds & ~every_other
            else:
                total += at_peace(scene) * worlds.bit_count()
        return (total + self._fight(battles, kept, mine.end)) / self._count

    def _fight(self, battles: Mapping[Order, Worlds], kept: list[Card], square: int) -> float:
        hand, after = hand_of(kept), self._outlook.after_battle(square)

        def search(order: Order, worlds: Worlds) -> float:
            return Battle(self._rivals, self._me, order, after, _FORESIGHT).from_the_start(hand, worlds)

        if self._outlook.duel:
            return sum(search(order, worlds) for order, worlds in battles.items())
        # A crowd can line up in too many ways to search each. What counts most is when the bot's turn comes.
        shares: Counter[Order] = Counter()
        for order, worlds in battles.items():
            shares[self._typical(order)] += worlds.bit_count()
        return (
            sum(search(order, self._rivals.everywhere) * share for order, share in shares.items())
            / self._count
        )

    def _typical(self, order: Order) -> Order:
        place = order.index(self._me)
        others = list(self._outlook.rivals)[: max(place, min(len(order) - 1, 2))]
        return (*others[:place], self._me, *others[place:])


def _reveals(view: Json, seat: int, worlds: Sequence[World], rng: Random) -> list[Reveal]:
    """One rival's, in each world. Without a pair they have little to gain by leading, and dodge."""
    paths = (
        _play_moves(view, seat, worlds, rng)
        if view["phase"] == "move"
        else [Path(**view["players"][seat]["path"])] * len(worlds)
    )
    return [(path, path.stealthy and max(w[seat].counts) < 2) for path, w in zip(paths, worlds, strict=True)]


def _play_moves(view: Json, seat: int, worlds: Sequence[World], rng: Random) -> list[Path]:
    """The card leaves their hand."""
    player = view["players"][seat]
    position, others = whereabouts(view, seat)
    if not player["cards"]:
        return [path_of(position, None)] * len(worlds)
    appeal_of = cache(lambda temper, armed: appeals(temper, position, others, armed))
    paths = []
    for world in worlds:
        cards, counts, temper = world[seat]
        card = player["shown"]
        if not card:
            appeal, reluctance = appeal_of(temper, max(counts) > 1), RELUCTANCE[temper]
            bounds = list(accumulate([appeal[each] * reluctance[counts[RANK[each]]] for each in cards]))
            card = cards[bisect_left(bounds, rng.random() * bounds[-1])]
        cards.remove(card)
        counts[RANK[card]] -= 1
        paths.append(_path(position, card))
    return paths


@cache
def _path(position: Card, card: Card) -> Path:
    """Without its card, so that one path serves for all the cards that move alike."""
    return path_of(position, card)._replace(card=None)
