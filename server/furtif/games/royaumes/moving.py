"""Rules 5, 10, 11, 14 and 17: choosing moves, the free actions before them, and making them."""

from furtif.games.royaumes import exploring, hearts
from furtif.games.royaumes.resolving import resolve_arrivals, tell_went
from furtif.games.royaumes.state import State
from furtif.protocol.adventure import Gear
from furtif.protocol.wire import Json

MEETING_POINTS = ("0", "1", "9", "ace")
CHECKPOINTS = ("0", "1")
TOLL = {"tunnel": 1, "exit": 1}
WAIT = {"type": "wait"}


def ask_for_moves(state: State) -> None:
    """One hero at a time, until each who stands has a plan; one who is revived gets theirs too."""
    hero = next((each for each in state.standing() if state.heroes[each].plan is None), None)
    if hero is not None:
        explore = [exploring.EXPLORE] if state.explorer == hero else []
        state.next((ask_for_moves,))
        legal = [*explore, *moves(state, hero), *_helps(state, hero), *_uses(state, hero)]
        state.ask(hero, "move", legal, (_chosen, hero))


def moves(state: State, who: int) -> list[Json]:
    hero = state.heroes[who]
    card, (x, y) = state.cards[hero.at], state.spots[hero.at]
    steps = {"right": (x + 1, y), "down": (x, y + 1)}
    if card.ladder or any(gear.climbs for gear in hearts.gear_of(state, hero)):
        steps["up"] = (x, y - 1)
    ways = [(way, state.card_at(spot)) for way, spot in steps.items()]
    ways += [("exit", to) for to in state.spots if to in CHECKPOINTS]
    ways += [("tunnel", to) for to in state.spots if (card.tunnel or hero.digs) and to != hero.at]
    goes: list[Json] = [{"type": "go", "way": way, "to": to} for way, to in ways if to]
    return [*goes, WAIT] if state.ally_of(who) and hero.at in MEETING_POINTS else goes


def _helps(state: State, who: int) -> list[Json]:
    hero, ally = state.heroes[who], state.ally_of(who)
    if ally is None or ally.at != hero.at:
        return []
    kind, giver, taker = ("give", hero, ally) if ally.hearts else ("take", ally, hero)
    items = (item for item in giver.items if item not in taker.items and item not in state.traded)
    most = 0 if ally.hearts else min(hero.hearts - 1, hearts.max_hearts(state, ally))
    revivals: list[Json] = [{"type": "revive", "hearts": amount} for amount in range(1, most + 1)]
    return [*revivals, *({"type": kind, "item": item} for item in items)]


def _uses(state: State, who: int) -> list[Json]:
    """Only of items that would do something now."""
    hero = state.heroes[who]

    def serves(item: Gear) -> bool:
        if not (use := item.use):
            return False
        opens = use.tunnel and len(state.spots) > 1 and not (hero.digs or state.cards[hero.at].tunnel)
        return bool(opens or (use.heal and hero.hearts < hearts.max_hearts(state, hero) - item.max_hearts))

    return [{"type": "use", "item": item} for item in hero.items if serves(state.pack.items[item])]


def _chosen(state: State, who: int, action: Json) -> None:
    hero = state.heroes[who]
    match action["type"]:
        case "explore":
            state.explorer = None
            exploring.explore(state, who, action)
        case "give" | "take":
            _trade(state, who if action["type"] == "take" else 1 - who, action["item"])
        case "use":
            _use(state, who, action["item"])
        case "revive":
            hero.hearts -= action["hearts"]
            state.heroes[1 - who].hearts = action["hearts"]
            state.tell("revived", hero=1 - who, hearts=action["hearts"])
        case _:
            hero.plan = action


def _trade(state: State, to: int, item: str) -> None:
    hearts.part_with(state, state.heroes[1 - to], [item])
    state.heroes[to].items += (item,)
    state.traded.add(item)
    state.tell("traded", hero=to, name=state.plain_gear(item)["name"])


def _use(state: State, who: int, item: str) -> None:
    hero, use = state.heroes[who], state.pack.items[item].use
    assert use
    hearts.part_with(state, hero, [item])
    hero.digs |= use.tunnel
    healed = hearts.heal(state, hero, use.heal)
    state.tell("used", hero=who, name=state.plain_gear(item)["name"], heal=healed, tunnel=use.tunnel)


def make_moves(state: State) -> None:
    arrived = []
    for who in state.standing():
        hero = state.heroes[who]
        plan, hero.plan, hero.digs = hero.plan, None, False
        assert plan
        if plan["type"] == "wait":
            tell_went(state, who, "wait")
            continue
        hero.came_from, hero.at = hero.at, plan["to"]
        state.visited.add(hero.at)
        state.ace_due |= hero.at == "ace"
        tell_went(state, who, plan["way"])
        hearts.hurt(state, who, "travel", TOLL.get(plan["way"], 0))
        if hero.hearts:
            arrived.append(who)
    resolve_arrivals(state, arrived)
