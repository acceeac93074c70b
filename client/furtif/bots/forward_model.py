"""The forward model: games imagined from what a seat has seen, and played on by the real rules."""

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache
from os import PathLike
from pathlib import Path
from random import Random
from types import ModuleType
from typing import Any, get_args

from pydantic import BaseModel

from furtif.games import GAMES
from furtif.games.interface import Decision, Game, Match, Observation, Policy, prompt_of, view_of
from furtif.games.interruptions import Interrupted, uninterrupted
from furtif.protocol.games import Action
from furtif.protocol.messages import Prompt, parse_field
from furtif.protocol.wire import Json

LONGEST_PLAY_OUT = 5000
"""In decisions. With no showdown, REST need never end."""
_POLICIES = get_args(Policy)
_NO_CLOCK = {"id": 0, "ms_left": None, "starts_in": 0}

Fields = BaseModel | Mapping[str, Any]
"""One of the SDK's models, or the same as JSON gives it."""


def imagine(
    view: Fields,
    prompt: Fields,
    events: Iterable[Fields],
    rng: Random | ModuleType,
    *,
    pack: str | PathLike[str] | None = None,
) -> "World":
    """One whole game that fits all that this seat has seen. What it has not seen is drawn with `rng`.

    `rng` may be the `random` module. `events` are those since the deal.
    If some are missing, the world still fits the view and the prompt.
    `pack` is the file of the adventure that is being played, for a bot that has it.
    """
    seen, asked = _as_json(view, "view"), _as_json(prompt, "prompt")
    if seen.get("game") not in GAMES:
        raise ValueError(f"the view must be of {' or '.join(GAMES)}, not of {seen.get('game')!r}")
    if "legal" not in asked:
        raise ValueError("the prompt has no legal actions: call imagine(view, prompt, events, rng)")
    game, seat = GAMES[seen["game"]], seen["seat"]
    if seat is None:
        raise ValueError("the view is a spectator's; a world is imagined from a seat that must decide")
    story = [_as_json(event, "event") for event in events]
    material = "" if pack is None else _material(game, Path(pack).read_bytes())
    own_rng = Random(rng.random())
    match = game.imagine(Observation(seen, asked, story, {}, material), own_rng)
    decision = match.decisions.get(seat)
    if decision is None or (decision.kind, list(decision.legal)) != (asked["kind"], asked["legal"]):
        raise ValueError("the prompt is not the one that came with this view")
    for event in story:
        if event["type"] == "forfeit":
            match = Interrupted.around(game, match, game.seats_in(seen))
            match.forfeit(event["seat"])
    return World(game, match, own_rng, {key: asked.get(key, none) for key, none in _NO_CLOCK.items()})


class World:
    """One imagined game, with nothing hidden. `imagine` makes it."""

    def __init__(self, game: Game, match: Match, rng: Random, clock: Json) -> None:
        self._game, self._match, self._rng, self._clock = game, match, rng, clock

    @property
    def deciding(self) -> list[int]:
        """The seats that must decide now, in any order. Empty once the game is over."""
        return list(self._match.decisions)

    @property
    def winners(self) -> list[int] | None:
        """None until the game is over. Empty for an adventure that is lost."""
        winners = self._match.winners
        return None if winners is None else winners[:]

    def legal(self, seat: int) -> list[Action]:
        """Empty for a seat that has nothing to decide."""
        decision = self._match.decisions.get(seat)
        legal: list[Action] = parse_field(self._game.name, "legal", decision.legal if decision else [])
        return legal

    def prompt(self, seat: int) -> Prompt | None:
        """Its id and its clock are those of the real prompt."""
        if seat not in self._match.decisions:
            return None
        prompt: Prompt = parse_field(self._game.name, "prompt", prompt_of(self._match, seat) | self._clock)
        return prompt

    def view(self, seat: int | None) -> Any:
        """The game's view model, as that seat would get it; for None, as a spectator would."""
        if seat is not None and seat not in range(self._game.seats_in(self._match.public_view())):
            raise ValueError(f"this game has no seat {seat!r}")
        return parse_field(self._game.name, "view", view_of(self._match, seat))

    def copy(self) -> "World":
        """The same cards, and the same shuffles and luck to come. The two are independent."""
        return World(self._game, self._match.copy(), self._rng, self._clock)

    def apply(self, seat: int, action: Fields) -> None:
        """Play one of the seat's legal actions, and go on until somebody must decide."""
        self._match.apply(seat, _among_legal(_as_json(action, "action"), self._decision_of(seat)))

    def suggest(self, seat: int, policy: Policy = "quick") -> Action:
        """What a house bot would play in that seat, from what the seat sees. Nothing is played."""
        self._decision_of(seat)
        action: Action = parse_field(self._game.name, "action", self._house_bots(policy)(seat))
        return action

    def play_out(self, policy: Policy = "quick") -> list[int]:
        """House bots finish the game, each from what its own seat sees. Returns the winners."""
        match, choose = self._match, self._house_bots(policy)
        for _ in range(LONGEST_PLAY_OUT):
            seat = next(iter(match.decisions), None)
            if seat is None:
                break
            match.apply(seat, choose(seat))
        return self.winners or []

    def _decision_of(self, seat: int) -> Decision:
        decision = self._match.decisions.get(seat)
        if decision is None:
            waiting = f"the seats that must are {self.deciding}" if self.deciding else "the game is over"
            raise ValueError(f"seat {seat!r} has nothing to decide: {waiting}")
        return decision

    def _house_bots(self, policy: Policy) -> Callable[[int], Json]:
        if policy not in _POLICIES:
            raise ValueError(f"the policy is one of {', '.join(_POLICIES)}, not {policy!r}")
        return self._game.player_of(uninterrupted(self._match), policy, self._rng)


def _as_json(given: Fields, what: str) -> Json:
    if isinstance(given, BaseModel):
        return given.model_dump(warnings=False)
    if isinstance(given, Mapping):
        return dict(given)
    raise TypeError(f"the {what} must be a model or a dict, not {given!r}")


def _among_legal(action: Json, decision: Decision) -> Json:
    meant = {
        key: sorted(value) if isinstance(value, list | tuple) else value for key, value in action.items()
    }
    if meant not in decision.legal:
        raise ValueError(f"{action} is not a legal answer to this {decision.kind} prompt: {decision.legal}")
    return decision.legal[decision.legal.index(meant)]


@lru_cache(maxsize=4)
def _material(game: Game, pack: bytes) -> str:
    return game.material_in(pack)
