"""An arena's results, added up game by game."""

from collections import Counter
from dataclasses import dataclass, field

from furtif.bots.arena.intervals import Rate, over_deals
from furtif.bots.arena.series import MOST_DECISIONS, Conduct, Played, Series
from furtif.bots.faults import Fault
from furtif.cli.game_flags import name_of

PATIENCE = 3
"""Games in a row that a bot hangs or dies in, or that never end, before the arena stops."""


@dataclass(slots=True)
class Recurring:
    """The faults of one kind at one line."""

    first: Fault
    game: int
    count: int = 0


@dataclass(slots=True)
class Score:
    name: str
    wins: Counter[int] = field(default_factory=Counter)
    """By deal."""
    decisions: int = 0
    seconds: float = 0
    slowest: float = 0
    faults: dict[tuple[str, str], Recurring] = field(default_factory=dict)
    gone_in_a_row: int = 0

    @property
    def mean_seconds(self) -> float:
        return self.seconds / self.decisions if self.decisions else 0

    @property
    def fault_count(self) -> int:
        return sum(each.count for each in self.faults.values())

    def add(self, conduct: Conduct, game: int) -> None:
        self.decisions += len(conduct.seconds)
        self.seconds += sum(conduct.seconds)
        self.slowest = max([self.slowest, *conduct.seconds])
        self.gone_in_a_row = self.gone_in_a_row + 1 if conduct.is_gone else 0
        for fault in conduct.faults:
            self.faults.setdefault((fault.kind, fault.where), Recurring(fault, game)).count += 1


class Scores:
    def __init__(self, series: Series) -> None:
        self.series = series
        self.players = [Score(name) for name in _told_apart([name_of(each) for each in series.entrants])]
        self.deals: Counter[int] = Counter()
        """The games played of each."""
        self.unfinished = 0
        self._unfinished_in_a_row = 0

    @property
    def games(self) -> int:
        return self.deals.total()

    @property
    def hopeless(self) -> str | None:
        """Why going on would be a long wait for nothing, if it would."""
        for score in self.players:
            if score.gone_in_a_row >= PATIENCE:
                return f"{score.name} hung or died in {PATIENCE} games in a row"
        if self._unfinished_in_a_row >= PATIENCE:
            return f"{PATIENCE} games in a row had not ended after {MOST_DECISIONS:,} decisions"
        return None

    def rate(self, score: Score) -> Rate:
        return over_deals([(score.wins[deal], games) for deal, games in self.deals.items()])

    def add(self, played: Played) -> None:
        deal, seating = self.series.deal_of(played.number), self.series.seating(played.number)
        self.deals[deal] += 1
        self.unfinished += played.winners is None
        self._unfinished_in_a_row = self._unfinished_in_a_row + 1 if played.winners is None else 0
        for seat in played.winners or ():
            self.players[seating[seat]].wins[deal] += 1
        for score, conduct in zip(self.players, played.conduct, strict=True):
            score.add(conduct, played.number + 1)


def _told_apart(names: list[str]) -> list[str]:
    return [
        f"{name} #{names[: index + 1].count(name)}" if names.count(name) > 1 else name
        for index, name in enumerate(names)
    ]
