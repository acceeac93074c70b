"""The phases of REST, behind the interface that rooms use.

    move -> dodge -> battle -> move ...        quick: a tied battle, until its leader is known
                     battle -> over

Between two steps somebody always has a decision, unless the phase is `over`.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Self

from furtif.games.interface import Decision, Step
from furtif.games.rest import fighting, lesson, moving, piles, view
from furtif.games.rest.state import Phase, Player, Rules, State
from furtif.protocol.shuffle import Stream
from furtif.protocol.wire import Json


def _after_battle(state: State) -> None:
    living = state.living()
    if len(living) == 1:
        state.phase = "over"
        state.tell("won", seat=living[0])
    elif state.groups:
        fighting.begin_battle(state)
    else:
        moving.begin_turn(state)


_WHEN_ALL_HAVE_DECIDED: dict[Phase, Callable[[State], None]] = {
    "move": moving.after_moves,
    "dodge": moving.after_dodges,
    "quick": fighting.settle_quick_fight,
    "battle": _after_battle,
}

_SECONDS_TO_SHOW = {
    "dealt": 1.0,
    "moved": 1.4,
    "wounded": 2.1,
    **dict.fromkeys(("crossed", "dodged", "drew", "battle", "quick", "struck", "blocked"), 0.7),
}
"""As long as the browser's scene for each kind of event."""
_SEALED = Step((), sealed=True)


@dataclass(slots=True, eq=False, repr=False)
class RestMatch:
    """One match of REST."""

    state: State

    @classmethod
    def deal(cls, seats: int, rules: Rules, seed: str) -> tuple[Self, Step]:
        players = [Player() for _ in range(seats)]
        match = cls(State(rules, players, [], Stream(seed, "deck"), Stream(seed, "quick")))
        (lesson if rules.lesson else piles).deal(match.state)
        return match, match.advance()

    @property
    def decisions(self) -> Mapping[int, Decision]:
        return self.state.decisions

    @property
    def winners(self) -> list[int] | None:
        return self.state.living() if self.state.phase == "over" else None

    def apply(self, seat: int, action: Json) -> Step:
        state = self.state
        decision = state.decisions.pop(seat)
        if state.phase == "battle":
            fighting.fight(state, seat, action)
        else:
            state.sealed[seat] = action
            if decision.race:
                state.decisions.clear()
            elif state.phase == "move" and state.rules.open:
                state.tell("shown", seat=seat, card=action["card"])
        return _SEALED if state.decisions and not state.events else self.advance()

    def give_up(self) -> Step:
        raise NotImplementedError("REST is not a team game: a player leaves instead")

    def advance(self) -> Step:
        """Play on until somebody has something to decide."""
        state = self.state
        while not state.decisions and state.phase != "over":
            _WHEN_ALL_HAVE_DECIDED[state.phase](state)
        events, state.events = state.events, []
        if not events:
            return _SEALED
        told = {event.public["type"]: event.public for event in events}
        quick = told.get("quick")
        return Step(
            events,
            hold=sum(_SECONDS_TO_SHOW.get(kind, 0) for kind in told),
            drawn=quick["seat"] if quick and quick["how"] == "draw" else None,
        )

    def public_view(self) -> Json:
        return view.public_view(self.state)

    def private_view(self, seat: int | None) -> Json:
        return view.private_view(self.state, seat)

    def explain(self, seat: int) -> Json:
        state = self.state
        previews = {"previews": view.previews(state, seat)} if state.phase == "move" else {}
        return previews | lesson.advice(state, seat) if state.rules.lesson else previews

    def copy(self) -> Self:
        return type(self)(self.state.copy())
