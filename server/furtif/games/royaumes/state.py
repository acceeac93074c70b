"""A match of 4 Royaumes as plain data.

Of the kingdom's 18 cards, each is on the map, in the deck, or revealed and about to be placed.
`todo` is what is left of the turn; it stops at the one open decision, `asked`.
"""

from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from furtif.games.interface import Decision, Event
from furtif.games.royaumes.packs.model import Pack
from furtif.protocol.adventure import KINGDOM_IDS, AdventureCard, CardId, Harm, HeroId
from furtif.protocol.royaumes import Reward
from furtif.protocol.shuffle import Stream
from furtif.protocol.wire import Json

Spot = tuple[int, int]
Task = tuple[Any, ...]
"""A function of the rules, and its arguments after the state."""


@dataclass(slots=True)
class Hero:
    id: HeroId
    seat: int
    hearts: int
    items: tuple[str, ...]
    bonuses: tuple[str, ...]
    xp: int = 0
    at: CardId = "0"
    came_from: CardId = "0"
    plan: Json | None = None
    spared: dict[Harm, int] = field(default_factory=dict)
    """How much of its `spares` the hero has used in this chapter."""


class Asked(NamedTuple):
    hero: int
    decision: Decision
    then: Task
    """Is given the answer as one more argument."""


@dataclass(slots=True)
class State:
    pack: Pack = field(repr=False)
    heroes: list[Hero]
    retries: int
    shuffles: Stream
    luck: Stream
    fragments: int = 0
    turn: int = 0
    idle_turns: int = 0
    spots: dict[CardId, Spot] = field(default_factory=dict)
    deck: list[CardId] = field(default_factory=list)
    """The top card comes first."""
    face_up: bool = False
    revealed: tuple[CardId, ...] = ()
    visited: set[CardId] = field(default_factory=set)
    passed: set[CardId] = field(default_factory=set)
    given: set[tuple[CardId, Reward]] = field(default_factory=set)
    traded: set[str] = field(default_factory=set)
    """The items that changed hands this turn."""
    explorer: int | None = None
    """The hero who may still explore, and is offered it among their moves."""
    ace_due: bool = False
    """Somebody has come to the ace since it was last resolved."""
    resolving: CardId | None = None
    todo: list[Task] = field(default_factory=list)
    asked: Asked | None = None
    won: bool | None = None
    events: list[Event] = field(default_factory=list)

    @property
    def chapter(self) -> int:
        return min(self.fragments, len(KINGDOM_IDS) - 1)

    @property
    def cards(self) -> dict[CardId, AdventureCard]:
        return self.pack.kingdoms[self.chapter].cards

    @property
    def first(self) -> int:
        """Rule 10."""
        return (self.turn - 1) % len(self.heroes)

    def standing(self) -> list[int]:
        """The heroes who have a heart, this turn's first before the other."""
        order = ((self.first + offset) % len(self.heroes) for offset in range(len(self.heroes)))
        return [hero for hero in order if self.heroes[hero].hearts]

    def ally_of(self, hero: int) -> Hero | None:
        return self.heroes[1 - hero] if len(self.heroes) == 2 else None

    def card_at(self, spot: Spot) -> CardId | None:
        return next((card for card, at in self.spots.items() if at == spot), None)

    def next(self, *tasks: Task) -> None:
        """Before all that was already to do."""
        self.todo[:0] = tasks

    def ask(self, hero: int, kind: str, legal: list[Json], then: Task) -> None:
        """A choice of one is made unasked, but for a move, which gives the game its pace."""
        if len(legal) == 1 and kind != "move":
            self.next((*then, legal[0]))
        else:
            self.asked = Asked(hero, Decision(kind, legal), then)

    def tell(self, kind: str, **fields: object) -> None:
        self.events.append(Event({"type": kind, **fields}))

    def plain_card(self, card: CardId) -> Json:
        shown: Json = self.pack.plain[KINGDOM_IDS[self.chapter]]["cards"][card]
        return shown

    def plain_gear(self, gear: str) -> Json:
        shown: Json = self.pack.plain["items" if gear in self.pack.items else "bonuses"][gear]
        return shown

    def copy(self) -> Self:
        return replace(
            self,
            heroes=[replace(hero, spared=dict(hero.spared)) for hero in self.heroes],
            shuffles=self.shuffles.copy(),
            luck=self.luck.copy(),
            spots=dict(self.spots),
            deck=self.deck[:],
            visited=set(self.visited),
            passed=set(self.passed),
            given=set(self.given),
            traded=set(self.traded),
            todo=self.todo[:],
            events=[],
        )
