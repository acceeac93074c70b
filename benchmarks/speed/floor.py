"""The floor's driver. It records Furtif's frames for each action, and has the floor send the same."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from itertools import cycle
from pathlib import Path
from time import perf_counter

from benchmarks.speed.floor_server import ORDER
from furtif.bench.connections import Connector, LoadConnection
from furtif.bench.counters import Counters
from furtif.bench.load_table import SEATS, Driver, LoadTable
from furtif.bench.rest_table import RestTable
from furtif.bench.servers import Target, launched


@dataclass(slots=True)
class RecordedAction:
    """One action, and all that its table was sent until the next: after a game's last, the new deal too."""

    actor: int = 0
    request_bytes: int = 0
    reveals: bool = False
    frames: list[tuple[int, int, bool]] = field(default_factory=list)
    """As in `ORDER`."""

    def request(self) -> bytes:
        orders = b"".join(ORDER.pack(*frame) for frame in self.frames)
        return (bytes([len(self.frames)]) + orders).ljust(self.request_bytes, b"\0")


def recording(recorded: list[RecordedAction]) -> Driver:
    """Furtif's driver, which also adds each action of the measured part to `recorded`."""

    class RecordingTable(RestTable):
        _action: RecordedAction | None = None

        def act(self) -> bool:
            self._action = action = (
                RecordedAction() if perf_counter() >= self.counters.measured_from else None
            )
            reveals = super().act()
            if action:
                action.reveals = reveals
                recorded.append(action)
            return reveals

        def send(self, seat: int, request: bytes) -> None:
            super().send(seat, request)
            if self._action and not self._action.request_bytes:
                self._action.actor, self._action.request_bytes = seat, len(request)

        def on_message(self, seat: int, message: bytes) -> None:
            if self._action:
                self._action.frames.append((seat, len(message), False))
            super().on_message(seat, message)

        def confirm(self, seat: int) -> None:
            if self._action:
                self._action.frames[-1] = (seat, self._action.frames[-1][1], True)
            super().confirm(seat)

    return RecordingTable.open


class FloorTable(LoadTable):
    def __init__(
        self,
        counters: Counters,
        sockets: Sequence[LoadConnection],
        script: Iterator[tuple[RecordedAction, bytes]],
    ) -> None:
        self._script = script
        super().__init__(counters, sockets)

    def act(self) -> bool:
        action, request = next(self._script)
        self.sockets[action.actor].send(request)
        return action.reveals

    def on_message(self, seat: int, message: bytes) -> None:
        if message[0]:
            self.confirm(seat)


def replaying(recorded: Sequence[RecordedAction]) -> Driver:
    """The tables share the recording and loop over it: a run as long as Furtif's sends each action once."""
    answered = (action for action in recorded if sum(tells for *_, tells in action.frames) == SEATS)
    script = cycle([(action, action.request()) for action in answered])

    async def open_table(connector: Connector, number: int) -> LoadTable:
        sockets = [await connector.connect(f"/{number}/{seat}") for seat in range(SEATS)]
        for socket in sockets:
            await socket.receive()
        return FloorTable(connector.counters, sockets, script)

    return open_table


def own_floor() -> AbstractContextManager[Target]:
    return launched([sys.executable, "-P", str(Path(__file__).with_name("floor_server.py"))])
