"""Losing and gaining hearts, with what a hero carries."""

from collections.abc import Collection, Sequence

from furtif.games.royaumes.packs.model import Hearts
from furtif.games.royaumes.state import Hero, State
from furtif.protocol.adventure import Gear, Harm
from furtif.protocol.wire import Json


def gear_of(state: State, hero: Hero) -> list[Gear]:
    return [state.pack.gear[each] for each in hero.items + hero.bonuses]


def allowance(state: State) -> Hearts:
    return state.pack.solo if len(state.heroes) == 1 else state.pack.duo


def max_hearts(state: State, hero: Hero) -> int:
    return allowance(state).max + sum(gear.max_hearts for gear in gear_of(state, hero))


def spares_left(state: State, hero: Hero, harm: Harm) -> int:
    spares: int = sum(getattr(gear.spares, harm, 0) for gear in gear_of(state, hero))
    return max(0, spares - hero.spared.get(harm, 0))


def _reduction(state: State, hero: Hero, harm: Harm) -> int:
    reduction: int = sum(getattr(gear.reduces, harm, 0) for gear in gear_of(state, hero))
    return reduction


def protection(state: State, hero: Hero, harm: Harm) -> int:
    """How much of the next such damage costs the hero nothing."""
    return _reduction(state, hero, harm) + spares_left(state, hero, harm)


def loss(state: State, hero: Hero, harm: Harm, amount: int) -> int:
    """What some damage would cost a hero, had they hearts enough."""
    return max(0, amount - protection(state, hero, harm)) if amount else 0


def hurt(state: State, who: int, harm: Harm, amount: int) -> None:
    if amount:
        hero = state.heroes[who]
        due = loss(state, hero, harm, amount)
        hero.spared[harm] = hero.spared.get(harm, 0) + max(0, amount - _reduction(state, hero, harm)) - due
        lost = min(due, hero.hearts)
        hero.hearts -= lost
        state.tell("harmed", hero=who, harm=harm, lost=lost, spared=amount - due, fell=not hero.hearts)


def heal(state: State, hero: Hero, amount: int) -> int:
    """Rule 7. Returns what was really given."""
    gained = max(0, min(amount, max_hearts(state, hero) - hero.hearts))
    hero.hearts += gained
    return gained


def part_with(state: State, hero: Hero, items: Collection[str]) -> None:
    """An item that raised the hero's maximum takes those hearts with it."""
    hero.items = tuple(item for item in hero.items if item not in items)
    hero.hearts = min(hero.hearts, max_hearts(state, hero))


def share(state: State, bearers: Sequence[int], harm: Harm, amount: int) -> None:
    """Rule 13: the first of the bearers who stands says who takes what."""
    standing = [hero for hero in bearers if state.heroes[hero].hearts]
    if len(standing) == 1:
        hurt(state, standing[0], harm, amount)
    elif standing and amount:
        state.ask(standing[0], "split", _splits(state, standing[0], harm, amount), (split, standing[0], harm))


def split(state: State, who: int, harm: Harm, action: Json) -> None:
    hurt(state, who, harm, action["own"])
    hurt(state, 1 - who, harm, action["ally"])


def _splits(state: State, who: int, harm: Harm, amount: int) -> list[Json]:
    """Neither takes more than they have while the other could. Past both, there is nothing to choose."""
    me, ally = state.heroes[who], state.heroes[1 - who]
    i_bear, ally_bears = (hero.hearts + protection(state, hero, harm) for hero in (me, ally))
    parts = [own for own in range(amount, -1, -1) if own <= i_bear and amount - own <= ally_bears]
    parts = parts or [min(amount, i_bear)]
    return [{"type": "split", "own": own, "ally": amount - own} for own in parts]
