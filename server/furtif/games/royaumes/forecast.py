"""What an action would cost, from what lies face up: never by trying it, which would show the luck."""

from collections.abc import Sequence
from functools import cache

from furtif.games.royaumes import exploring, hearts, moving, resolving
from furtif.games.royaumes.bills import Bill, Defences, price
from furtif.games.royaumes.state import State
from furtif.protocol.adventure import CardId, Harm
from furtif.protocol.wire import Json


def explain(state: State) -> Json:
    """The prices of the open decision, one for each legal action, and the layouts of a `place`."""
    assert state.asked
    who, decision, _ = state.asked
    forecast = _Forecast(state, who)
    fields = {"hero": who, "costs": [forecast.cost(action) for action in decision.legal]}
    if decision.kind == "place":
        fields["layouts"] = [forecast.layout(action) for action in decision.legal]
    return fields


class _Forecast:
    """Prices for the hero who must decide."""

    def __init__(self, state: State, who: int) -> None:
        self.state, self.who, self.ally = state, who, state.ally_of(who)

        # A prompt may need thousands of these, each of 130 pieces of gear.
        @cache
        def defence(hero: int, harm: Harm) -> hearts.Defence:
            return hearts.defence(state, state.heroes[hero], harm)

        self.defences: Defences = defence
        undecided = self.ally and self.ally.hearts and not self.ally.plan
        self.allys_moves = moving.moves(state, 1 - who) if undecided else []

    def cost(self, action: Json) -> Json | None:
        match action["type"]:
            case "go":
                return self._of_going(action)
            case "choose":
                return self._of_option(action["option"])
            case "split":
                return self._of_split(action)
        return None

    def layout(self, action: Json) -> list[Json]:
        places, placings = exploring.free_places(self.state, self.who), []
        for card, side in exploring.layout(self.state, self.who, action):
            if side:
                (x, y), go = places[side], {"type": "go", "way": side, "to": card}
                placings.append({"card": card, "side": side, "x": x, "y": y, "cost": self._of_going(go)})
        return placings

    def _bill(self) -> Bill:
        return Bill(self.state, self.defences, [hero.hearts for hero in self.state.heroes])

    def _of_split(self, action: Json) -> Json:
        assert self.state.asked
        harm, bill = self.state.asked.then[-1], self._bill()
        bill.hurt(self.who, harm, action["own"])
        bill.hurt(1 - self.who, harm, action["ally"])
        own, theirs = bill.lost[self.who], bill.lost[1 - self.who]
        return price([bill], shared=True) | {"least": own, "most": own, "ally": theirs}

    def _of_option(self, index: int) -> Json:
        assert self.state.asked
        state, visit = self.state, self.state.asked.then[-1]
        bearers, items = resolving.bearers(state, visit), state.party(resolving.present(state, visit)).items
        blows = resolving.damages(state.cards[visit.card].choices[index], items)
        bills = self._bill().after_each(bearers, blows)
        return price(bills, shared=sum(state.heroes[who].hearts > 0 for who in bearers) > 1)

    def _of_going(self, go: Json) -> Json:
        ally, to = self.ally, go["to"]
        if ally is None:
            return self._of_arriving({self.who: go})
        if ally.plan and ally.plan.get("to", ally.at) == to:
            return self._of_arriving({1 - self.who: ally.plan, self.who: go})
        alone = self._of_arriving({self.who: go})
        beside = ally.at == self.state.heroes[self.who].at and self.allys_moves
        if ally.at == to and moving.WAIT in self.allys_moves and not (beside and go["way"] in moving.TOLL):
            return alone | {"together": self._of_arriving({self.who: go, 1 - self.who: moving.WAIT})}
        if beside and (go["way"] in ("right", "down") or go in self.allys_moves):
            return alone | {"together": self._of_arriving({self.who: go, 1 - self.who: go})}
        return alone

    def _of_arriving(self, plans: dict[int, Json]) -> Json:
        """`plans` has the move of each hero who stands and ends on the card."""
        state, bill, to = self.state, self._bill(), plans[self.who]["to"]
        order = [who for who in state.standing() if who in plans]
        for who in order:
            bill.hurt(who, "travel", moving.TOLL.get(plans[who].get("way", ""), 0))
        # The ace waits for both, so its condition is judged as it will be then.
        there = [
            hero
            for who, hero in enumerate(state.heroes)
            if who in plans or to == "ace" or (hero.at == to and not hero.hearts)
        ]
        party, card = state.party(there), state.cards[to]
        blocked = not resolving.passes(state, to, party)
        if to == "ace":
            arrivals = order if len(bill.standing(order)) == len(state.heroes) else []
        else:
            arrivals = bill.standing([who for who in order if plans[who]["type"] == "go"])
        bearers = [*arrivals, *(who for who in order if who not in arrivals)]
        bills = self._resolved(bill, to, arrivals, bearers, party.items, blocked)
        asks = arrivals and (not blocked or card.otherwise.go_on) and card.choices and to not in state.chosen
        return price(bills, len(order) > 1, blocked) | ({"choice": True} if asks else {})

    def _resolved(
        self,
        bill: Bill,
        to: CardId,
        arrivals: Sequence[int],
        bearers: Sequence[int],
        items: set[str],
        blocked: bool,
    ) -> list[Bill]:
        """Follows `resolving`, up to the card's rewards. One bill for each way that the luck can go."""
        card, heroes = self.state.cards[to], self.state.heroes
        bill.share(arrivals, "snow", card.snow)
        if blocked and bill.standing(arrivals):
            bill.share(bearers, "penalty", card.otherwise.lose)
        if not bill.standing(arrivals) or (blocked and not card.otherwise.go_on):
            return [bill]
        for who in bill.standing(arrivals):
            if own := resolving.effects_for(card, heroes[who]):
                bill.hurt(who, "combat", own.combat)
                bill.hurt(who, "trial", own.trial)
        return bill.after_each(bearers, resolving.damages(card, items))
