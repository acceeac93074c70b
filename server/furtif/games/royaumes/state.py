"""A match of 4 Royaumes as plain data.

Of the kingdom's 18 cards, each is on the map, in the deck, or revealed and about to be placed.
`todo` is what is left of the turn; it stops at the one open decision, `asked`.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from furtif.games.interface import Decision, Event
from furtif.games.royaumes.packs.model import Pack, Party
from furtif.protocol.adventure import AdventureCard, CardId, Harm, HeroId, KingdomId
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
    digs: bool = False
    """An item has opened a tunnel for this turn's move."""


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
    given_to: set[tuple[CardId, HeroId]] = field(default_factory=set)
    chosen: dict[CardId, int] = field(default_factory=dict)
    """The option that settled each card's choice."""
    told: dict[CardId, int | None] = field(default_factory=dict)
    """Which of its `texts` each card had at the last arrival."""
    remembered: tuple[str, ...] = ()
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
        return min(self.fragments, len(self.pack.kingdoms) - 1)

    @property
    def kingdom_id(self) -> KingdomId:
        return self.pack.kingdom_ids[self.chapter]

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

    def party(self, heroes: Sequence[Hero]) -> Party:
        items, xp = {item for hero in heroes for item in hero.items}, max(hero.xp for hero in heroes)
        return Party(items, xp, self.fragments, self.remembered, [hero.id for hero in heroes])

    def card_at(self, spot: Spot) -> CardId | None:
        return next((card for card, at in self.spots.items() if at == spot), None)

    def next(self, *tasks: Task) -> None:
        """Before all that was already to do."""
        self.todo[:0] = tasks

    def ask(self, hero: int, kind: str, legal: list[Json], then: Task) -> None:
        """A choice of one is made unasked, but for a move, which sets the pace, and a card's own choice."""
        if len(legal) == 1 and kind not in ("move", "choice"):
            self.next((*then, legal[0]))
        else:
            self.asked = Asked(hero, Decision(kind, legal), then)

    def tell(self, kind: str, **fields: object) -> None:
        self.events.append(Event({"type": kind, **fields}))

    def plain_card(self, card: CardId) -> Json:
        shown: Json = self.pack.plain[self.kingdom_id]["cards"][card]
        return shown

    def text_of(self, card: CardId) -> Json:
        plain, variant = self.plain_card(card), self.told.get(card)
        text: Json = (plain if variant is None else plain["texts"][variant])["text"]
        return text

    def plain_gear(self, gear: str) -> Json:
        shown: Json = self.pack.plain["items" if gear in self.pack.items else "bonuses"][gear]
        return shown

    def names_of(self, gear: Iterable[str]) -> list[Json]:
        return [self.plain_gear(each)["name"] for each in gear]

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
            given_to=set(self.given_to),
            chosen=dict(self.chosen),
            told=dict(self.told),
            traded=set(self.traded),
            todo=self.todo[:],
            events=[],
        )
