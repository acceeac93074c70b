"""A table of four as the engine sees it. Each kind of server has a subclass, which speaks its protocol."""

import asyncio
import math
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Awaitable, Callable, Sequence
from functools import partial
from time import perf_counter

from furtif.bench.connections import Connector, LoadConnection
from furtif.bench.counters import Counters

SEATS = 4
EVERY_SEAT = (1 << SEATS) - 1


class LoadTable(ABC):
    """Four connections that play one game, with one action under way at a time.

    An action that falls due meanwhile waits here, and its wait counts: a slow server cannot hide its queue.
    """

    def __init__(self, counters: Counters, sockets: Sequence[LoadConnection]) -> None:
        self.counters, self.sockets = counters, sockets
        self._pending: deque[float] = deque()
        """When each action was due that the seats have not all been told of."""
        self._unconfirmed = 0
        self._busy = self._reveals = False
        self._idle: asyncio.Future[None] | None = None
        for seat, socket in enumerate(sockets):
            socket.listen(partial(self.on_message, seat))

    @abstractmethod
    def act(self) -> bool:
        """Send one action. Returns whether it is a turn's last commit."""

    @abstractmethod
    def on_message(self, seat: int, message: bytes) -> None:
        """Calls `confirm` if the message shows the action to this seat."""

    def follow_up(self) -> None:
        """Every seat has been told. Calls `resume`, now or once the table can play again."""
        self.resume()

    async def add_spectator(self, connector: Connector) -> LoadConnection:
        raise NotImplementedError(f"{type(self).__name__} takes no spectators")

    def offer(self, due: float) -> None:
        self._pending.append(due)
        if not self._busy:
            self.resume()

    def confirm(self, seat: int) -> None:
        if not self._unconfirmed & 1 << seat:
            self.counters.errors["unexpected_update"] += 1
            return
        self._unconfirmed ^= 1 << seat
        if not self._unconfirmed:
            self.counters.actions += 1
            self.counters.time(self._pending.popleft(), perf_counter(), self._reveals)
            self.follow_up()

    def pause(self) -> None:
        """No action is sent until `resume`."""
        self._busy = True

    def resume(self) -> None:
        self._busy = bool(self._pending)
        if self._busy:
            self._unconfirmed = EVERY_SEAT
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
        for due in self._pending:
            self.counters.errors["unanswered"] += 1
            self.counters.time(due, now, reveals=True)


Driver = Callable[[Connector, int], Awaitable[LoadTable]]
"""Seats four players at the table of this number, ready for its first action."""
