"""The floor's driver. It tapes Furtif's frames for each action, and has the floor send the same."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from time import perf_counter

from benchmarks.speed.floor_server import ORDER
from furtif.bench.connections import Dialer, Socket
from furtif.bench.counters import Tally
from furtif.bench.load_table import SEATS, Driver, Table
from furtif.bench.rest_table import RestTable
from furtif.bench.servers import Target, launched


@dataclass(slots=True)
class Beat:
    """One action, and all that its table was sent until the next: after a game's last, the new deal too."""

    actor: int = 0
    request_bytes: int = 0
    reveals: bool = False
    frames: list[tuple[int, int, bool]] = field(default_factory=list)
    """As in `ORDER`."""

    def request(self) -> bytes:
        orders = b"".join(ORDER.pack(*frame) for frame in self.frames)
        return (bytes([len(self.frames)]) + orders).ljust(self.request_bytes, b"\0")


def taping(tape: list[Beat]) -> Driver:
    """Furtif's driver, which also adds each action of the measured part to `tape`."""

    class TapedTable(RestTable):
        _beat: Beat | None = None

        def act(self) -> bool:
            self._beat = beat = Beat() if perf_counter() >= self.tally.measured_from else None
            reveals = super().act()
            if beat:
                beat.reveals = reveals
                tape.append(beat)
            return reveals

        def send(self, seat: int, request: bytes) -> None:
            super().send(seat, request)
            if self._beat and not self._beat.request_bytes:
                self._beat.actor, self._beat.request_bytes = seat, len(request)

        def hear(self, seat: int, message: bytes) -> None:
            if self._beat:
                self._beat.frames.append((seat, len(message), False))
            super().hear(seat, message)

        def told(self, seat: int) -> None:
            if self._beat:
                self._beat.frames[-1] = (seat, self._beat.frames[-1][1], True)
            super().told(seat)

    return TapedTable.open


class FloorTable(Table):
    def __init__(self, tally: Tally, sockets: Sequence[Socket], script: Iterator[tuple[Beat, bytes]]) -> None:
        self._script = script
        super().__init__(tally, sockets)

    def act(self) -> bool:
        beat, request = next(self._script)
        self.sockets[beat.actor].send(request)
        return beat.reveals

    def hear(self, seat: int, message: bytes) -> None:
        if message[0]:
            self.told(seat)


def replaying(tape: Sequence[Beat]) -> Driver:
    """The tables share the tape, and go round it, so a run as long as Furtif's sends each beat once."""
    answered = (beat for beat in tape if sum(tells for *_, tells in beat.frames) == SEATS)
    script = cycle([(beat, beat.request()) for beat in answered])

    async def open_table(dialer: Dialer, number: int) -> Table:
        sockets = [await dialer.dial(f"/{number}/{seat}") for seat in range(SEATS)]
        for socket in sockets:
            await socket.receive()
        return FloorTable(dialer.tally, sockets, script)

    return open_table


def own_floor() -> AbstractContextManager[Target]:
    return launched([sys.executable, "-P", str(Path(__file__).with_name("floor_server.py"))])
