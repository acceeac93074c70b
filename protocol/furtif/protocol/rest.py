"""REST on the wire: its options, actions, view and events."""

from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator, model_validator
from pydantic_core import PydanticCustomError

from furtif.protocol.options import GameModels, RoomOptions
from furtif.protocol.wire import Outgoing

Card = Annotated[str, Field(pattern="^[A2-9TJQK][SHDC]$", description="Rank, then suit.")]

RANKS, SUITS = "A23456789TJQK", "SHDC"
DECK: tuple[str, ...] = tuple(rank + suit for rank in RANKS for suit in SUITS)
"""In its order before the first shuffle."""
HAND_SIZE = 5


class RestOptions(RoomOptions):
    showdown: int = Field(8, ge=0, le=99, description="Quiet turns before a showdown; 0 for none.")
    open: bool = Field(False, description="Moves are played face up, one by one.")
    brawl: bool = Field(True, description="Neighbours are pulled into battles.")
    quick: Literal["race", "draw"] = Field("race", description="How a quick fight's leader is found.")
    lesson: bool = Field(False, description="For two seats: the guided game, whose deal is always the same.")
    rated: bool = Field(False, description="Counts for the ladder: the standard rules, a timer, and no race.")

    choices = RoomOptions.choices | {
        "rated": [False, True],
        "showdown": [0, 4, 8, 12],
        "open": [False, True],
        "brawl": [False, True],
        "quick": ["race", "draw"],
    }

    @model_validator(mode="before")
    @classmethod
    def _rated_games_draw(cls, given: object) -> object:
        return given | {"quick": "draw"} if isinstance(given, dict) and given.get("rated") is True else given

    @field_validator("rated")
    @classmethod
    def _rated_games_are_standard(cls, rated: bool, info: ValidationInfo) -> bool:
        rules = ("showdown", "open", "brawl", "lesson")
        standard = all(info.data.get(name) == cls.model_fields[name].default for name in rules)
        if rated and not (standard and 10 <= info.data.get("timer", 0) <= 120):
            raise PydanticCustomError("rated", "needs the default rules, and a timer of 10 to 120 seconds")
        return rated


class Move(Outgoing):
    type: Literal["move"] = "move"
    card: Card


class Dodge(Outgoing):
    type: Literal["dodge"] = "dodge"
    seats: list[int]


class Strike(Outgoing):
    type: Literal["strike"] = "strike"
    cards: list[Card]


class Block(Outgoing):
    type: Literal["block"] = "block"
    card: Card


class Yield(Outgoing):
    type: Literal["yield"] = "yield"


RestAction = Move | Dodge | Strike | Block | Yield


class Preview(Outgoing):
    """What a move would do, whatever the others play."""

    card: Card
    square: int
    momentum: int
    ki: int = Field(description="Cards drawn if you cross nobody.")
    stealthy: bool


class RestPromptFields(Outgoing):
    previews: list[Preview] = Field([], description="REST: for a `move`, one for each legal action.")


class Path(Outgoing):
    """A revealed move."""

    card: Card | None = Field(description="Null for a player who had no card.")
    start: int
    end: int
    momentum: int
    stealthy: bool


class RestPlayer(Outgoing):
    position: Card | None = Field(description="Null for a player who is out.")
    square: int | None
    wounds: int
    cards: int
    committed: bool = Field(description="Has made a choice that is still to be resolved.")
    shown: Card | None = Field(description="In open mode, the card played this turn.")
    pyre: list[Card]
    path: Path | None = Field(description="The last revealed move, until a wound moves the player.")
    dodged: list[int] = Field(description="Whom this player dodged after the last reveal.")


class Battle(Outgoing):
    crossers: list[int]
    bystanders: list[int]
    leaders: list[int] = Field(description="The crossers with the most momentum.")
    order: list[int] = Field(description="Who plays after whom. Empty until the leader is known.")
    to_beat: list[Card] = Field(description="Empty when a lead is due.")
    cards: list[Card] = Field(description="Every card played in this battle.")


class Peek(Outgoing):
    seat: int
    card: Card


class RestView(Outgoing):
    game: Literal["rest"]
    turn: int
    phase: Literal["move", "dodge", "quick", "battle", "over"]
    deck: int
    showdown_in: int | None = Field(description="Turns before the showdown: 0 is this one. Null if off.")
    players: list[RestPlayer]
    battle: Battle | None
    seat: int | None
    hand: list[Card]
    chosen: list[Card] = Field(description="Your committed move or secret lead.")
    peeked: list[Card] = Field(description="Cards seen through stealth, until the next reveal.")
    peeks: list[Peek] = Field(description="The same cards, with who drew each.")


class RestRules(Outgoing):
    """The options that change how a match is played."""

    showdown: int
    open: bool
    brawl: bool
    race: bool = Field(description="Quick fights are raced, not drawn.")
    lesson: bool


class Dealt(Outgoing):
    type: Literal["dealt"]
    rules: RestRules | None = Field(None, description="Null from a server that is too old to tell them.")


class Placed(Outgoing):
    """A player flipped cards until one gave them a position."""

    type: Literal["placed"]
    seat: int
    flipped: list[Card]
    card: Card
    square: int


class TurnBegan(Outgoing):
    type: Literal["turn"]
    turn: int
    showdown: bool


class Shown(Outgoing):
    """Open mode: a move was played face up."""

    type: Literal["shown"]
    seat: int
    card: Card


class Moved(Path):
    """One for each living player, at the reveal."""

    type: Literal["moved"]
    seat: int


class Crossed(Outgoing):
    """Two players cross, unless a dodge follows. `seat` has at least the momentum of `other`."""

    type: Literal["crossed"]
    seat: int
    other: int
    how: Literal["passed", "met", "showdown"]


class Dodged(Outgoing):
    type: Literal["dodged"]
    seat: int
    seats: list[int]


class Drew(Outgoing):
    type: Literal["drew"]
    seat: int
    why: Literal["ki", "refill"]
    count: int
    due: int = Field(description="More than `count` when the cards ran out.")
    cards: list[Card] = Field(description="Empty, but for the drawer and whoever dodged them.")


class Reshuffled(Outgoing):
    type: Literal["reshuffled"]
    count: int


class BattleBegan(Outgoing):
    type: Literal["battle"]
    crossers: list[int] = Field(description="Fastest first.")
    momentum: list[int] = Field(description="Of each crosser.")
    bystanders: list[int]
    leaders: list[int]


class QuickWon(Outgoing):
    """Who leads a tied battle. `cards` means that at most one of the tied had a card."""

    type: Literal["quick"]
    seat: int
    how: Literal["race", "draw", "cards"]


class Struck(Outgoing):
    type: Literal["struck"]
    seat: int
    cards: list[Card]
    lead: bool


class Blocked(Outgoing):
    type: Literal["blocked"]
    seat: int
    card: Card


class Wounded(Outgoing):
    type: Literal["wounded"]
    seat: int
    wounds: int
    out: bool
    to_beat: list[Card] = Field(description="What went unanswered. Empty for a player who could not lead.")


class Won(Outgoing):
    type: Literal["won"]
    seat: int


RestEvent = (
    Dealt
    | Placed
    | TurnBegan
    | Shown
    | Moved
    | Crossed
    | Dodged
    | Drew
    | Reshuffled
    | BattleBegan
    | QuickWon
    | Struck
    | Blocked
    | Wounded
    | Won
)
MODELS = GameModels(RestOptions, RestAction, RestEvent, RestView, RestPromptFields)
