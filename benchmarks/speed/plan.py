"""The sizes of a whole run."""

from dataclasses import dataclass

from furtif.bench.figures import Load


@dataclass(frozen=True)
class Plan:
    tables: int = 250
    rate: float = 1000
    seconds: float = 5
    """Of a round. What is measured only once lasts as long as all the rounds."""
    warm_up: float = 1
    rounds: int = 3
    spectators: int = 1000
    finished: int = 100_000
    launches: int = 5
    curve: tuple[float, ...] = (0.5, 1, 2, 3, 4, 6)
    """In multiples of `rate`."""

    @property
    def many_tables(self) -> int:
        return 10 * self.tables

    @property
    def round(self) -> Load:
        return Load(self.tables, self.rate, self.seconds, self.warm_up)

    @property
    def scaled(self) -> Load:
        return Load(self.many_tables, self.rate, self.seconds * self.rounds, self.warm_up)

    @property
    def watched(self) -> Load:
        return Load(self.tables, self.rate, self.seconds * self.rounds, self.warm_up, self.spectators)

    @property
    def rising(self) -> list[Load]:
        return [
            Load(self.tables, self.rate * times, self.seconds / 2, self.warm_up / 2) for times in self.curve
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
)
"""Shows that everything works. Its figures mean nothing."""
