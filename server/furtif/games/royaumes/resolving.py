"""Rules 6, 7, 12, 13 and 16: what a card does to those who reach it.

The functions named `on_…` and `after_…` list what is left to do from one point of a visit.
An imagined match is resumed with them.
"""

from collections.abc import Sequence
from typing import NamedTuple

from furtif.games.royaumes import chapters, hearts, rewards
from furtif.games.royaumes.packs.model import Party, has_condition, items_needed, meets_condition, settles
from furtif.games.royaumes.state import Hero, State, Task
from furtif.protocol.adventure import AdventureCard, CardId, Effects, Encounter, Outcome, Setbacks
from furtif.protocol.wire import Json


class Visit(NamedTuple):
    card: CardId
    heroes: tuple[int, ...]
    """Those who arrive, the turn's first before the other."""


def tell_went(state: State, who: int, way: str, **more: bool) -> None:
    card = state.heroes[who].at
    state.tell("went", hero=who, way=way, card=card, title=state.plain_card(card)["title"], **more)


def resolve_arrivals(state: State, arrived: Sequence[int]) -> None:
    cards = dict.fromkeys(state.heroes[who].at for who in arrived)
    visits = [Visit(card, tuple(who for who in arrived if state.heroes[who].at == card)) for card in cards]
    visits = [visit for visit in visits if visit.card != "ace"]
    if state.ace_due and all(hero.at == "ace" and hero.hearts for hero in state.heroes):
        state.ace_due = False
        visits.append(Visit("ace", tuple(state.standing())))
    state.next(*((resolve, visit) for visit in visits))


def passes(state: State, card: CardId, party: Party) -> bool:
    return card in state.passed or meets_condition(state.cards[card], party)


def open_options(state: State, card: CardId, party: Party) -> list[int]:
    options = [] if card in state.chosen else state.cards[card].choices
    return [index for index, option in enumerate(options) if meets_condition(option, party)]


def damages(encounter: Encounter, items: set[str]) -> list[tuple[int, int]]:
    """Combat and trial for each way that the luck can go, once the items that help here have counted."""
    helped = sum(amount for item, amount in encounter.helped_by.items() if item in items)
    amounts = [(encounter.combat + luck.combat, encounter.trial + luck.trial) for luck in encounter.luck]
    return [
        (max(0, combat - helped), max(0, trial - max(0, helped - combat)))
        for combat, trial in amounts or [(encounter.combat, encounter.trial)]
    ]


def effects_for(card: AdventureCard, hero: Hero) -> Effects | None:
    return card.for_hero.alec if hero.id == "alec" else card.for_hero.mia


def present(state: State, visit: Visit) -> list[Hero]:
    return [hero for hero in state.heroes if hero.at == visit.card]


def bearers(state: State, visit: Visit) -> tuple[int, ...]:
    """Those who arrive, then one who was already there."""
    there = (
        who for who, hero in enumerate(state.heroes) if hero.at == visit.card and who not in visit.heroes
    )
    return (*visit.heroes, *there)


def _standing(state: State, visit: Visit) -> list[int]:
    return [who for who in visit.heroes if state.heroes[who].hearts]


def resolve(state: State, visit: Visit) -> None:
    state.resolving = visit.card
    chapters.pick_text(state, visit.card)
    state.next(*on_arriving(state, visit))


def on_arriving(state: State, visit: Visit) -> list[Task]:
    return [(hearts.share, visit.heroes, "snow", int(state.cards[visit.card].snow)), (try_condition, visit)]


def try_condition(state: State, visit: Visit) -> None:
    if not _standing(state, visit):
        return
    card = state.cards[visit.card]
    if visit.card in state.passed or not has_condition(card):
        state.next((_take_effects, visit, False))
        return
    party = state.party(present(state, visit))
    passed = meets_condition(card, party)
    named = state.names_of(card.spends) if passed else _lacking(state, card, party)
    state.tell(
        "tested", card=visit.card, title=state.plain_card(visit.card)["title"], passed=passed, items=named
    )
    if passed:
        state.passed.add(visit.card)
        state.next((_take_effects, visit, True))
    else:
        state.next(*on_failing(state, visit))


def on_failing(state: State, visit: Visit) -> list[Task]:
    otherwise = state.cards[visit.card].otherwise
    return [
        (hearts.share, bearers(state, visit), "penalty", otherwise.lose),
        (_set_back, visit, [otherwise], otherwise.back),
        *([(_take_effects, visit, False)] if otherwise.go_on else []),
    ]


def _lacking(state: State, card: AdventureCard, party: Party) -> list[Json]:
    one_of = card.needs_one_of if party.items.isdisjoint(card.needs_one_of) else []
    return state.names_of(item for item in (*items_needed(card), *one_of) if item not in party.items)


def _take_effects(state: State, visit: Visit, spends: bool) -> None:
    if not _standing(state, visit):
        return
    card = state.cards[visit.card]
    luck = _draw_luck(state, visit, card, state.plain_card(visit.card))
    rest = [*blows(state, visit, card, luck), *after_damage(state, visit, luck, spends)]
    for who, each in own_effects_at(state, visit):
        hearts.hurt(state, who, "combat", each.combat)
        hearts.hurt(state, who, "trial", each.trial if state.heroes[who].hearts else 0)
    state.next(*rest)


def own_effects_at(state: State, visit: Visit) -> list[tuple[int, Effects]]:
    card = state.cards[visit.card]
    return [(who, each) for who in _standing(state, visit) if (each := effects_for(card, state.heroes[who]))]


def after_damage(state: State, visit: Visit, luck: Outcome | None, spends: bool) -> list[Task]:
    return [
        *([(_spend, visit)] if spends else []),
        (rewards.of_card, visit.card, visit.heroes, luck),
        *after_rewards(state, visit, luck),
    ]


def after_rewards(state: State, visit: Visit, luck: Outcome | None) -> list[Task]:
    return [
        *((rewards.of_hero, visit.card, who, each) for who, each in own_effects_at(state, visit)),
        (offer_choice, visit),
        *after_choice(state, visit, luck),
    ]


def after_choice(state: State, visit: Visit, luck: Outcome | None) -> list[Task]:
    return [
        (_set_back, visit, parts_of(state.cards[visit.card], luck), False),
        *([(chapters.win,)] if visit.card == "ace" else []),
    ]


def parts_of(encounter: Encounter, luck: Outcome | None) -> list[Encounter | Outcome]:
    return [encounter, luck] if luck else [encounter]


def _draw_luck(state: State, visit: Visit, encounter: Encounter, plain: Json) -> Outcome | None:
    """Tells the luck, and the items that help."""
    held, luck, drawn = state.party(present(state, visit)).items, None, 0
    if encounter.luck:
        drawn = state.luck.below(len(encounter.luck))
        luck = encounter.luck[drawn]
        state.tell("luck", card=visit.card, text=plain["luck"][drawn]["text"])
    if helped := sum(damages(encounter, set())[drawn]) - sum(damages(encounter, held)[drawn]):
        names = state.names_of(item for item in encounter.helped_by if item in held)
        state.tell("helped", card=visit.card, items=names, hearts=helped)
    return luck


def blows(state: State, visit: Visit, encounter: Encounter, luck: Outcome | None) -> list[Task]:
    """The combat to share, then the trial."""
    held, sharing = state.party(present(state, visit)).items, bearers(state, visit)
    combat, trial = damages(encounter, held)[encounter.luck.index(luck) if luck else 0]
    return [(hearts.share, sharing, "combat", combat), (hearts.share, sharing, "trial", trial)]


def _spend(state: State, visit: Visit) -> None:
    """After the damage, so that an item still helps on the card that takes it."""
    for hero in present(state, visit):
        hearts.part_with(state, hero, state.cards[visit.card].spends)


def offer_choice(state: State, visit: Visit) -> None:
    if state.cards[visit.card].choices and (standing := _standing(state, visit)):
        options = open_options(state, visit.card, state.party(present(state, visit)))
        if legal := [{"type": "choose", "option": index} for index in options]:
            state.ask(standing[0], "choice", legal, (_take_option, visit))


def _take_option(state: State, visit: Visit, action: Json) -> None:
    index, who = action["option"], _standing(state, visit)[0]
    option, plain = state.cards[visit.card].choices[index], state.plain_card(visit.card)["choices"][index]
    state.tell("chose", hero=who, card=visit.card, option=index, label=plain["label"], text=plain.get("text"))
    luck = _draw_luck(state, visit, option, plain)
    state.next(*blows(state, visit, option, luck), (settle_option, visit, index, parts_of(option, luck)))


def settle_option(state: State, visit: Visit, index: int, parts: list[Encounter | Outcome]) -> None:
    """Those who fell to an option pay nothing more and gain nothing, and the choice stays open."""
    if not _standing(state, visit):
        return
    option = state.cards[visit.card].choices[index]
    for who in bearers(state, visit):
        _take_from(state, who, option.spends, spent=True)
    if settles(option):
        state.chosen[visit.card], state.idle_turns = index, 0
    if option.remember and option.remember not in state.remembered:
        state.remembered += (option.remember,)
    state.next(*after_settling(visit, parts, option.back))


def after_settling(visit: Visit, parts: list[Encounter | Outcome], back: bool) -> list[Task]:
    return [(rewards.offer, visit.heroes, rewards.total(parts)), (_set_back, visit, parts, back)]


def _set_back(state: State, visit: Visit, parts: Sequence[Setbacks], back: bool) -> None:
    """Last, and for those who came and still stand: lost items, then the way back."""
    to_start = any(each.to_start for each in parts)
    for who in _standing(state, visit):
        hero = state.heroes[who]
        _take_from(state, who, [item for each in parts for item in each.lose_items], spent=False)
        if to_start and hero.at != "0":
            hero.at, hero.came_from = "0", "0"
            tell_went(state, who, "back", to_start=True)
        elif back:
            hero.at, hero.came_from = hero.came_from, hero.at
            tell_went(state, who, "back")


def _take_from(state: State, who: int, items: Sequence[str], spent: bool) -> None:
    if held := [item for item in state.heroes[who].items if item in items]:
        hearts.part_with(state, state.heroes[who], held)
        state.tell("parted", hero=who, items=state.names_of(held), spent=spent)
