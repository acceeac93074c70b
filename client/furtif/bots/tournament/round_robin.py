"""Plays the games that a tournament still lacks, on every core.

Batches finish in any order, but are added to the results in a fixed one, and only the results decide who is
out. So the standings depend neither on the number of cores nor on where a run was stopped.
"""

from collections import deque
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from queue import LifoQueue

from furtif.bots.arena.parallel import cores, progress_bar
from furtif.bots.tournament.batches import Batch, Duel, DuelWorker, Job, batches, is_finished
from furtif.bots.tournament.plan import Plan
from furtif.bots.tournament.results import Results
from furtif.bots.tournament.saved_games import SavedGames
from furtif.system.failure import Failure
from furtif.system.workers import WorkerDied, WorkerPool

_BATCHES_AHEAD = 1000
"""Enough that one slow pair does not leave the other cores idle."""
_SLOW_SECONDS = 1800
"""Of one entrant's thinking over the whole tournament, from which the organiser is warned."""

_Worker = WorkerPool[Job, Duel]


class RoundRobin:
    """One run of a tournament. `tell` is given a line as soon as an entrant is out, or proves slow."""

    def __init__(self, plan: Plan, saved: SavedGames, jobs: int | None, tell: Callable[[str], None]) -> None:
        self._plan, self._saved, self._tell = plan, saved, tell
        self._results = Results(plan)
        # Pools of one, since a batch stays with the worker that holds its bots. What bots print is dropped.
        self._workers = [_Worker(DuelWorker, 1, quiet=True) for _ in range(jobs or cores())]
        self._idle: LifoQueue[_Worker] = LifoQueue()
        for worker in self._workers:
            self._idle.put(worker)
        self._bar, self._stopping = progress_bar(), False
        self._told_slow: set[int] = set()
        self._task = self._bar.add_task("Playing", total=plan.total_games)

    def play(self) -> Results:
        with self._bar, ThreadPoolExecutor(len(self._workers)) as threads:
            try:
                self._play_batches(threads)
                self._check_the_untried()
            finally:
                self._stopping = True
                threads.shutdown(wait=False, cancel_futures=True)
                for worker in self._workers:
                    worker.close()
        return self._results

    def _play_batches(self, threads: ThreadPoolExecutor) -> None:
        all_batches = batches(len(self._plan.entries), self._plan.games)
        futures = ((batch, threads.submit(self._duels_of, batch)) for batch in all_batches)
        queued = deque(islice(futures, _BATCHES_AHEAD))
        while queued:
            batch, future = queued.popleft()
            queued.extend(islice(futures, 1))
            if not self._results.has_one_out(batch.pair):
                for index in self._results.add(batch, future.result()):
                    self._tell_out(index)

    def _check_the_untried(self) -> None:
        """An entrant whose opponents all went out before its first turn must not win without even loading."""
        for index, record in enumerate(self._results.records):
            if not (record.decisions or record.faults):
                series = self._plan.series([index])
                with self._worker_for(index) as worker:
                    duel = worker.submit(
                        Job(series._replace(entrants=[*series.entrants, "easy"]), 0)
                    ).result()
                if duel.failed_to_load:
                    record.add(duel, 0)
                    self._tell_out(index)

    def _duels_of(self, batch: Batch) -> list[Duel]:
        duels = self._saved.read(self._plan.key_of(batch.pair), batch.numbers)
        self._bar.advance(self._task, len(duels))
        if self._needs_more(batch, duels):
            with self._worker_for(*batch.pair) as worker:
                self._finish(batch, duels, worker)
        self._bar.advance(self._task, len(batch.numbers) - len(duels))
        return duels

    def _finish(self, batch: Batch, duels: list[Duel], worker: _Worker) -> None:
        def play(number: int, afresh: bool) -> Duel:
            return worker.submit(Job(self._plan.series(batch.pair) if afresh else None, number)).result()

        # Fresh bots that play the last saved game another way had something in memory, such as a generator
        # of their own. Only the batch's first games can give it back to them.
        if duels and play(duels[-1].number, afresh=True).inputs != duels[-1].inputs:
            self._bar.advance(self._task, -len(duels))
            duels.clear()
        key = self._plan.key_of(batch.pair)
        while self._needs_more(batch, duels):
            duels.append(play(batch.numbers[len(duels)], afresh=not duels))
            self._bar.advance(self._task)
            # A bot that we have just killed is not at fault. One that does not load is tried on every run,
            # since the cure may be outside its files: a package to install.
            if not (self._stopping or duels[-1].failed_to_load):
                self._saved.write(key, duels[-1])
                self._tell_if_slow(batch, duels)

    def _needs_more(self, batch: Batch, duels: list[Duel]) -> bool:
        return not (self._stopping or self._results.has_one_out(batch.pair) or is_finished(batch, duels))

    @contextmanager
    def _worker_for(self, *indexes: int) -> Iterator[_Worker]:
        worker = self._idle.get()
        try:
            yield worker
        except WorkerDied as death:
            names = " and ".join(self._plan.entries[index].name for index in indexes)
            raise Failure(f"the worker process of {names} died ({death}); the same command goes on") from None
        finally:
            self._idle.put(worker)

    def _tell_if_slow(self, batch: Batch, duels: list[Duel]) -> None:
        games = self._plan.games * (len(self._plan.entries) - 1)
        for side, index in enumerate(batch.pair):
            seconds = games * min(duel.seconds[side] for duel in duels[-3:])
            if len(duels) >= 3 and seconds > _SLOW_SECONDS and index not in self._told_slow:
                self._told_slow.add(index)
                name, minutes = self._plan.entries[index].name, round(seconds / 60)
                advice = "To shorten that, lower --games or --time-limit."
                self._tell(f"{name} is slow: its games may take {minutes:,} minutes of one core. {advice}")

    def _tell_out(self, index: int) -> None:
        record = self._results.records[index]
        self._tell(f"{record.name} is out: {record.why_out}")
