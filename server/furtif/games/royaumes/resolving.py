"""Rules 6, 7, 12 and 13: what a card does to those who reach it."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from furtif.games.royaumes import chapters, hearts, rewards
from furtif.games.royaumes.packs.model import has_condition, items_needed, meets_condition
from furtif.games.royaumes.state import Hero, State
from furtif.protocol.adventure import AdventureCard, CardId, Effects


class Visit(NamedTuple):
    card: CardId
    heroes: tuple[int, ...]
    """Those who arrive, the turn's first before the other."""


def tell_went(state: State, who: int, way: str) -> None:
    card = state.heroes[who].at
    state.tell("went", hero=who, way=way, card=card, title=state.plain_card(card)["title"])


def resolve_arrivals(state: State, arrived: Sequence[int]) -> None:
    cards = dict.fromkeys(state.heroes[who].at for who in arrived)
    visits = [Visit(card, tuple(who for who in arrived if state.heroes[who].at == card)) for card in cards]
    visits = [visit for visit in visits if visit.card != "ace"]
    if state.ace_due and all(hero.at == "ace" and hero.hearts for hero in state.heroes):
        state.ace_due = False
        visits.append(Visit("ace", tuple(state.standing())))
    state.next(*((_resolve, visit) for visit in visits))


def passes(state: State, card: CardId, present: Sequence[Hero]) -> bool:
    return card in state.passed or meets_condition(
        state.cards[card], items_of(present), max(hero.xp for hero in present)
    )


def items_of(heroes: Iterable[Hero]) -> set[str]:
    return {item for hero in heroes for item in hero.items}


def damage(card: AdventureCard, luck: Effects | None, items: set[str]) -> tuple[int, int]:
    """Combat and trial, once the items that help on this card have counted."""
    combat, trial = card.combat + (luck.combat if luck else 0), card.trial + (luck.trial if luck else 0)
    helped = sum(amount for item, amount in card.helped_by.items() if item in items)
    return max(0, combat - helped), max(0, trial - max(0, helped - combat))


def damages(card: AdventureCard, items: set[str]) -> list[tuple[int, int]]:
    """For each way that the luck can go."""
    return [damage(card, luck, items) for luck in card.luck] or [damage(card, None, items)]


def _resolve(state: State, visit: Visit) -> None:
    state.resolving = visit.card
    state.next(
        (hearts.share, visit.heroes, "snow", int(state.cards[visit.card].snow)), (_try_condition, visit)
    )


def _present(state: State, visit: Visit) -> list[Hero]:
    return [hero for hero in state.heroes if hero.at == visit.card]


def _standing(state: State, visit: Visit) -> list[int]:
    return [who for who in visit.heroes if state.heroes[who].hearts]


def _bearers(state: State, visit: Visit) -> tuple[int, ...]:
    """Those who arrive, then one who was already there."""
    there = (
        who for who, hero in enumerate(state.heroes) if hero.at == visit.card and who not in visit.heroes
    )
    return (*visit.heroes, *there)


def _try_condition(state: State, visit: Visit) -> None:
    if not _standing(state, visit):
        return
    card, present = state.cards[visit.card], _present(state, visit)
    if visit.card in state.passed or not has_condition(card):
        state.next((_take_effects, visit, False))
        return
    held, passed = items_of(present), passes(state, visit.card, present)
    one_of = card.needs_one_of if held.isdisjoint(card.needs_one_of) else []
    named = card.spends if passed else [item for item in (*items_needed(card), *one_of) if item not in held]
    title, names = state.plain_card(visit.card)["title"], [state.plain_gear(item)["name"] for item in named]
    state.tell("tested", card=visit.card, title=title, passed=passed, items=names)
    if passed or card.otherwise.go_on:
        state.next((_take_effects, visit, passed))
    if passed:
        state.passed.add(visit.card)
    else:
        state.next(
            (hearts.share, _bearers(state, visit), "penalty", card.otherwise.lose), (_send_back, visit)
        )


def _send_back(state: State, visit: Visit) -> None:
    if state.cards[visit.card].otherwise.back:
        for who in _standing(state, visit):
            hero = state.heroes[who]
            hero.at, hero.came_from = hero.came_from, hero.at
            tell_went(state, who, "back")


def _take_effects(state: State, visit: Visit, spends: bool) -> None:
    if not _standing(state, visit):
        return
    card, held, luck = state.cards[visit.card], items_of(_present(state, visit)), None
    if card.luck:
        drawn = state.luck.below(len(card.luck))
        luck = card.luck[drawn]
        state.tell("luck", text=state.plain_card(visit.card)["luck"][drawn]["text"])
    combat, trial = damage(card, luck, held)
    if helped := sum(damage(card, luck, set())) - combat - trial:
        names = [state.plain_gear(item)["name"] for item in card.helped_by if item in held]
        state.tell("helped", items=names, hearts=helped)
    bearers = _bearers(state, visit)
    state.next(
        (hearts.share, bearers, "combat", combat),
        (hearts.share, bearers, "trial", trial),
        *([(_spend, visit)] if spends else []),
        (rewards.offer, visit.card, visit.heroes, luck),
        *([(chapters.win,)] if visit.card == "ace" else []),
    )


def _spend(state: State, visit: Visit) -> None:
    """After the damage, so that an item still helps on the card that takes it."""
    for hero in _present(state, visit):
        hearts.part_with(state, hero, state.cards[visit.card].spends)
