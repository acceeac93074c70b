"""A table of four as the engine sees it. Each kind of server has a subclass, which speaks its protocol."""

import asyncio
import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from time import perf_counter

from furtif.bench.connections import Dialer, Socket
from furtif.bench.counters import Tally

SEATS = 4
EVERY_SEAT = (1 << SEATS) - 1


class Table(ABC):
    """One action is under way at a time, since the next depends on it.

    One that falls due meanwhile waits here, and its wait counts: a slow server cannot hide its queue.
    """

    def __init__(self, tally: Tally, sockets: Sequence[Socket]) -> None:
        self.tally, self.sockets = tally, sockets
        self._owed: deque[float] = deque()
        """When each action was due that the seats have not all been told of."""
        self._untold = 0
        self._busy = self._reveals = False
        self._idle: asyncio.Future[None] | None = None
        for seat, socket in enumerate(sockets):
            socket.listen(partial(self.hear, seat))

    @abstractmethod
    def act(self) -> bool:
        """Send one action. Returns whether it is a turn's last commit."""

    @abstractmethod
    def hear(self, seat: int, message: bytes) -> None:
        """Calls `told` if the message shows the action to this seat."""

    def follow_up(self) -> None:
        """Every seat has been told. Calls `go_on`, now or once the table can play again."""
        self.go_on()

    async def add_spectator(self, dialer: Dialer) -> Socket:
        raise NotImplementedError(f"{type(self).__name__} takes no spectators")

    def offer(self, due: float) -> None:
        self._owed.append(due)
        if not self._busy:
            self.go_on()

    def told(self, seat: int) -> None:
        if not self._untold & 1 << seat:
            self.tally.errors["unexpected_update"] += 1
            return
        self._untold ^= 1 << seat
        if not self._untold:
            self.tally.actions += 1
            self.tally.time(self._owed.popleft(), perf_counter(), self._reveals)
            self.follow_up()

    def hold(self) -> None:
        """No action is sent until `go_on`."""
        self._busy = True

    def go_on(self) -> None:
        self._busy = bool(self._owed)
        if self._busy:
            self._untold = EVERY_SEAT
            self._reveals = self.act()
        elif self._idle and not self._idle.done():
            self._idle.set_result(None)

    async def play(self, actions: int) -> None:
        """As fast as the server answers, and not timed."""
        for _ in range(actions):
            self.offer(-math.inf)
        await self.caught_up()

    async def caught_up(self) -> None:
        if self._busy:
            self._idle = asyncio.get_running_loop().create_future()
            await self._idle

    def give_up(self) -> None:
        """What is still owed counts with the time that it has waited, which is the least that it took."""
        now = perf_counter()
        for due in self._owed:
            self.tally.errors["unanswered"] += 1
            self.tally.time(due, now, reveals=True)


Driver = Callable[[Dialer, int], Awaitable[Table]]
"""Seats four players at the table of this number, ready for its first action."""
