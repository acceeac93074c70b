"""The sizes of a whole run."""

from dataclasses import dataclass

from benchmarks.speed.release import COMMIT
from furtif.bench.figures import Load


@dataclass(frozen=True)
class Plan:
    tables: int = 250
    rate: float = 1000
    seconds: float = 5
    """Of a round."""
    warm_up: float = 1
    rounds: int = 5
    spectators: int = 1000
    finished: int = 100_000
    launches: int = 5
    curve: tuple[float, ...] = (0.5, 1, 2, 3, 4, 6)
    """In multiples of `rate`."""
    steps: tuple[float, ...] = tuple(quarter / 4 for quarter in range(4, 25))
    """The same, in the search for the most that one core holds."""
    release: str = COMMIT
    cluster_tables: int = 90
    cluster_rate: float = 450

    @property
    def many_tables(self) -> int:
        return 10 * self.tables

    @property
    def round(self) -> Load:
        return Load(self.tables, self.rate, self.seconds, self.warm_up)

    @property
    def scaled(self) -> Load:
        return Load(self.many_tables, self.rate, self.seconds, self.warm_up)

    @property
    def watched(self) -> Load:
        return Load(self.tables, self.rate, self.seconds, self.warm_up, self.spectators)

    @property
    def quiet(self) -> Load:
        return Load(min(self.tables, 10), min(self.rate, 50), self.seconds / 2, self.warm_up / 2)

    @property
    def clustered(self) -> Load:
        return Load(self.cluster_tables, self.cluster_rate, self.seconds * 0.6, warm_up=0)

    def rising(self, multiples: tuple[float, ...]) -> list[Load]:
        return [
            Load(self.tables, self.rate * times, self.seconds * 0.4, self.warm_up / 4) for times in multiples
        ]


TINY = Plan(
    tables=2,
    rate=100,
    seconds=0.6,
    warm_up=0.1,
    rounds=1,
    spectators=3,
    finished=20,
    launches=1,
    curve=(1, 2),
    steps=(1,),
    release="HEAD",
    cluster_tables=3,
    cluster_rate=50,
)
"""Shows that everything works. Its figures mean nothing."""
