"""The turns of 4 Royaumes, behind the interface that rooms use.

    explore (each who may) -> choose moves (each) -> make them -> resolve each card -> is the chapter lost?

Each part puts what follows from it at the head of `todo`, and any part may stop to ask one hero.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Self

from furtif.games.interface import Decision, Event, Step
from furtif.games.royaumes import chapters, exploring, forecast, moving, rewards, view
from furtif.games.royaumes.packs.model import Pack
from furtif.games.royaumes.state import Hero, State
from furtif.protocol.adventure import HeroId
from furtif.protocol.royaumes import RoyaumesOptions
from furtif.protocol.shuffle import Stream
from furtif.protocol.wire import Json

_BEAT_SECONDS = 0.5
_BEATS = {
    "went",
    "harmed",
    "tested",
    "luck",
    "chose",
    "parted",
    "gained",
    "used",
    "revived",
    "fragment",
    "lost",
}


def _seconds_to_show(events: Sequence[Event]) -> float:
    """At least as long as the browser's scene, in which a run of events of one kind is one beat."""
    return _BEAT_SECONDS * sum(kind in _BEATS for kind, _ in groupby(each.public["type"] for each in events))


def _begin_turn(state: State) -> None:
    """Rule 10. A hero who explores last and moves first is asked both at once."""
    if why := chapters.why_lost(state):
        chapters.lose(state, why)
        return
    state.turn += 1
    state.idle_turns += 1
    state.resolving = None
    state.traded.clear()
    standing = state.standing()
    apart = len({state.heroes[who].at for who in standing}) > 1
    explorers = [who for who in (standing if apart else standing[:1]) if exploring.can_explore(state, who)]
    state.explorer = explorers.pop() if explorers == standing[:1] else None
    state.next(*((exploring.offer, who) for who in explorers), (moving.ask_for_moves,), (moving.make_moves,))


@dataclass(slots=True, eq=False, repr=False)
class RoyaumesMatch:
    """One adventure of 4 Royaumes."""

    state: State

    @classmethod
    def deal(cls, seats: int, options: RoyaumesOptions, pack: Pack, seed: str) -> tuple[Self, Step]:
        """Rule 1."""
        ids: list[HeroId] = ["alec", "mia"] if options.hero == "alec" else ["mia", "alec"]
        del ids[max(seats, options.heroes) :]
        hearts, items = (
            (pack.solo if len(ids) == 1 else pack.duo).start,
            tuple(dict.fromkeys(pack.start_items)),
        )
        bonuses = {id: (hero.bonus,) if hero.bonus else () for id, hero in pack.heroes.items()}
        heroes = [Hero(id, n % seats, hearts, items, bonuses[id]) for n, id in enumerate(ids)]
        retries = chapters.RETRIES[options.difficulty]
        match = cls(State(pack, heroes, retries, Stream(seed, "deck"), Stream(seed, "luck")))
        chapters.begin(match.state)
        return match, match.advance()

    @property
    def decisions(self) -> Mapping[int, Decision]:
        asked = self.state.asked
        return {self.state.heroes[asked.hero].seat: asked.decision} if asked else {}

    @property
    def winners(self) -> list[int] | None:
        if self.state.won is None:
            return None
        return sorted({hero.seat for hero in self.state.heroes if self.state.won})

    def apply(self, seat: int, action: Json) -> Step:
        assert self.state.asked
        self.state.next((*self.state.asked.then, action))
        self.state.asked = None
        return self.advance()

    def give_up(self) -> Step:
        """Rule 9."""
        state = self.state
        # XP is kept, so the bonuses that it has earned are still chosen.
        owed = rewards.owed([*([state.asked.then] if state.asked else []), *state.todo])
        state.asked = None
        chapters.lose(state, "gave_up")
        state.next(*owed)
        return self.advance()

    def advance(self) -> Step:
        state = self.state
        while state.asked is None and state.won is None:
            task, *arguments = state.todo.pop(0) if state.todo else (_begin_turn,)
            task(state, *arguments)
        events, state.events = state.events, []
        return Step(events, hold=_seconds_to_show(events))

    def public_view(self) -> Json:
        return view.public_view(self.state)

    def private_view(self, seat: int | None) -> Json:
        return {"seat": seat}

    def explain(self, seat: int) -> Json:
        return forecast.explain(self.state)

    def copy(self) -> Self:
        return type(self)(self.state.copy())
