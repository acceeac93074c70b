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


class Rewards(Outgoing):
    heal: Amount = 0
    items: GearIds = Field(default_factory=list)
    xp: Amount = 0


class Effects(Rewards):
    combat: Amount = 0
    trial: Amount = 0


class Outcome(Effects):
    text: Prose


class Otherwise(Outgoing):
    """What follows a failed condition."""

    lose: Amount = 0
    back: bool = False
    go_on: bool = Field(False, description="The card's effects apply all the same.")


class AdventureCard(Effects):
    title: Name
    text: Prose
    emblem: str = Field("", max_length=4)
    ladder: bool = False
    tunnel: bool = False
    snow: bool = False
    needs: GearIds = Field(default_factory=list)
    spends: GearIds = Field(default_factory=list, description="Needed too, and used up.")
    needs_one_of: GearIds = Field(default_factory=list)
    needs_xp: Amount = 0
    otherwise: Otherwise = Otherwise()
    helped_by: dict[GearId, Amount] = Field({}, max_length=6, description="Items that lessen the damage.")
    luck: list[Outcome] = Field([], max_length=6, description="One is drawn on each visit, and added.")
    apart: Rewards | None = Field(None, description="Added while the other hero stands on another card.")


class Box(Outgoing):
    """A box of the XP track that gives a bonus."""

    xp: int = Field(ge=1, le=99)
    choose: Annotated[GearIds, Field(min_length=1)]
