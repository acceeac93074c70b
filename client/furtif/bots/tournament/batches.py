"""A pair's games are played in batches. Each batch has fresh bot processes, and runs on one core.

The batches are the same on any machine, so even a bot that remembers things between games plays the same.
"""

import json
import os
import zlib
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

from furtif.bots.arena.scores import MOST_IN_A_ROW
from furtif.bots.arena.series import Referee, Series
from furtif.bots.faults import Fault
from furtif.protocol.wire import Json

BATCH_GAMES = 100
"""Enough that starting two bots is a small part of the cost."""
MOST_FATAL = 10
"""Games in all that an entrant may hang or die in. It bounds the time that one entrant can waste."""

Pair = tuple[int, int]
"""Two indexes into the tournament's entries, the lower first. A *side* is an index into a pair."""


class Batch(NamedTuple):
    pair: Pair
    numbers: range


class Duel(NamedTuple):
    """One game of a pair."""

    number: int
    winner: int | None
    """A side. None if the game never ended."""
    fault: Fault | None
    """The loser's, if that is how it lost."""
    decisions: list[int]
    seconds: list[float]
    """Like `decisions`, by side."""
    packed_inputs: bytes

    @property
    def inputs(self) -> list[Json]:
        return list(json.loads(zlib.decompress(self.packed_inputs)))

    @property
    def failed_to_load(self) -> bool:
        return self.fault is not None and self.fault.kind == "unloadable"

    def fault_of(self, side: int) -> Fault | None:
        return None if side == self.winner else self.fault


@dataclass(slots=True)
class FatalFaults:
    """Counts the games that an entrant hung or died in, and says when that puts it out."""

    in_a_row: int = 0
    in_all: int = 0
    _verbs: set[str] = field(default_factory=set)
    why_out: str | None = None

    def add(self, duel: Duel, side: int) -> None:
        fault = duel.fault_of(side)
        if fault is None or not fault.is_fatal:
            if duel.decisions[side]:  # a game that ended before its first turn proves nothing
                self.in_a_row = 0
            return
        self.in_a_row, self.in_all = self.in_a_row + 1, self.in_all + 1
        self._verbs.add(fault.kind)
        did = " or ".join(sorted(self._verbs))
        if fault.kind == "unloadable":
            self.why_out = fault.cause
        elif self.in_a_row >= MOST_IN_A_ROW:
            self.why_out = f"it {did} in {MOST_IN_A_ROW} games in a row"
        elif self.in_all >= MOST_FATAL:
            self.why_out = f"it {did} in {MOST_FATAL} games"


def batches(entries: int, games: int) -> Iterator[Batch]:
    for start in range(0, games, BATCH_GAMES):
        for pair in combinations(range(entries), 2):
            yield Batch(pair, range(start, min(games, start + BATCH_GAMES)))


def is_finished(batch: Batch, duels: list[Duel]) -> bool:
    """Whether these first games of a batch are all of it, or enough to know that the rest is wasted time."""
    sides = FatalFaults(), FatalFaults()
    for duel in duels:
        for side, count in enumerate(sides):
            count.add(duel, side)
    never_end = [duel.winner for duel in duels[-MOST_IN_A_ROW:]] == [None] * MOST_IN_A_ROW
    return len(duels) == len(batch.numbers) or never_end or any(count.why_out for count in sides)


class Job(NamedTuple):
    """A game for a `DuelWorker` to play."""

    series: Series | None
    """Starts these bots afresh. None keeps those of the last job."""
    number: int


class DuelWorker:
    """Runs in a worker process, and holds the processes of one pair at a time."""

    _series: Series
    _referee: Referee | None = None

    def __call__(self, job: Job) -> Duel:
        if job.series:
            if self._referee:
                self._referee.close()
            self._series, self._referee = job.series, Referee(job.series)
        assert self._referee
        played = self._referee(job.number)
        winner, fault = None, None
        if played.winners:
            winner = self._series.seating(job.number)[played.winners[0]]
        for side, record in enumerate(played.records):
            if record.faults:
                kind, where, cause, traceback, *_ = record.faults[0]
                # The results are handed round, and need not say where the organiser keeps them.
                traceback = traceback.replace(f"{Path.cwd()}{os.sep}", "")
                winner, fault = 1 - side, Fault(kind, where, cause, traceback)
        seconds = [record.seconds for record in played.records]
        inputs = zlib.compress(json.dumps(played.inputs).encode())
        return Duel(job.number, winner, fault, list(map(len, seconds)), list(map(sum, seconds)), inputs)
