"""REST. Docstrings cite the rules by their number in docs/rest.md."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import get_args

from furtif.games.interface import Game, Match, Observation, Policy, Step
from furtif.games.rest import bot, hard, imagining, moving, quick
from furtif.games.rest.match import RestMatch
from furtif.games.rest.state import Rules
from furtif.protocol.options import RoomOptions
from furtif.protocol.rest import RestOptions
from furtif.protocol.wire import Json, Level


def _is_lesson(options: RestOptions, seats: int) -> bool:
    return options.lesson and seats == 2


class Rest(Game):
    """REST on the server."""

    name = "rest"
    seats = range(2, 6)
    options = RestOptions
    stands_in = True
    levels = get_args(Level)
    slow_levels: tuple[Level, ...] = ("hard",)

    def is_out(self, match: Match, seat: int) -> bool:
        assert isinstance(match, RestMatch)
        return match.state.players[seat].position is None

    def is_scored(self, options: RoomOptions, seats: int) -> bool:
        assert isinstance(options, RestOptions)
        return not _is_lesson(options, seats)

    def can_take_back(self, match: Match, seat: int) -> bool:
        assert isinstance(match, RestMatch)
        return moving.can_take_back(match.state, seat)

    def take_back(self, match: Match, seat: int) -> None:
        assert isinstance(match, RestMatch)
        moving.take_back(match.state, seat)

    def deal(
        self, seats: int, options: RoomOptions, seed: str, rules_version: int, material: str = ""
    ) -> tuple[RestMatch, Step]:
        if not isinstance(options, RestOptions) or rules_version != 1 or seats not in self.seats:
            raise ValueError(f"no REST for {seats} seats under version {rules_version} and these options")
        race = options.quick == "race" and options.pace == "live"
        rules = Rules(options.showdown, options.open, options.brawl, race, _is_lesson(options, seats))
        return RestMatch.deal(seats, rules, seed)

    def choose(self, level: Level, view: Json, prompt: Json, rng: Random, material: str = "") -> Json:
        legal: list[Json] = prompt["legal"]
        if advice := prompt.get("advice"):
            return legal[legal.index(advice["action"])]
        return rng.choice(legal) if level == "easy" else bot.choose(view, prompt["kind"], legal, rng)

    def think(
        self, level: Level, observation: Observation, rng: Random, out_of_time: Callable[[], bool]
    ) -> Json:
        if level != "hard" or "advice" in observation.prompt:
            return self.choose(level, observation.view, observation.prompt, rng)
        return hard.choose(observation, rng, out_of_time)

    def imagine(self, observation: Observation, rng: Random) -> RestMatch:
        return RestMatch(imagining.imagine(observation, rng))

    def seats_in(self, view: Json) -> int:
        return len(view["players"])

    def player_of(self, match: Match, policy: Policy, rng: Random) -> Callable[[int], Json]:
        assert isinstance(match, RestMatch)
        if policy == "quick":
            return partial(quick.choose, match.state, rng)
        return super().player_of(match, policy, rng)
