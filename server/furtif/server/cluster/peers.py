"""The other nodes, as one term of this node knows them."""

import asyncio
import itertools
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any

from furtif.protocol.errors import Refusal
from furtif.server.cluster.leases import Leases
from furtif.server.cluster.transport import Message, Wire
from furtif.server.store.interface import StoreError

LEAVE_WITHIN = 1.0


class Gone(Exception):
    """A node's term, or ours, has ended before it answered. It may have done what it was asked."""


class Elsewhere(Exception):
    """Another node holds the lease."""

    def __init__(self, epoch: int) -> None:
        self.epoch = epoch


class Peer:
    def __init__(self, epoch: int, wire: Wire) -> None:
        self.epoch, self._wire = epoch, wire
        self.heard_at = time.monotonic()
        self.has_greeted = False
        """Whether it has told us of all its connections and public rooms."""
        self._is_gone = False
        self._calls: dict[int, asyncio.Future[Any]] = {}
        self._numbers = itertools.count()

    def tell(self, *message: object) -> None:
        self._wire.send(self.epoch, *message)

    async def ask(self, *question: object) -> Any:
        """Raises `Refusal`, `Elsewhere` or `Gone`."""
        if self._is_gone:
            raise Gone
        number = next(self._numbers)
        answer = self._calls[number] = asyncio.get_running_loop().create_future()
        self.tell("ask", number, *question)
        try:
            return await answer
        finally:
            del self._calls[number]

    def take_answer(self, number: int, how: str, what: Any) -> None:
        if (answer := self._calls.get(number)) and not answer.done():
            if how == "done":
                answer.set_result(what)
            else:
                answer.set_exception(Refusal(*what) if how == "refused" else Elsewhere(what))

    def give_up(self) -> None:
        self._is_gone = True
        for answer in self._calls.values():
            if not answer.done():
                answer.set_exception(Gone())


class Peers:
    """Each part of a node adds the kinds of message that it `hears`. An unknown kind is passed over."""

    def __init__(self, leases: Leases, wire: Wire) -> None:
        self.leases, self._wire = leases, wire
        self.living: dict[int, Peer] = {}
        self.itself = Peer(leases.epoch, wire)
        """Heard through the broker like any other, which shows that the broker carries our packets."""
        self._dead: set[int] = set()
        self._has_left = False
        self.news = asyncio.Event()
        """Set when a peer greets us, or is gone."""
        self.on_meeting: list[Callable[[Peer], None]] = []
        self.on_parting: list[Callable[[Peer], None]] = []
        self.hears: dict[str, Callable[..., object]] = {
            "greeting": self._take_greeting,
            "gone": lambda _, epoch: self.bury(epoch),
            "answer": Peer.take_answer,
        }

    @property
    def is_eldest(self) -> bool:
        return all(epoch > self.leases.epoch for epoch in self.living)

    def tell_all(self, *message: object) -> None:
        for peer in self.living.values():
            peer.tell(*message)

    def get(self, epoch: int) -> Peer | None:
        """None if its term has ended, or ours."""
        if epoch == self.leases.epoch:
            return self.itself
        if epoch in self._dead or not self.leases.are_good:
            return None
        if epoch not in self.living:
            peer = self.living[epoch] = Peer(epoch, self._wire)
            for greet in self.on_meeting:
                greet(peer)
            peer.tell("greeting")
        return self.living[epoch]

    def hear(self, sender: int, message: Message) -> None:
        if peer := self.get(sender):
            peer.heard_at = time.monotonic()
            if handler := self.hears.get(message[0]):
                handler(peer, *message[1:])

    async def take_roll(self, reading: Callable[[], Awaitable[set[int]]]) -> None:
        known = set(self.living)  # one that is met while we read may be too young to be on the roll
        roll = await reading()
        for epoch in known - roll:
            self.bury(epoch)
        for epoch in roll:
            self.get(epoch)

    def bury(self, epoch: int) -> None:
        """The others are told first, so that none takes a late word of the dead after one of its heir's."""
        if epoch in self._dead or epoch == self.leases.epoch:
            return
        self._dead.add(epoch)
        peer = self.living.pop(epoch, None)
        self.tell_all("gone", epoch)
        if peer:
            peer.give_up()
            for part in self.on_parting:
                part(peer)
            self.news.set()

    async def leave(self) -> None:
        """End our term, and hand our rooms over at once if the database and the broker allow."""
        if self._has_left:
            return
        self._has_left = True
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(LEAVE_WITHIN):
                    await self._wire.flush()
            with suppress(StoreError, TimeoutError):
                async with asyncio.timeout(LEAVE_WITHIN):
                    await self.leases.leave()
                    self.tell_all("gone", self.leases.epoch)
                    await self._wire.flush()
        finally:
            for peer in self.living.values():
                peer.give_up()

    def _take_greeting(self, peer: Peer) -> None:
        peer.has_greeted = True
        self.news.set()
