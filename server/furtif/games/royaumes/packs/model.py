"""A whole pack. Matches store it as this model's JSON, so its fields are a format."""

from functools import cached_property
from typing import Literal

from pydantic import Field

from furtif.protocol.adventure import (
    KINGDOM_IDS,
    AdventureCard,
    Box,
    CardId,
    Gear,
    GearId,
    GearIds,
    HeroId,
    Name,
    Prose,
)
from furtif.protocol.wire import Json, Outgoing

FORMAT = 1


class Hearts(Outgoing):
    start: int = Field(ge=1, le=30)
    max: int = Field(ge=1, le=30)


class Hero(Outgoing):
    name: Name
    bonus: GearId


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
            wanted = set() if card.otherwise.go_on else {*items_needed(card), *card.needs_one_of}
            givers = (other for other, giver in self.cards.items() if wanted.intersection(items_given(giver)))
            needed += [giver for giver in givers if giver not in needed]
        return frozenset(needed)


class Pack(Outgoing):
    format: Literal[1]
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
    coeur: Kingdom
    trefle: Kingdom
    carreau: Kingdom
    pique: Kingdom

    @cached_property
    def kingdoms(self) -> list[Kingdom]:
        return [getattr(self, kingdom) for kingdom in KINGDOM_IDS]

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


def items_needed(card: AdventureCard) -> list[str]:
    return list(dict.fromkeys([*card.needs, *card.spends]))


def items_given(card: AdventureCard) -> list[str]:
    """Whatever it can give, by luck or to heroes apart too."""
    return [item for source in (card, card.apart, *card.luck) if source for item in source.items]


def items_named(card: AdventureCard) -> list[str]:
    return [*items_needed(card), *card.needs_one_of, *card.helped_by, *items_given(card)]


def has_condition(card: AdventureCard) -> bool:
    return bool(card.needs or card.spends or card.needs_one_of or card.needs_xp)


def meets_condition(card: AdventureCard, items: set[str], xp: int) -> bool:
    one_of = not card.needs_one_of or not items.isdisjoint(card.needs_one_of)
    return one_of and items.issuperset(card.needs) and items.issuperset(card.spends) and xp >= card.needs_xp
