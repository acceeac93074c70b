"""What an adventure of 4 Royaumes is made of. Packs are written in this vocabulary, and views show it."""

from typing import Annotated, Literal, get_args

from pydantic import Field

from furtif.protocol.wire import Outgoing

CardId = Literal[
    "0",
    "1",
    "2",
    "3",
    "4",
    "5",
    "6",
    "7",
    "8",
    "9",
    "10",
    "11",
    "12",
    "jack",
    "queen",
    "king",
    "joker",
    "ace",
]
KingdomId = Literal["coeur", "trefle", "carreau", "pique"]
HeroId = Literal["alec", "mia"]
Harm = Literal["combat", "trial", "snow", "travel", "penalty"]

CARD_IDS: tuple[CardId, ...] = get_args(CardId)
KINGDOM_IDS: tuple[KingdomId, ...] = get_args(KingdomId)

GearId = Annotated[str, Field(pattern=r"^\w{1,32}$")]
Amount = Annotated[int, Field(ge=0, le=20)]
GearIds = Annotated[list[GearId], Field(max_length=6)]


class Name(Outgoing):
    en: str = Field(min_length=1, max_length=48)
    fr: str = Field(min_length=1, max_length=48)


class Prose(Outgoing):
    en: str = Field(max_length=600)
    fr: str = Field(max_length=600)


class Protection(Outgoing):
    combat: Amount = 0
    trial: Amount = 0
    snow: Amount = 0
    travel: Amount = Field(0, description="Tunnels, and leaving the map.")


class Use(Outgoing):
    """What an item does when its holder uses it up, before moving."""

    heal: Amount = 0
    tunnel: bool = Field(False, description="This turn's move may go as by a tunnel.")


class Gear(Outgoing):
    """An item, which can change hands, or a bonus, which cannot."""

    name: Name
    text: Prose | None = None
    reduces: Protection = Field(Protection(), description="Hearts taken off every such loss.")
    spares: Protection = Field(Protection(), description="Hearts of such losses ignored in each chapter.")
    healing: Amount = Field(0, description="Added to every card's healing.")
    max_hearts: Amount = 0
    hearts: Amount = Field(0, description="Given once, on winning a bonus.")
    climbs: bool = Field(False, description="Goes up with no ladder.")
    use: Use | None = None


class Rewards(Outgoing):
    heal: Amount = 0
    items: GearIds = Field(default_factory=list)
    xp: Amount = 0


class Effects(Rewards):
    combat: Amount = 0
    trial: Amount = 0


class Setbacks(Outgoing):
    lose_items: GearIds = Field(default_factory=list)
    to_start: bool = Field(False, description="Sends those who came to card 0, which is not resolved.")


class Outcome(Setbacks, Effects):
    text: Prose


class Otherwise(Setbacks):
    """What follows a failed condition."""

    lose: Amount = 0
    back: bool = False
    go_on: bool = Field(False, description="The card's effects apply all the same.")


class Condition(Outgoing):
    """All of it must hold, of the heroes who are on the card."""

    needs: GearIds = Field(default_factory=list)
    needs_one_of: GearIds = Field(default_factory=list)
    needs_xp: Amount = 0
    needs_fragments: int = Field(0, ge=0, le=3)
    needs_choice: GearIds = Field(default_factory=list, description="What earlier choices `remember`.")
    needs_hero: HeroId | None = None


class Variant(Condition):
    """A text that replaces the usual one when its condition holds."""

    lacks: GearIds = Field(default_factory=list, description="None of these items is held.")
    text: Prose


class Encounter(Setbacks, Condition, Effects):
    """What a card and an option of its choice have in common."""

    spends: GearIds = Field(default_factory=list, description="Needed too, and used up.")
    helped_by: dict[GearId, Amount] = Field({}, max_length=6, description="Items that lessen the damage.")
    luck: list[Outcome] = Field([], max_length=6, description="One is drawn on each visit, and added.")


class Option(Encounter):
    """One answer to a card's choice. It is offered only if its condition holds."""

    label: Name
    text: Prose | None = Field(None, description="What comes of it. Views leave it out until it is told.")
    back: bool = Field(False, description="Sends those who came back to the card that they came from.")
    remember: GearId | None = Field(None, description="An id that a later `needs_choice` can ask for.")


class ForHero(Outgoing):
    """Effects for one hero alone, on arriving."""

    alec: Effects | None = None
    mia: Effects | None = None


class AdventureCard(Encounter):
    title: Name
    text: Prose
    emblem: str = Field("", max_length=4)
    ladder: bool = False
    tunnel: bool = False
    snow: bool = False
    otherwise: Otherwise = Otherwise()
    apart: Rewards | None = Field(None, description="Added while the other hero stands on another card.")
    for_hero: ForHero = ForHero()
    choices: list[Option] = Field([], max_length=4)
    texts: list[Variant] = Field([], max_length=4, description="Views leave it out, and change `text`.")


class Box(Outgoing):
    """A box of the XP track that gives a bonus."""

    xp: int = Field(ge=1, le=99)
    choose: Annotated[GearIds, Field(min_length=1)]
