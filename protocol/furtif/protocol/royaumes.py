"""4 Royaumes on the wire: its options, actions, view and events."""

from typing import Literal, get_args

from pydantic import Field

from furtif.protocol.adventure import (
    KINGDOM_IDS,
    AdventureCard,
    Box,
    CardId,
    Gear,
    Harm,
    HeroId,
    KingdomId,
    Name,
    Prose,
)
from furtif.protocol.limits import MAX_TIMER_SECONDS
from furtif.protocol.options import GameModels, RoomOptions
from furtif.protocol.wire import Outgoing

Difficulty = Literal["easy", "medium", "expert"]
Side = Literal["right", "down"]
Way = Literal["right", "down", "up", "tunnel", "exit"]
Reward = Literal["heal", "items", "xp"]

OWN_PACK = "bell"
BROUGHT_PACK = "brought-here"
"""The id of the pack that a room was opened with. No file's id has a hyphen."""


class RoyaumesOptions(RoomOptions):
    timer: float = Field(0, ge=0, le=MAX_TIMER_SECONDS, description="Seconds a decision; 0 for none.")
    difficulty: Difficulty = Field("medium", description="Two retries, one, or none.")
    pack: str = Field(OWN_PACK, max_length=64, description="The id of a pack that the server offers.")
    heroes: int = Field(1, ge=1, le=2, description="1 is one a seat; 2 lets one seat play both.")
    hero: HeroId = Field("alec", description="Whom seat 0 plays.")

    choices = RoomOptions.choices | {
        "difficulty": list(get_args(Difficulty)),
        "hero": list(get_args(HeroId)),
        "heroes": [1, 2],
    }


class PackOffer(Outgoing):
    id: str
    title: Name
    credit: Prose


class Explore(Outgoing):
    type: Literal["explore"] = "explore"


class Skip(Outgoing):
    """Do not explore."""

    type: Literal["skip"] = "skip"


class Place(Outgoing):
    """The other revealed card takes the other side, or goes back face up if that is taken."""

    type: Literal["place"] = "place"
    card: CardId
    side: Side


class Go(Outgoing):
    type: Literal["go"] = "go"
    way: Way
    to: CardId


class Wait(Outgoing):
    type: Literal["wait"] = "wait"


class Give(Outgoing):
    type: Literal["give"] = "give"
    item: str


class Take(Outgoing):
    type: Literal["take"] = "take"
    item: str


class Revive(Outgoing):
    type: Literal["revive"] = "revive"
    hearts: int


class Split(Outgoing):
    """Each one's share of the damage, before their protection."""

    type: Literal["split"] = "split"
    own: int
    ally: int


class Award(Outgoing):
    type: Literal["award"] = "award"
    hero: int


class ChooseBonus(Outgoing):
    type: Literal["bonus"] = "bonus"
    bonus: str


class Choose(Outgoing):
    type: Literal["choose"] = "choose"
    option: int = Field(description="An index into the card's `choices`.")


class UseItem(Outgoing):
    type: Literal["use"] = "use"
    item: str


RoyaumesAction = (
    Explore | Skip | Place | Go | Wait | Give | Take | Revive | Split | Award | ChooseBonus | Choose | UseItem
)


class Payment(Outgoing):
    """One hero's part of a price."""

    hero: int | None = Field(description="Null for what the two will be asked to split, at its cheapest.")
    least: int
    most: int
    spares: int = Field(description="Hearts of this chapter's `spares` that it uses up, at most.")


class Cost(Outgoing):
    """What a `go`, a `choose` or a `split` would take, before any healing."""

    least: int = Field(description="From both heroes if `shared`; for a `split`, from the one who decides.")
    most: int = Field(description="More than `least` when luck has a say.")
    ally: int = Field(description="For a `split`, what the other hero loses.")
    fatal: bool = Field(description="Whether a hero would fall, at worst.")
    blocked: bool = Field(description="The card's condition would fail.")
    shared: bool = Field(description="Counted with the other hero, who will be there too.")
    pays: list[Payment] = Field([], description="Only those who lose a heart or use up a protection.")
    choice: bool = Field(False, description="The card will then ask a choice, which has its own prices.")
    together: "Cost | None" = Field(None, description="If the other hero, yet to choose, ends there too.")


class Placing(Outgoing):
    """Where a `place` would put one card."""

    card: CardId
    side: Side
    x: int
    y: int
    cost: Cost = Field(description="Of stepping onto it, as things stand.")


class RoyaumesPromptFields(Outgoing):
    hero: int | None = Field(None, description="4 Royaumes: whose decision this is.")
    costs: list[Cost | None] = Field([], description="4 Royaumes: one for each legal action.")
    layouts: list[list[Placing]] = Field([], description="4 Royaumes: one for each legal `place`.")


class HeroView(Outgoing):
    id: HeroId
    name: Name
    seat: int
    at: CardId
    came_from: CardId = Field(description="Where a failed condition would send the hero back to.")
    hearts: int
    max_hearts: int
    xp: int
    items: list[str]
    bonuses: list[str]
    spared: dict[Harm, int] = Field(description="What is left of this chapter's `spares`.")
    plan: Go | Wait | None = Field(description="The move chosen this turn, until both heroes make theirs.")


class Tile(Outgoing):
    """A card that has been seen. It is on the map unless its `x` is null."""

    id: CardId
    x: int | None
    y: int | None
    card: AdventureCard
    visited: bool
    needed: bool = Field(description="It is the ace, or still holds something that the ace depends on.")
    passed: bool = Field(description="Its condition was met, and stays so.")
    given: list[Reward] = Field(description="What it will not give again.")
    given_to: list[HeroId] = Field([], description="The heroes who have had their own reward from it.")
    chosen: int | None = Field(
        None, description="The option that settled its choice, which is asked no more."
    )


class KingdomView(Outgoing):
    id: KingdomId
    name: Name
    text: Prose


class Story(Outgoing):
    title: Name
    credit: Prose
    text: Prose


class RoyaumesView(Outgoing):
    game: Literal["royaumes"]
    seat: int | None
    story: Story
    kingdom: KingdomView
    turn: int
    first: int = Field(description="The hero who is first this turn.")
    active: int | None = Field(description="The hero who must decide.")
    resolving: CardId | None = Field(
        description="The card that a `split`, an `award` or a `choice` is about."
    )
    heroes: list[HeroView]
    tiles: list[Tile]
    deck: int
    top: CardId | None = Field(description="The card that lies face up on the deck.")
    revealed: list[CardId] = Field(description="The cards that are being placed.")
    fragments: int
    retries: int
    turns_left: int | None = Field(description="Before a stalled chapter is lost; null until the warning.")
    boxes: list[Box]
    gear: dict[str, Gear] = Field(description="Every item and bonus that the view names.")
    choosing: bool = Field(False, description="The card that is `resolving` asks its choice.")
    kingdoms: list[KingdomId] = Field(list(KINGDOM_IDS), description="The pack's, each with one fragment.")
    remembered: list[str] = Field([], description="What the heroes' choices have had to `remember`.")
    labels: dict[str, Name] = Field({}, description="For each id in a `needs_choice`, its option's label.")


class ChapterBegan(Outgoing):
    type: Literal["chapter"]
    kingdom: KingdomView
    retry: bool


class Laid(Outgoing):
    type: Literal["laid"]
    hero: int
    card: CardId
    title: Name
    side: Side | None = Field(description="Null for a card that goes back face up.")


class Went(Outgoing):
    type: Literal["went"]
    hero: int
    way: Way | Literal["wait", "back"]
    card: CardId
    title: Name
    to_start: bool = Field(False, description="With `back`: sent to card 0.")


class Harmed(Outgoing):
    type: Literal["harmed"]
    hero: int
    harm: Harm
    lost: int
    spared: int
    fell: bool


class Tested(Outgoing):
    """A card's condition was tried."""

    type: Literal["tested"]
    card: CardId
    title: Name
    passed: bool
    items: list[Name] = Field(description="Those spent if it passed, or those lacking if it failed.")


class Helped(Outgoing):
    type: Literal["helped"]
    items: list[Name]
    hearts: int
    card: CardId | None = None


class Lucked(Outgoing):
    type: Literal["luck"]
    text: Prose
    card: CardId | None = None


class Chose(Outgoing):
    type: Literal["chose"]
    hero: int
    card: CardId
    option: int
    label: Name
    text: Prose | None


class Used(Outgoing):
    type: Literal["used"]
    hero: int
    name: Name
    heal: int
    tunnel: bool


class Parted(Outgoing):
    """A hero lost items to a card, or paid an option with them."""

    type: Literal["parted"]
    hero: int
    items: list[Name]
    spent: bool


class Gained(Outgoing):
    type: Literal["gained"]
    hero: int
    heal: int
    xp: int
    items: list[Name]


class BonusWon(Outgoing):
    type: Literal["bonus"]
    hero: int
    name: Name


class Traded(Outgoing):
    type: Literal["traded"]
    hero: int = Field(description="Who has the item now.")
    name: Name


class Revived(Outgoing):
    type: Literal["revived"]
    hero: int
    hearts: int


class FragmentWon(Outgoing):
    type: Literal["fragment"]
    fragments: int
    title: Name
    text: Prose = Field(description="The ace's, since the map is cleared.")


class ChapterLost(Outgoing):
    type: Literal["lost"]
    why: Literal["fallen", "stranded", "stalled", "gave_up"]


class AdventureEnded(Outgoing):
    type: Literal["ended"]
    won: bool
    text: Prose | None
    title: Name | None = Field(None, description="Of this ending.")
    ending: int = Field(1, description="Which of the pack's endings this is, from 1.")
    endings: int = Field(1, description="How many the pack has.")


RoyaumesEvent = (
    ChapterBegan
    | Laid
    | Went
    | Harmed
    | Tested
    | Helped
    | Lucked
    | Chose
    | Used
    | Parted
    | Gained
    | BonusWon
    | Traded
    | Revived
    | FragmentWon
    | ChapterLost
    | AdventureEnded
)
MODELS = GameModels(RoyaumesOptions, RoyaumesAction, RoyaumesEvent, RoyaumesView, RoyaumesPromptFields)
