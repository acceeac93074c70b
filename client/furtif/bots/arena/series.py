"""Games with no server. Game `n` is deal `n // players`, with everyone moved on by `n % players` seats."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from random import Random
from typing import NamedTuple

from furtif.bots.faults import Fault, LoadFailure
from furtif.bots.loading import Bot
from furtif.bots.notes import Note
from furtif.bots.players import Answer, FileBot, HouseBot, Player
from furtif.games.interface import Game, Observation, prompt_of, view_of
from furtif.protocol.deals import hash_of
from furtif.protocol.options import RoomOptions
from furtif.protocol.wire import Json, Level

MOST_DECISIONS = 5000

Entrant = Level | Bot


class GameSetup(NamedTuple):
    """A game with its options and its pack, for matches with no server."""

    game: Game
    options: RoomOptions
    material: str = ""


class Series(NamedTuple):
    """All that decides a run of games between the same entrants."""

    setup: GameSetup
    entrants: Sequence[Entrant]
    seed: int
    time_limit: float | None
    keeps_inputs: bool = False
    ends_at_a_fault: bool = False
    """A game is left unfinished at its first fault, and failing to load is a fault like the others."""

    def deal_of(self, number: int) -> int:
        return number // len(self.entrants)

    def seed_of(self, number: int) -> str:
        return hash_of(f"arena:{self.seed}:{self.deal_of(number)}")

    def seating(self, number: int) -> list[int]:
        """The entrant in each seat."""
        count = len(self.entrants)
        return [(seat - number) % count for seat in range(count)]


@dataclass(slots=True)
class EntrantRecord:
    """One entrant's thinking times and faults in one game."""

    seconds: list[float] = field(default_factory=list)
    faults: list[Fault] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    """If the series `keeps_inputs`. They are private."""

    @property
    def hung_or_died(self) -> bool:
        return bool(self.faults) and self.faults[-1].is_fatal

    def note(self, answer: Answer) -> Json:
        if answer.seconds is not None:
            self.seconds.append(answer.seconds)
        if answer.fault:
            self.faults.append(answer.fault)
        return answer.action


class GameResult(NamedTuple):
    """How one game of a series went."""

    number: int
    winners: list[int] | None
    """Seats. None if the game was stopped at `MOST_DECISIONS`, or at a fault."""
    records: list[EntrantRecord]
    """By entrant."""
    inputs: list[Json]


class _NotLoaded(NamedTuple):
    """Takes the seat of a bot that failed to load."""

    fault: Fault

    def begin(self, seed: int) -> None:
        pass

    def answer(self, observation: Observation, within: float | None) -> Answer:
        return Answer(observation.prompt["legal"][0], None, self.fault)


class Referee:
    """Plays a series' games when called with their numbers. It holds the bots' processes until closed."""

    def __init__(self, series: Series) -> None:
        self._series = series
        with ExitStack() as stack:
            self._players = [self._start(each, stack) for each in series.entrants]
            self.close = stack.pop_all().close

    def _start(self, entrant: Entrant, stack: ExitStack) -> Player:
        if isinstance(entrant, str):
            return HouseBot(self._series.setup.game, entrant)
        try:
            return stack.enter_context(FileBot(entrant))
        except LoadFailure as failure:
            if not self._series.ends_at_a_fault:
                raise
            return _NotLoaded(failure.fault)

    def __call__(self, number: int) -> GameResult:
        series, (game, options, material) = self._series, self._series.setup
        seating, dumped = series.seating(number), options.model_dump()
        rng = Random(f"{series.seed}:{number}")
        for player in self._players:
            player.begin(rng.getrandbits(64))
        match, step = game.deal(len(seating), options, series.seed_of(number), game.rules_version, material)
        seen: list[list[Json]] = [[] for _ in seating]
        records = [EntrantRecord() for _ in seating]
        inputs: list[Json] = []
        while match.decisions and len(inputs) < MOST_DECISIONS:
            for seat, events in enumerate(seen):
                events += [event.seen_by(seat) for event in step.events]
            seat = next(iter(match.decisions))
            entrant = seating[seat]
            if records[entrant].hung_or_died:  # asking again could cost the time limit at every turn
                action = rng.choice(match.decisions[seat].legal)
            else:
                prompt = {"id": len(inputs) + 1, **prompt_of(match, seat), "ms_left": None, "starts_in": 0}
                observation = Observation(view_of(match, seat), prompt, seen[seat], dumped, material)
                answer = self._players[entrant].answer(observation, series.time_limit)
                action = records[entrant].note(answer)
                if series.keeps_inputs and answer.note:
                    records[entrant].notes.append(answer.note)
                if answer.fault and series.ends_at_a_fault:
                    break
            inputs.append({"seat": seat, "action": action, "by": "bot"})
            step = match.apply(seat, action)
        return GameResult(number, match.winners, records, inputs if series.keeps_inputs else [])
