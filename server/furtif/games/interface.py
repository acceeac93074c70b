"""The interface between rooms and games.

A match is a pure state machine: the same seed and the same inputs give the same match, for ever.
Actions, views and events are in their wire form. Nothing may be changed once handed out: parts are shared.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from random import Random
from typing import Literal, NamedTuple, Protocol, Self

import ormsgpack

from furtif.protocol.options import RoomOptions
from furtif.protocol.wire import Json, Level

Policy = Literal["quick", "easy", "normal"]
"""Who plays an imagined match out."""


@dataclass(slots=True, eq=False)
class Decision:
    """What one seat must decide. It stays the same object for as long as it is open."""

    kind: str
    legal: Sequence[Json]
    """Lists inside an action are sorted, since their order means nothing."""
    race: bool = False
    """Only the earliest answer among the racing seats is applied."""

    def find(self, action: Json | None) -> Json | None:
        """The legal action that is exactly this one, if there is one."""
        for each in self.legal:
            if each == action and encode_action(each) == encode_action(action):
                return each
        return None


@dataclass(slots=True)
class Event:
    """Something that happened in a match, with the part that only some seats may see."""

    public: Json
    secret: Json | None = None
    """Fields laid over `public` for the `witnesses` alone."""
    witnesses: tuple[int, ...] = ()

    def seen_by(self, seat: int | None) -> Json:
        return self.public | self.secret if self.secret and seat in self.witnesses else self.public


@dataclass(slots=True)
class Step:
    """The outcome of one input."""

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
    """One play of a game, from its deal to its result."""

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


class BroughtPack(NamedTuple):
    """A player's own pack, ready for a room."""

    material: str
    options: Json
    """Those that choose it, rather than one that the server offers."""
    offer: Json
    """What the room says of it, as a `PackOffer`."""


class PackEditor(ABC):
    """What a game does for those who write its packs. It may be slow, so a server runs it in a worker.

    A `Json` result is the fields of the reply. Each method may raise `Refusal`.
    """

    @abstractmethod
    def check(self, draft: str) -> Json: ...

    @abstractmethod
    def read(self, data: bytes) -> Json: ...

    @abstractmethod
    def write(self, draft: str) -> Json: ...

    @abstractmethod
    def sample(self) -> Json: ...

    @abstractmethod
    def bring(self, draft: str) -> BroughtPack: ...


class Game(ABC):
    """One game on the server: its settings, its deal and its house bots. It is pickled for bot processes."""

    name: str
    seats: range
    """How many can play."""
    options: type[RoomOptions]
    rules_version = 1
    """Raised when a ruling changes. `deal` must go on playing every earlier version."""
    stands_in = False
    """Whether a house bot takes an absent player's place without being asked."""
    can_give_up = False
    is_kept = False
    """Whether an unfinished match is kept for a player who leaves it, until they delete it."""
    levels: Sequence[Level] = ("normal",)
    """The house bots that a host can choose from."""
    slow_levels: Collection[Level] = ()
    """Those that `think` in another process. Stand-ins and time-outs play as `normal`."""
    think_within = 0.2
    """Seconds that a room waits for `think`, its turn included, before it plays `choose_quickly`."""
    thinks_from_events = True
    """Whether `think` reads its observation's `events`, which a server otherwise leaves empty."""
    editor: PackEditor | None = None

    def offer(self) -> Json:
        """What a host can choose from on this server, as an `Offer`."""
        return {"levels": list(self.levels), "packs": [], "choices": self.options.choices}

    def material(self, options: RoomOptions) -> str:
        """What a match is played with besides the rules, such as its pack; or empty.

        It is stored with the match, which therefore outlives an edit. Raises `Refusal` if there is none such.
        """
        return ""

    def material_in(self, file: bytes) -> str:
        """The material that an author's file holds. Raises `ValueError` if it is not fit to play with."""
        raise ValueError(f"{self.name} has no packs")

    def can_play(self, material: str) -> bool:
        """Whether material from elsewhere, such as a replay file, is fit to `deal` with."""
        return not material

    def is_out(self, match: Match, seat: int) -> bool:
        """Whether the rules have put a seat out of a match that goes on. It can then no longer forfeit."""
        return False

    def is_scored(self, options: RoomOptions, seats: int) -> bool:
        """Whether such a match counts in its room's score."""
        return True

    def can_take_back(self, match: Match, seat: int) -> bool:
        """Whether the rules let a seat undo its last action, whose step was `sealed`."""
        return False

    def take_back(self, match: Match, seat: int) -> None:
        """Leave the match as if the seat had not acted. Called only if it `can_take_back`.

        The seat gets a new `Decision`, and the others keep theirs. A replay leaves the action out.
        """
        raise NotImplementedError(f"nothing is taken back in {self.name}")

    @abstractmethod
    def deal(
        self, seats: int, options: RoomOptions, seed: str, rules_version: int, material: str = ""
    ) -> tuple[Match, Step]: ...

    @abstractmethod
    def choose(self, level: Level, view: Json, prompt: Json, rng: Random, material: str = "") -> Json:
        """A house bot's action. It is given only what a client in its seat would receive."""

    def choose_quickly(self, level: Level, view: Json, prompt: Json, rng: Random, material: str = "") -> Json:
        """All that a server runs on its event loop. It takes a few milliseconds at most, on any material."""
        return self.choose(level, view, prompt, rng, material)

    def think(
        self, level: Level, observation: Observation, rng: Random, out_of_time: Callable[[], bool]
    ) -> Json:
        """A house bot's action at its full strength. The same `observation` and `rng` give the same one."""
        return self.choose(level, observation.view, observation.prompt, rng, observation.material)

    def imagine(self, observation: Observation, rng: Random) -> Match:
        """A match that gives the seat this view and prompt and fits its events, with all else drawn by lot.

        It reads no `options`, and `material` may be empty: a seat on a server is not sent that.
        The match's steps need not hold events. Raises `ValueError` if no match fits.
        """
        raise NotImplementedError(f"{self.name} has no forward model")

    def seats_in(self, view: Json) -> int:
        """How many seats the match of a view has. Only a game that can `imagine` is asked."""
        raise NotImplementedError(f"{self.name} has no forward model")

    def player_of(self, match: Match, policy: Policy, rng: Random) -> Callable[[int], Json]:
        """House bots for an imagined match: from a seat to its action, using only what that seat may know."""
        level = "normal" if policy == "quick" else policy
        return lambda seat: self.choose(level, view_of(match, seat), prompt_of(match, seat), rng)

    def intent(self, match: Match, seat: int, action: Json, material: str = "") -> Json | None:
        """What a house bot means by the action that it is about to play: the `what` and `at` of an `Intent`.

        Everybody is told, so a game with secrets has none. It runs on the server's event loop.
        """
        return None

    def keeps_intent(self, intent: Json, step: Step) -> bool:
        """Whether an `Intent` still makes sense after a step."""
        return True


def encode_action(action: Json) -> bytes:
    """For comparing actions exactly: Python's `==` takes true for 1, and 1.0 too."""
    return ormsgpack.packb(action, option=ormsgpack.OPT_SORT_KEYS)


def view_of(match: Match, seat: int | None) -> Json:
    return match.public_view() | match.private_view(seat)


def prompt_of(match: Match, seat: int) -> Json:
    """A seat's prompt, without its id and its clock."""
    decision = match.decisions[seat]
    return {"kind": decision.kind, "legal": decision.legal, "race": decision.race, **match.explain(seat)}
