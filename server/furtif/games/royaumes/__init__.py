"""4 Royaumes. Docstrings cite the rules by their number in docs/royaumes.md."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from random import Random
from typing import get_args

from pydantic import ValidationError

from furtif.games.interface import Game, Match, Observation, Policy, Step, prompt_of, view_of
from furtif.games.royaumes import imagining
from furtif.games.royaumes.bot import intents, partner
from furtif.games.royaumes.match import RoyaumesMatch
from furtif.games.royaumes.packs import checking, own_pack
from furtif.games.royaumes.packs.drafts import Drafts
from furtif.games.royaumes.packs.model import Pack
from furtif.games.royaumes.packs.problems import PackError
from furtif.games.royaumes.packs.reading import read_pack
from furtif.games.royaumes.packs.tidying import tidy
from furtif.protocol.errors import Refusal
from furtif.protocol.options import RoomOptions
from furtif.protocol.royaumes import OWN_PACK, RoyaumesOptions
from furtif.protocol.wire import Json, Level


@lru_cache(maxsize=32)
def _pack_from(material: str) -> Pack:
    return Pack.model_validate_json(material)


@lru_cache(maxsize=32)
def _is_playable(material: str) -> bool:
    """Remembered, since it takes longer than the rest of a replay's check, and most replays share a pack."""
    try:
        pack = _pack_from(material)
    except ValidationError:
        return False
    # The model alone lets through what reading a file does not: missing cards, and control characters.
    fields = pack.model_dump()
    problems = checking.absent(fields)
    return tidy(fields, Pack, (), problems) == fields and not problems and not checking.mistakes(pack)


class Royaumes(Game):
    """4 Royaumes on the server, with the packs that it offers."""

    name = "royaumes"
    seats = range(1, 3)
    options = RoyaumesOptions
    can_give_up = True
    slow_levels = get_args(Level)
    think_within = 15.0
    """A late partner is better than one who blunders, so this outlasts a worker's start and a long queue."""
    thinks_from_events = False
    is_kept = True
    editor = Drafts()

    def __init__(self, more_packs: Mapping[str, Pack] | None = None) -> None:
        self._more_packs = more_packs or {}

    @property
    def _packs(self) -> dict[str, Pack]:
        return {OWN_PACK: own_pack(), **self._more_packs}

    def offer(self) -> Json:
        texts = {id: pack.plain for id, pack in self._packs.items()}
        packs = [{"id": id, "title": each["title"], "credit": each["credit"]} for id, each in texts.items()]
        return super().offer() | {"packs": packs}

    def material(self, options: RoomOptions) -> str:
        assert isinstance(options, RoyaumesOptions)
        if options.pack not in self._packs:
            raise Refusal("bad_options", f"'pack': this server offers {', '.join(self._packs)}")
        return self._packs[options.pack].stored

    def material_in(self, file: bytes) -> str:
        try:
            return read_pack(file)[0].stored
        except PackError as error:
            raise ValueError(f"the pack cannot be played: {error}") from None

    def can_play(self, material: str) -> bool:
        return _is_playable(material)

    def deal(
        self, seats: int, options: RoomOptions, seed: str, rules_version: int, material: str = ""
    ) -> tuple[RoyaumesMatch, Step]:
        if not isinstance(options, RoyaumesOptions) or rules_version != 1 or seats not in self.seats:
            raise ValueError(f"no 4 Royaumes for {seats} seats, version {rules_version} and these options")
        return RoyaumesMatch.deal(seats, options, _pack_from(material), seed)

    def choose(self, level: Level, view: Json, prompt: Json, rng: Random, material: str = "") -> Json:
        """Every level plays its best: a partner who blunders on purpose is no fun."""
        return partner.choose(_pack_from(material), view, prompt)

    def choose_quickly(self, level: Level, view: Json, prompt: Json, rng: Random, material: str = "") -> Json:
        return partner.choose_quickly(_pack_from(material), view, prompt)

    def think(
        self, level: Level, observation: Observation, rng: Random, out_of_time: Callable[[], bool]
    ) -> Json:
        pack = _pack_from(observation.material)
        return partner.choose(pack, observation.view, observation.prompt, out_of_time)

    def imagine(self, observation: Observation, rng: Random) -> RoyaumesMatch:
        pack = _pack_from(observation.material) if observation.material else None
        return RoyaumesMatch(imagining.imagine(observation, pack, rng))

    def seats_in(self, view: Json) -> int:
        return len({hero["seat"] for hero in view["heroes"]})

    def player_of(self, match: Match, policy: Policy, rng: Random) -> Callable[[int], Json]:
        assert isinstance(match, RoyaumesMatch)
        choose = partner.choose_quickly if policy == "quick" else partner.choose
        return lambda seat: choose(match.state.pack, view_of(match, seat), prompt_of(match, seat))

    def intent(self, match: Match, seat: int, action: Json, material: str = "") -> Json | None:
        return intents.meant_by(_pack_from(material), view_of(match, seat), prompt_of(match, seat), action)

    def keeps_intent(self, intent: Json, step: Step) -> bool:
        return intents.outlives(intent, [event.public for event in step.events])
