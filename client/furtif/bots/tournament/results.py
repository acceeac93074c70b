"""A tournament's results, added up batch by batch, and its standings."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import NamedTuple

from furtif.bots.arena.intervals import Rate, over_deals
from furtif.bots.faults import Fault
from furtif.bots.tournament.batches import Batch, Duel, FatalFaults, Pair
from furtif.bots.tournament.plan import Plan
from furtif.bots.wording import counted

SAMPLED_LOSSES = 3
"""Of each entrant to each other, kept for their replays."""
_MOST_FAULTS_TOLD = 5


@dataclass(slots=True)
class CostlyFault:
    """The faults of one kind at one line, each of which lost a game."""

    first: Fault
    games: int = 0


class Problem(NamedTuple):
    """Something that an entrant's author is told."""

    sentence: str
    traceback: str = ""


@dataclass(slots=True)
class Record:
    """How one entrant behaved."""

    name: str
    fatal: FatalFaults = field(default_factory=FatalFaults)
    faults: dict[tuple[str, str], CostlyFault] = field(default_factory=dict)
    decisions: int = 0
    seconds: float = 0

    @property
    def why_out(self) -> str | None:
        """An entrant that is out loses all its games, even those that it had won, so nobody is favoured."""
        return self.fatal.why_out

    @property
    def mean_ms(self) -> float | None:
        return 1000 * self.seconds / self.decisions if self.decisions else None

    @property
    def games_lost_by_faults(self) -> int:
        return sum(each.games for each in self.faults.values())

    @property
    def problems(self) -> list[Problem]:
        faults = sorted(self.faults.values(), key=lambda each: (each.first.kind != "unloadable", -each.games))
        told = []
        if self.why_out:
            traceback = faults.pop(0).first.traceback if faults[0].first.kind == "unloadable" else ""
            told.append(Problem(f"Out, so it loses every game: {self.why_out}", traceback))
        for each in faults[:_MOST_FAULTS_TOLD]:
            told.append(Problem(f"Lost {counted(each.games, 'game')} at {each.first}", each.first.traceback))
        if rest := faults[_MOST_FAULTS_TOLD:]:
            told.append(Problem(f"Lost {counted(sum(each.games for each in rest), 'game')} at other lines"))
        return told

    def add(self, duel: Duel, side: int) -> None:
        self.decisions += duel.decisions[side]
        self.seconds += duel.seconds[side]
        if fault := duel.fault_of(side):
            self.faults.setdefault((fault.kind, fault.where), CostlyFault(fault)).games += 1
        self.fatal.add(duel, side)


class Standing(NamedTuple):
    """One line of the standings."""

    entry: int
    record: Record
    rank: int
    """Equal wins share it."""
    wins: int
    games: int
    rate: Rate
    against: dict[int, int]
    """Its wins, by opponent's entry."""

    @property
    def name(self) -> str:
        return self.record.name


class Results:
    """The games of a tournament so far. Entrants are known by their index in the plan's entries."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.records = [Record(entry.name) for entry in plan.entries]
        self.samples: defaultdict[tuple[int, int], list[Duel]] = defaultdict(list)
        """By winner and loser: the first games that were played to their end."""
        self._won: defaultdict[tuple[int, int], list[int]] = defaultdict(list)
        """By winner and loser: the games' numbers."""

    def has_one_out(self, pair: Pair) -> bool:
        return any(self.records[index].why_out for index in pair)

    def add(self, batch: Batch, duels: list[Duel]) -> list[int]:
        """Returns the entrant that these games put out, if there is one."""
        for duel in duels:
            for side, index in enumerate(batch.pair):
                self.records[index].add(duel, side)
            if duel.winner is not None:
                outcome = batch.pair[duel.winner], batch.pair[1 - duel.winner]
                self._won[outcome].append(duel.number)
                if not duel.fault and len(self.samples[outcome]) < SAMPLED_LOSSES:
                    self.samples[outcome].append(duel)
            if self.has_one_out(batch.pair):
                break
        return [index for index in batch.pair if self.records[index].why_out]

    def standings(self) -> list[Standing]:
        """Best first."""
        lines = [self._standing(index) for index in range(len(self.records))]
        lines.sort(key=lambda line: (-line.wins, line.record.why_out is not None, line.name.casefold()))
        wins = [line.wins for line in lines]
        return [line._replace(rank=wins.index(line.wins) + 1) for line in lines]

    @property
    def unfinished(self) -> int:
        """The games that nobody won, between entrants that are not out."""
        playing = [index for index, record in enumerate(self.records) if not record.why_out]
        won = sum(len(self._wins(one, other)) for one in playing for other in playing)
        return len(playing) * (len(playing) - 1) // 2 * self.plan.games - won

    def _standing(self, index: int) -> Standing:
        won = {other: self._wins(index, other) for other in range(len(self.records)) if other != index}
        # All pairs play the same deals, so a deal's games against all opponents are one observation.
        wins = Counter(number // 2 for numbers in won.values() for number in numbers)
        games = Counter(number // 2 for number in range(self.plan.games))
        rate = over_deals([(wins[deal], count * len(won)) for deal, count in games.items()])
        if self.records[index].why_out:
            rate = Rate(0, 0, 0)  # a ruling, not an estimate
        against = {other: len(numbers) for other, numbers in won.items()}
        return Standing(
            index, self.records[index], 0, wins.total(), self.plan.games * len(won), rate, against
        )

    def _wins(self, winner: int, loser: int) -> list[int] | range:
        if self.records[winner].why_out:
            return []
        return range(self.plan.games) if self.records[loser].why_out else self._won[winner, loser]
