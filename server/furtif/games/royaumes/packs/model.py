"""A whole pack. Matches store it as this model's JSON, so its fields are a format."""

from collections.abc import Collection, Iterator
from functools import cached_property
from typing import Literal, NamedTuple

from pydantic import Field

from furtif.protocol.adventure import (
    KINGDOM_IDS,
    AdventureCard,
    Box,
    CardId,
    Condition,
    Effects,
    Encounter,
    Gear,
    GearId,
    GearIds,
    HeroId,
    KingdomId,
    Name,
    Option,
    Prose,
    Rewards,
    Setbacks,
    Variant,
)
from furtif.protocol.wire import Json, Outgoing

FORMAT = 2


class Hearts(Outgoing):
    start: int = Field(ge=1, le=30)
    max: int = Field(ge=1, le=30)


class Hero(Outgoing):
    name: Name
    bonus: GearId | None = None


class Ending(Variant):
    title: Name | None = None


class Kingdom(Outgoing):
    name: Name
    text: Prose
    cards: dict[CardId, AdventureCard]

    @cached_property
    def needed(self) -> frozenset[CardId]:
        """The ace, the cards that give what it needs, and so on."""
        needed: list[CardId] = ["ace"]
        for each in needed:
            card = self.cards[each]
            if not card.otherwise.go_on:
                givers = (other for other, giver in self.cards.items() if _helps_open(giver, card))
                needed += [giver for giver in givers if giver not in needed]
        return frozenset(needed)


class Pack(Outgoing):
    format: Literal[1, 2]
    title: Name
    credit: Prose
    text: Prose
    ending: Prose
    start_items: GearIds
    solo: Hearts
    duo: Hearts
    heroes: dict[HeroId, Hero]
    items: dict[GearId, Gear] = Field(max_length=100)
    bonuses: dict[GearId, Gear] = Field(max_length=50)
    boxes: list[Box] = Field([], max_length=30)
    endings: list[Ending] = Field([], max_length=8)
    sharing: Literal["ask", "fair"] = "ask"
    coeur: Kingdom | None = None
    trefle: Kingdom | None = None
    carreau: Kingdom | None = None
    pique: Kingdom | None = None

    @cached_property
    def kingdom_ids(self) -> list[KingdomId]:
        return [kingdom for kingdom in KINGDOM_IDS if getattr(self, kingdom)]

    @cached_property
    def kingdoms(self) -> list[Kingdom]:
        return [getattr(self, kingdom) for kingdom in self.kingdom_ids]

    @cached_property
    def labels(self) -> dict[str, Json]:
        """For each id that a choice can `remember`, the label of the first option that does."""
        cards = (card for kingdom in self.kingdoms for card in kingdom.cards.values())
        options = [option for card in cards for option in card.choices]
        return {each.remember: each.label.model_dump() for each in reversed(options) if each.remember}

    @cached_property
    def gear(self) -> dict[str, Gear]:
        return self.items | self.bonuses

    @cached_property
    def stored(self) -> str:
        return self.model_dump_json()

    @cached_property
    def plain(self) -> Json:
        """For views, which share its parts. Defaults are left out, to keep states small."""
        return self.model_dump(exclude_defaults=True)


class Party(NamedTuple):
    """What a condition is tried against."""

    items: set[str]
    xp: int
    fragments: int = 0
    remembered: Collection[str] = ()
    heroes: Collection[HeroId] = ("alec", "mia")


def items_needed(condition: Condition) -> list[str]:
    spends = condition.spends if isinstance(condition, Encounter) else []
    return list(dict.fromkeys([*condition.needs, *spends]))


def has_condition(condition: Condition) -> bool:
    return not meets_condition(condition, _NOBODY)


def meets_condition(condition: Condition, party: Party) -> bool:
    return (
        party.items.issuperset(condition.needs)
        and (not isinstance(condition, Encounter) or party.items.issuperset(condition.spends))
        and (not isinstance(condition, Variant) or party.items.isdisjoint(condition.lacks))
        and (not condition.needs_one_of or not party.items.isdisjoint(condition.needs_one_of))
        and party.xp >= condition.needs_xp
        and party.fragments >= condition.needs_fragments
        and all(each in party.remembered for each in condition.needs_choice)
        and (not condition.needs_hero or condition.needs_hero in party.heroes)
    )


def own_effects(card: AdventureCard) -> list[Effects]:
    return [each for each in (card.for_hero.alec, card.for_hero.mia) if each]


def gifts(card: AdventureCard) -> Iterator[Rewards]:
    """Each part of a card that can give something."""
    for encounter in (card, *card.choices):
        yield encounter
        yield from encounter.luck
    yield from own_effects(card)
    if card.apart:
        yield card.apart


def items_given(card: AdventureCard) -> list[str]:
    return [item for source in gifts(card) for item in source.items]


def items_lost(card: AdventureCard) -> list[str]:
    parts: list[Setbacks] = [card, card.otherwise, *card.choices]
    parts += [outcome for encounter in (card, *card.choices) for outcome in encounter.luck]
    return [item for part in parts for item in part.lose_items]


def items_named(card: AdventureCard) -> list[str]:
    asked = (
        item
        for each in (card, *card.choices)
        for item in (*each.needs, *each.spends, *each.needs_one_of, *each.helped_by)
    )
    return [*asked, *items_given(card), *items_lost(card)]


def lasts(option: Option) -> bool:
    """Whether an option changes something that a retry keeps."""
    return bool(
        option.remember or option.spends or any(each.items or each.xp for each in (option, *option.luck))
    )


def settles(option: Option) -> bool:
    """Whether taking an option ends the card's choice. Fleeing, or fighting for nothing, leaves it open."""
    return lasts(option) or any(each.heal for each in (option, *option.luck))


def _helps_open(giver: AdventureCard, lock: AdventureCard) -> bool:
    return not {*items_needed(lock), *lock.needs_one_of}.isdisjoint(items_given(giver)) or any(
        option.remember in lock.needs_choice for option in giver.choices
    )


_NOBODY = Party(set(), 0, heroes=())
