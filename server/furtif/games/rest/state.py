"""A match of REST as plain data.

Every card is in exactly one of: the deck, a hand, a pyre, the current battle's cards.
A living player's position card is in their pyre.
"""

from dataclasses import dataclass, field
from functools import cache
from typing import Literal, NamedTuple, Self

from furtif.games.interface import Decision, Event
from furtif.games.rest.cards import SQUARE, Card
from furtif.protocol import rest
from furtif.protocol.shuffle import Stream
from furtif.protocol.wire import Json

HAND_SIZE = rest.HAND_SIZE
FATAL_WOUNDS = 2

Phase = Literal["move", "dodge", "quick", "battle", "over"]


class Rules(NamedTuple):
    showdown: int = 8
    open: bool = False
    brawl: bool = True
    race: bool = False
    lesson: bool = False


class Path(NamedTuple):
    """One player's revealed move."""

    card: Card | None
    start: int
    end: int
    momentum: int
    stealthy: bool


class Group(NamedTuple):
    """Those who will fight one battle, each list in turn order."""

    crossers: list[int]
    bystanders: list[int]
    leaders: list[int]


class Battle(NamedTuple):
    group: Group
    order: tuple[int, ...] = ()
    to_beat: tuple[Card, ...] = ()
    cards: tuple[Card, ...] = ()


@dataclass(slots=True)
class Player:
    hand: list[Card] = field(default_factory=list)
    pyre: list[Card] = field(default_factory=list)
    position: Card | None = None
    wounds: int = 0
    dodged: tuple[int, ...] = ()
    peeks: tuple[tuple[int, Card], ...] = ()

    @property
    def square(self) -> int | None:
        return SQUARE[self.position] if self.position else None

    def copy(self) -> Self:
        return type(self)(self.hand[:], self.pyre[:], self.position, self.wounds, self.dodged, self.peeks)


@dataclass(slots=True)
class State:
    rules: Rules
    players: list[Player]
    deck: list[Card]
    """The top card comes first."""
    shuffles: Stream
    draws: Stream
    """Quick fights have their own stream, so that how one is settled changes no card."""
    turn: int = 0
    quiet_turns: int = 0
    phase: Phase = "battle"
    decisions: dict[int, Decision] = field(default_factory=dict)
    sealed: dict[int, Json] = field(default_factory=dict)
    """Choices that wait for the others'."""
    paths: dict[int, Path] = field(default_factory=dict)
    crossings: list[tuple[int, int]] = field(default_factory=list)
    groups: list[Group] = field(default_factory=list)
    """This turn's battles that are still to begin."""
    battle: Battle | None = None
    events: list[Event] = field(default_factory=list)
    """Gathered during one step, and handed over at its end."""
    is_silent: bool = False
    """An imagined match has nobody to tell, and runs faster with no events."""

    def living(self) -> list[int]:
        """Rule 3: the seats still in, in this turn's order."""
        players, count = self.players, len(self.players)
        return [seat for seat in _seats_from(self.turn % count, count) if players[seat].position]

    @property
    def showdown_in(self) -> int | None:
        """Rule 20."""
        return self.rules.showdown - self.quiet_turns if self.rules.showdown else None

    def tell(self, kind: str, **fields: object) -> None:
        if not self.is_silent:
            self.events.append(Event({"type": kind, **fields}))

    def copy(self) -> Self:
        return type(self)(
            rules=self.rules,
            players=[each.copy() for each in self.players],
            deck=self.deck[:],
            shuffles=self.shuffles.copy(),
            draws=self.draws.copy(),
            turn=self.turn,
            quiet_turns=self.quiet_turns,
            phase=self.phase,
            decisions=dict(self.decisions),
            sealed=dict(self.sealed),
            paths=dict(self.paths),
            crossings=self.crossings[:],
            groups=self.groups[:],
            battle=self.battle,
            is_silent=self.is_silent,
        )


@cache
def _seats_from(first: int, count: int) -> tuple[int, ...]:
    return (*range(first, count), *range(first))
