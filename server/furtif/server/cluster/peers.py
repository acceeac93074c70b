"""The other nodes, as this one knows them since it last joined."""

import asyncio
import itertools
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress
from typing import Any, TypeVar

from furtif.protocol.errors import Refusal
from furtif.server.cluster.leases import Leases
from furtif.server.cluster.messages import Answer, Ask, Call, Greeting, Message, Named, Result, Stopped
from furtif.server.cluster.transport import NodeTransport
from furtif.server.runtime.ownership import HeldElsewhere, NodeStopped
from furtif.server.store.interface import StoreError

LEAVE_WITHIN = 1.0


AnyMessage = TypeVar("AnyMessage", bound=Message)


class Peer:
    """Another node, for as long as its epoch lasts."""

    def __init__(self, epoch: int, transport: NodeTransport) -> None:
        self.epoch, self._transport = epoch, transport
        self.heard_at = time.monotonic()
        self.has_greeted = False
        """Whether it has told us of all its connections and public rooms."""
        self.name: str | None = None
        """By which the proxy leads to it."""
        self._is_gone = False
        self._calls: dict[int, asyncio.Future[Any]] = {}
        self._numbers = itertools.count()

    def tell(self, message: Message) -> None:
        self._transport.send(self.epoch, message)

    async def ask(self, call: Call[Result]) -> Result:
        """Raises `Refusal`, `HeldElsewhere` or `NodeStopped`."""
        if self._is_gone:
            raise NodeStopped
        number = next(self._numbers)
        result: asyncio.Future[Result] = asyncio.get_running_loop().create_future()
        self._calls[number] = result
        self.tell(Ask(number, call))
        try:
            return await result
        finally:
            del self._calls[number]

    def take_name(self, named: Named) -> None:
        self.name = named.name

    def take_answer(self, answer: Answer) -> None:
        if (result := self._calls.get(answer.number)) and not result.done():
            if answer.how == "done":
                result.set_result(answer.what)
            else:
                is_refusal = answer.how == "refused"
                result.set_exception(Refusal(*answer.what) if is_refusal else HeldElsewhere(answer.what))

    def give_up(self) -> None:
        self._is_gone = True
        for answer in self._calls.values():
            if not answer.done():
                answer.set_exception(NodeStopped())


class Peers:
    """The living nodes. Each part of this node says, with `on`, which of their messages it handles."""

    def __init__(self, leases: Leases, transport: NodeTransport, name: str | None) -> None:
        self.leases, self._transport, self._name = leases, transport, name
        self.living: dict[int, Peer] = {}
        self.itself = Peer(leases.epoch, transport)
        """Heard through the broker like any other, which shows that the broker carries our packets."""
        self._dead: set[int] = set()
        self._has_left = False
        self.news = asyncio.Event()
        """Set when a peer greets us, or is gone."""
        self.on_meeting: list[Callable[[Peer], None]] = []
        self.on_parting: list[Callable[[Peer], None]] = []
        self.handlers: dict[type[Message], Callable[[Peer, Any], None]] = {}
        self.on(Greeting, self._take_greeting)
        self.on(Named, Peer.take_name)
        self.on(Stopped, lambda _, stopped: self.remove(stopped.epoch))
        self.on(Answer, Peer.take_answer)

    def on(self, kind: type[AnyMessage], handler: Callable[[Peer, AnyMessage], None]) -> None:
        self.handlers[kind] = handler

    @property
    def joined_first(self) -> bool:
        return all(epoch > self.leases.epoch for epoch in self.living)

    def tell_all(self, message: Message) -> None:
        for peer in self.living.values():
            peer.tell(message)

    def get(self, epoch: int) -> Peer | None:
        """None if that node has left the cluster, or this one has."""
        if epoch == self.leases.epoch:
            return self.itself
        if epoch in self._dead or not self.leases.are_good:
            return None
        if epoch not in self.living:
            peer = self.living[epoch] = Peer(epoch, self._transport)
            for greet in self.on_meeting:
                greet(peer)
            if self._name:
                peer.tell(Named(self._name))
            peer.tell(Greeting())
        return self.living[epoch]

    def receive(self, sender: int, message: Message | None) -> None:
        if peer := self.get(sender):
            peer.heard_at = time.monotonic()
            if message and (handler := self.handlers.get(type(message))):
                handler(peer, message)

    async def update(self, reading: Callable[[], Awaitable[set[int]]]) -> None:
        known = set(self.living)  # a node that is met while we read may have joined after the reading
        living = await reading()
        for epoch in known - living:
            self.remove(epoch)
        for epoch in living:
            self.get(epoch)

    def remove(self, epoch: int) -> None:
        """The others are told first, or its late messages could follow those of its rooms' new holder."""
        if epoch in self._dead or epoch == self.leases.epoch:
            return
        self._dead.add(epoch)
        peer = self.living.pop(epoch, None)
        self.tell_all(Stopped(epoch))
        if peer:
            peer.give_up()
            for part in self.on_parting:
                part(peer)
            self.news.set()

    async def leave(self) -> None:
        """Leave the cluster, and hand our rooms over at once if the database and the broker allow."""
        if self._has_left:
            return
        self._has_left = True
        try:
            with suppress(TimeoutError):
                async with asyncio.timeout(LEAVE_WITHIN):
                    await self._transport.flush()
            with suppress(StoreError, TimeoutError):
                async with asyncio.timeout(LEAVE_WITHIN):
                    await self.leases.leave()
                    self.tell_all(Stopped(self.leases.epoch))
                    await self._transport.flush()
        finally:
            for peer in self.living.values():
                peer.give_up()

    def _take_greeting(self, peer: Peer, _: Greeting) -> None:
        peer.has_greeted = True
        self.news.set()
