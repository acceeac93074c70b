"""What an action would cost, from what lies face up: never by trying it, which would show the luck."""

from furtif.games.royaumes import hearts
from furtif.games.royaumes.moving import TOLL
from furtif.games.royaumes.resolving import damages, items_of, passes
from furtif.games.royaumes.state import Hero, State
from furtif.protocol.adventure import CardId, Harm
from furtif.protocol.wire import Json


def costs(state: State) -> list[Json | None]:
    """One for each legal action of the open decision."""
    assert state.asked
    who, decision, then = state.asked
    if decision.kind == "split":
        return [_of_split(state, who, then[-1], action) for action in decision.legal]
    return [_of_going(state, who, action) if action["type"] == "go" else None for action in decision.legal]


def _cost(
    least: int, most: int, fatal: bool, ally: int = 0, blocked: bool = False, shared: bool = False
) -> Json:
    return {"least": least, "most": most, "ally": ally, "fatal": fatal, "blocked": blocked, "shared": shared}


def _of_split(state: State, who: int, harm: Harm, action: Json) -> Json:
    hero, ally = state.heroes[who], state.heroes[1 - who]
    own, theirs = (
        hearts.loss(state, hero, harm, action["own"]),
        hearts.loss(state, ally, harm, action["ally"]),
    )
    return _cost(own, own, own >= hero.hearts or theirs >= ally.hearts, ally=theirs, shared=True)


def _of_going(state: State, who: int, action: Json) -> Json:
    hero, to = state.heroes[who], action["to"]
    card, ally = state.cards[to], _ally_at(state, who, to)
    toll = hearts.loss(state, hero, "travel", TOLL.get(action["way"], 0))
    present = [hero, ally] if ally else [hero]
    blocked = not passes(state, to, present)

    def lost(harm: Harm, amount: int) -> int:
        """The least that those who stand there can lose between them."""
        if not (ally and ally.hearts):
            return hearts.loss(state, hero, harm, amount)
        parts = range(amount + 1)
        return min(
            hearts.loss(state, hero, harm, n) + hearts.loss(state, ally, harm, amount - n) for n in parts
        )

    # A later arrival pays the snowflake alone.
    together = ally and (to == "ace" or (ally.plan and ally.plan["type"] == "go"))
    snow = lost("snow", card.snow) if together else hearts.loss(state, hero, "snow", card.snow)
    certain = toll + snow + (card.otherwise.lose if blocked else 0)
    harms = damages(card, items_of(present))
    if blocked and not card.otherwise.go_on:
        harms = [(0, 0)]
    totals = [certain + lost("combat", combat) + lost("trial", trial) for combat, trial in harms]
    lent = _hearts_to_lend(state, ally) if ally else 0
    fatal = toll + (0 if together else snow) >= hero.hearts or max(totals) >= hero.hearts + lent
    return _cost(min(totals), max(totals), fatal, blocked=blocked, shared=bool(ally and ally.hearts))


def _ally_at(state: State, who: int, card: CardId) -> Hero | None:
    """The other hero, if they are sure to be on a card when it is resolved."""
    ally = state.ally_of(who)
    if ally is None or card == "ace":
        return ally
    if ally.plan or not ally.hearts:
        return ally if (ally.plan or {}).get("to", ally.at) == card else None
    return None


def _hearts_to_lend(state: State, ally: Hero) -> int:
    toll = hearts.loss(state, ally, "travel", TOLL.get((ally.plan or {}).get("way", ""), 0))
    return max(0, ally.hearts - toll - 1)
