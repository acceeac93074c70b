"""All that a room knows of a game.

A match is a pure state machine: the same seed and the same inputs give the same match, for ever.
Actions, views and events are in their wire form. Nothing may be changed once handed out: parts are shared.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import NamedTuple, Protocol, Self

from furtif.protocol.options import RoomOptions
from furtif.protocol.wire import Json, Level


@dataclass(slots=True, eq=False)
class Decision:
    """What one seat must decide. It stays the same object for as long as it is open."""

    kind: str
    legal: Sequence[Json]
    """Lists inside an action are sorted, since their order means nothing."""
    race: bool = False
    """Only the earliest answer among the racing seats is applied."""


@dataclass(slots=True)
class Event:
    public: Json
    secret: Json | None = None
    """Fields laid over `public` for the `witnesses` alone."""
    witnesses: tuple[int, ...] = ()

    def seen_by(self, seat: int | None) -> Json:
        return self.public | self.secret if self.secret and seat in self.witnesses else self.public


@dataclass(slots=True)
class Step:
    """What came of one input."""

    events: Sequence[Event]
    sealed: bool = False
    """The others learn only that the seat has committed."""
    hold: float = 0
    """Seconds that a live table takes to show this, during which no new clock runs."""
    drawn: int | None = None
    """The seat that a seeded draw picked, for the journal."""


class Observation(NamedTuple):
    """All that one seat knows when it must decide."""

    view: Json
    prompt: Json
    events: Sequence[Json]
    """Since the deal, as the seat saw them."""
    options: Json
    material: str = ""


class Match(Protocol):
    @property
    def decisions(self) -> Mapping[int, Decision]:
        """By seat. Empty only once there is a result."""

    @property
    def winners(self) -> list[int] | None:
        """None until the end."""

    def apply(self, seat: int, action: Json) -> Step:
        """Play one of the seat's legal actions. The caller has checked that it is one."""

    def give_up(self) -> Step:
        """All the people at the table have agreed to. Called only if the game `can_give_up`."""

    def public_view(self) -> Json:
        """What everyone may know."""

    def private_view(self, seat: int | None) -> Json:
        """The fields that complete the public view for a seat, or for a spectator."""

    def explain(self, seat: int) -> Json:
        """More fields for the seat's open prompt, so that clients need no rules."""

    def copy(self) -> Self:
        """An independent match in the same state."""


class Game(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def rules_version(self) -> int:
        """Raised when a ruling changes. `deal` must go on playing every earlier version."""

    @property
    def seats(self) -> range:
        """How many can play."""

    @property
    def options(self) -> type[RoomOptions]: ...

    @property
    def stands_in(self) -> bool:
        """Whether a house bot takes an absent player's place without being asked."""

    @property
    def can_give_up(self) -> bool: ...

    @property
    def slow_levels(self) -> Collection[Level]:
        """Those whose `think` takes too long for a server's event loop."""

    def offer(self) -> Json:
        """What a host can choose from on this server: the `levels` of bots, and any `packs`."""

    def material(self, options: RoomOptions) -> str:
        """What a match is played with besides the rules, such as its pack; or empty.

        It is stored with the match, which therefore outlives an edit. Raises `Refusal` if there is none such.
        """

    def can_play(self, material: str) -> bool:
        """Whether material from elsewhere, such as a replay file, is fit to `deal` with."""

    def deal(
        self, seats: int, options: RoomOptions, seed: str, rules_version: int, material: str = ""
    ) -> tuple[Match, Step]: ...

    def choose(self, level: Level, view: Json, prompt: Json, rng: Random, material: str = "") -> Json:
        """An action at once. It is given what a client in its seat is, and so can know nothing more."""

    def think(
        self, level: Level, observation: Observation, rng: Random, out_of_time: Callable[[], bool]
    ) -> Json:
        """A house bot's action at its full strength. The same `sight` and `rng` give the same one."""


def view_of(match: Match, seat: int | None) -> Json:
    return match.public_view() | match.private_view(seat)


def prompt_of(match: Match, seat: int) -> Json:
    """A seat's prompt, but for its id and its clock."""
    decision = match.decisions[seat]
    return {"kind": decision.kind, "legal": decision.legal, "race": decision.race, **match.explain(seat)}
