"""Losing and gaining hearts, with what a hero carries."""

from collections.abc import Collection, Sequence
from typing import NamedTuple, get_args

from furtif.games.royaumes.packs.model import Hearts
from furtif.games.royaumes.state import Hero, State
from furtif.protocol.adventure import Gear, Harm
from furtif.protocol.wire import Json

HARMS: tuple[Harm, ...] = get_args(Harm)


class Defence(NamedTuple):
    """What one hero has against one kind of harm."""

    hearts: int
    reduces: int
    spares: int

    def against(self, amount: int) -> tuple[int, int]:
        """The `spares` that some damage would use, and the hearts that it would cost with hearts enough."""
        left = max(0, amount - self.reduces)
        return min(self.spares, left), max(0, left - self.spares)


def gear_of(state: State, hero: Hero) -> list[Gear]:
    return [state.pack.gear[each] for each in hero.items + hero.bonuses]


def allowance(state: State) -> Hearts:
    return state.pack.solo if len(state.heroes) == 1 else state.pack.duo


def max_hearts(state: State, hero: Hero) -> int:
    return allowance(state).max + sum(gear.max_hearts for gear in gear_of(state, hero))


def defence(state: State, hero: Hero, harm: Harm) -> Defence:
    reduces = spares = 0
    for gear in gear_of(state, hero):
        reduces += getattr(gear.reduces, harm, 0)
        spares += getattr(gear.spares, harm, 0)
    return Defence(hero.hearts, reduces, max(0, spares - hero.spared.get(harm, 0)))


def hurt(state: State, who: int, harm: Harm, amount: int) -> None:
    if amount:
        hero = state.heroes[who]
        spared, due = defence(state, hero, harm).against(amount)
        hero.spared[harm] = hero.spared.get(harm, 0) + spared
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
        me, ally = (defence(state, state.heroes[who], harm) for who in standing)
        legal = [
            {"type": "split", "own": own, "ally": amount - own} for own in splits(state, me, ally, amount)
        ]
        state.ask(standing[0], "split", legal, (split, standing[0], harm))


def split(state: State, who: int, harm: Harm, action: Json) -> None:
    hurt(state, who, harm, action["own"])
    hurt(state, 1 - who, harm, action["ally"])


def splits(state: State, me: Defence, ally: Defence, amount: int) -> Sequence[int]:
    """The parts that the first hero may take. Neither takes more than they have while the other could.

    Past both, there is nothing to choose. A pack that shares fairly asks only when somebody must fall.
    """
    i_bear, ally_bears = sum(me), sum(ally)
    if state.pack.sharing == "fair" and amount <= i_bear + ally_bears - 2:
        return [cheapest_split(me, ally, amount)]
    return range(min(amount, i_bear), max(0, amount - ally_bears) - 1, -1) or [i_bear]


def cheapest_split(me: Defence, ally: Defence, amount: int) -> int:
    """The first hero's part: lasting protections are used first, then `spares`, then hearts, to even them."""
    own, left = 0, amount
    for mine, theirs in ((me.reduces, ally.reduces), (me.spares, ally.spares)):
        own += min(left, mine)
        left = max(0, left - mine - theirs)
    return own + max(0, min((left + me.hearts - ally.hearts + 1) // 2, left, me.hearts))
