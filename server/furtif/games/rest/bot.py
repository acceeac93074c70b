"""The `normal` house bot: it builds sets, charges when it holds one, and keeps its kings to block."""

from collections import Counter
from random import Random

from furtif.games.rest.cards import DECK, SQUARE, STRENGTH, Card
from furtif.games.rest.crossing import crosses, ki, path_of
from furtif.games.rest.odds import Odds, rivals_in
from furtif.games.rest.state import Path
from furtif.protocol.wire import Json

_WORTH_OF_A_CARD = 0.04
_WHIM = 0.02
"""Noise on a move's worth, so that close calls do not always go the same way."""


def choose(view: Json, kind: str, legal: list[Json], rng: Random) -> Json:
    table = _Opponents(view)
    if kind == "move":
        return max(legal, key=lambda move: table.worth_of_move(move["card"]) + _WHIM * rng.random())
    return max(legal, key=table.worth_of_dodge if kind == "dodge" else table.worth_in_battle)


class _Opponents:
    """One seat's view, read for what it says about the opponents."""

    def __init__(self, view: Json) -> None:
        self.view = view
        self.hand: list[Card] = view["hand"]
        self.me: Json = view["players"][view["seat"]]
        opponents = rivals_in(view)
        seen = {*self.hand, *(card for player in view["players"] for card in player["pyre"])}
        seen.update(view["battle"]["cards"] if view["battle"] else ())
        unseen = [card for card in DECK if card not in seen]
        moving = view["phase"] == "move"
        self.odds = {seat: Odds(unseen, player["cards"] - moving) for seat, player in opponents.items()}
        self.paths = {seat: _likely_paths(player, unseen) for seat, player in opponents.items() if moving}

    def worth_of_move(self, card: Card) -> float:
        """The chance to come out ahead, averaged over the opponents and what each may play."""
        mine = path_of(self.me["position"], card)
        kept = [other for other in self.hand if other != card]
        showdown = self.view["showdown_in"] == 0
        total = 0.0
        for seat, paths in self.paths.items():
            leading, defending = self.odds[seat].of_leading(kept), self.odds[seat].of_defending(kept)
            at_peace = 0.25 + 0.25 * (leading + defending) + _WORTH_OF_A_CARD * ki(mine.momentum)
            for theirs, chance in paths:
                if not (showdown or crosses(mine, theirs)):
                    worth = at_peace
                elif mine.momentum > theirs.momentum:
                    worth = max(leading, at_peace) if mine.stealthy and not showdown else leading
                else:
                    worth = defending if mine.momentum < theirs.momentum else (leading + defending) / 2
                total += chance * worth
        return total

    def worth_of_dodge(self, action: Json) -> float:
        """Fight only those against whom a lead is likely to win."""
        return sum(0.6 - self.odds[seat].of_leading(self.hand) for seat in action["seats"])

    def worth_in_battle(self, action: Json) -> float:
        if action["type"] != "strike":
            return 1 if action["type"] == "block" else 0
        cards = action["cards"]
        kept = [card for card in self.hand if card not in cards]
        # Between equal chances, spend the weaker cards.
        thrift = 0.001 * STRENGTH[cards[0][0]]
        return self.odds[self._next_to_play()].of_lead(cards[0][0], len(cards), kept) - thrift

    def _next_to_play(self) -> int:
        battle, seat = self.view["battle"], self.view["seat"]
        order: list[int] = battle["order"] or battle["crossers"]
        return order[(order.index(seat) + 1) % len(order)]


def _likely_paths(player: Json, unseen: list[Card]) -> list[tuple[Path, float]]:
    if player["shown"] or not player["cards"]:
        return [(path_of(player["position"], player["shown"]), 1.0)]
    ranks = Counter(card[0] if card in SQUARE else "K" for card in unseen)
    return [(path_of(player["position"], rank + "S"), count / len(unseen)) for rank, count in ranks.items()]
