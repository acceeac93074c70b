"""An arena's results, added up game by game."""

from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial

from furtif.bots.arena.intervals import Rate, over_deals
from furtif.bots.arena.losses import LossRecorder
from furtif.bots.arena.names import distinct_names
from furtif.bots.arena.parallel import on_every_core
from furtif.bots.arena.sequential import SequentialTest
from furtif.bots.arena.series import MOST_DECISIONS, EntrantRecord, GameResult, Referee, Series
from furtif.bots.faults import Fault, LoadFailure
from furtif.system.failure import Failure

MOST_IN_A_ROW = 3
"""Games in a row that a bot hangs or dies in, or that never end, before the arena stops."""


@dataclass(slots=True)
class RepeatedFault:
    """The faults of one kind at one line."""

    first: Fault
    game: int
    count: int = 0


@dataclass(slots=True)
class Score:
    """One entrant's totals."""

    name: str
    wins: Counter[int] = field(default_factory=Counter)
    """By deal."""
    decisions: int = 0
    seconds: float = 0
    slowest: float = 0
    faults: dict[tuple[str, str], RepeatedFault] = field(default_factory=dict)
    fatal_in_a_row: int = 0

    @property
    def mean_seconds(self) -> float:
        return self.seconds / self.decisions if self.decisions else 0

    @property
    def fault_count(self) -> int:
        return sum(each.count for each in self.faults.values())

    def add(self, record: EntrantRecord, game: int) -> None:
        self.decisions += len(record.seconds)
        self.seconds += sum(record.seconds)
        self.slowest = max([self.slowest, *record.seconds])
        self.fatal_in_a_row = self.fatal_in_a_row + 1 if record.hung_or_died else 0
        for fault in record.faults:
            self.faults.setdefault((fault.kind, fault.where), RepeatedFault(fault, game)).count += 1


class Scores:
    """The totals of a series so far."""

    def __init__(self, series: Series, test: SequentialTest | None = None) -> None:
        self.series, self.test = series, test
        names = [each if isinstance(each, str) else each.name for each in series.entrants]
        if len(set(names)) < len(names):
            names = distinct_names(series.entrants)
        self.players = [Score(name) for name in names]
        self.deals: Counter[int] = Counter()
        """The games played of each."""
        self.unfinished = 0
        self._unfinished_in_a_row = 0
        self._unfinished_of_the_deal = 0

    @property
    def games(self) -> int:
        return self.deals.total()

    @property
    def reason_to_stop(self) -> str | None:
        """Why going on would be a long wait for nothing, if it would."""
        for score in self.players:
            if score.fatal_in_a_row >= MOST_IN_A_ROW:
                return f"{score.name} hung or died in {MOST_IN_A_ROW} games in a row"
        if self._unfinished_in_a_row >= MOST_IN_A_ROW:
            return f"{MOST_IN_A_ROW} games in a row had not ended after {MOST_DECISIONS:,} decisions"
        return None

    def rate(self, score: Score) -> Rate:
        return over_deals([(score.wins[deal], games) for deal, games in self.deals.items()])

    def play(self, games: int, jobs: int | None, losses: LossRecorder | None) -> str | None:
        """Plays on every core, until the test decides if there is one. Returns what cut it short, if any."""
        try:
            with closing(on_every_core(partial(Referee, self.series), range(games), jobs)) as results:
                for played in results:
                    for fault in (fault for record in played.records for fault in record.faults):
                        if fault.kind == "unloadable":  # a program's shows only once it is asked something
                            raise LoadFailure(fault)
                    self.add(played)
                    if losses:
                        losses.add(played)
                    if self.test and self.test.verdict != "undecided":
                        break
                    if self.reason_to_stop and self.games < games:
                        return self.reason_to_stop
        except KeyboardInterrupt:
            return "interrupted"
        except Failure as failure:
            if not self.games:
                raise
            return str(failure)
        return None

    def add(self, played: GameResult) -> None:
        deal, seating = self.series.deal_of(played.number), self.series.seating(played.number)
        self.deals[deal] += 1
        self.unfinished += played.winners is None
        self._unfinished_in_a_row = self._unfinished_in_a_row + 1 if played.winners is None else 0
        for seat in played.winners or ():
            self.players[seating[seat]].wins[deal] += 1
        for score, record in zip(self.players, played.records, strict=True):
            score.add(record, played.number + 1)
        self._unfinished_of_the_deal += played.winners is None
        if self.test and self.deals[deal] == (seats := len(seating)):
            # A game that nobody wins is shared, or two equal bots would each fall short of their share.
            self.test.add((self.players[0].wins[deal] + self._unfinished_of_the_deal / seats) / seats)
            self._unfinished_of_the_deal = 0
