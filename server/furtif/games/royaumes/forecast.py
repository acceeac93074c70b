"""What an action would cost, from what lies face up: never by trying it, which would show the luck."""

from furtif.games.royaumes import hearts
from furtif.games.royaumes.moving import TOLL
from furtif.games.royaumes.resolving import damages, items_of, passes
from furtif.games.royaumes.state import Hero, State
from furtif.protocol.adventure import CardId, Harm, HeroId
from furtif.protocol.wire import Json


class _Losses:
    """`hearts.loss`, with each hero's gear added up once: a prompt may need thousands, of 130 pieces."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._protection: dict[tuple[HeroId, Harm], int] = {}

    def of(self, hero: Hero, harm: Harm, amount: int) -> int:
        if not amount:
            return 0
        if (hero.id, harm) not in self._protection:
            self._protection[hero.id, harm] = hearts.protection(self._state, hero, harm)
        return max(0, amount - self._protection[hero.id, harm])


def costs(state: State) -> list[Json | None]:
    """One for each legal action of the open decision."""
    assert state.asked
    who, decision, then = state.asked
    losses = _Losses(state)
    if decision.kind == "split":
        return [_of_split(state, losses, who, then[-1], action) for action in decision.legal]
    return [_of_going(state, losses, who, each) if each["type"] == "go" else None for each in decision.legal]


def _cost(
    least: int, most: int, fatal: bool, ally: int = 0, blocked: bool = False, shared: bool = False
) -> Json:
    return {"least": least, "most": most, "ally": ally, "fatal": fatal, "blocked": blocked, "shared": shared}


def _of_split(state: State, losses: _Losses, who: int, harm: Harm, action: Json) -> Json:
    hero, ally = state.heroes[who], state.heroes[1 - who]
    own, theirs = losses.of(hero, harm, action["own"]), losses.of(ally, harm, action["ally"])
    return _cost(own, own, own >= hero.hearts or theirs >= ally.hearts, ally=theirs, shared=True)


def _of_going(state: State, losses: _Losses, who: int, action: Json) -> Json:
    hero, to = state.heroes[who], action["to"]
    card, ally = state.cards[to], _ally_at(state, who, to)
    toll = losses.of(hero, "travel", TOLL.get(action["way"], 0))
    present = [hero, ally] if ally else [hero]
    blocked = not passes(state, to, present)

    def lost(harm: Harm, amount: int) -> int:
        """The least that those who stand there can lose between them."""
        left = losses.of(hero, harm, amount)
        return losses.of(ally, harm, left) if ally and ally.hearts else left

    # A later arrival pays the snowflake alone.
    together = ally and (to == "ace" or (ally.plan and ally.plan["type"] == "go"))
    snow = lost("snow", card.snow) if together else losses.of(hero, "snow", card.snow)
    certain = toll + snow + (card.otherwise.lose if blocked else 0)
    harms = damages(card, items_of(present))
    if blocked and not card.otherwise.go_on:
        harms = [(0, 0)]
    totals = [certain + lost("combat", combat) + lost("trial", trial) for combat, trial in harms]
    lent = _hearts_to_lend(losses, ally) if ally else 0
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


def _hearts_to_lend(losses: _Losses, ally: Hero) -> int:
    toll = losses.of(ally, "travel", TOLL.get((ally.plan or {}).get("way", ""), 0))
    return max(0, ally.hearts - toll - 1)
