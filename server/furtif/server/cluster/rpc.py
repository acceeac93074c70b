"""Calls from one node to another, and finding the node that holds a lease."""

import asyncio
import itertools
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

from furtif.protocol.errors import Refusal
from furtif.server.cluster.messages import Answer, Ask, Call, Message
from furtif.server.cluster.ownership import LeaseOwnership
from furtif.server.cluster.peers import Peer, Peers
from furtif.server.runtime.ownership import HeldElsewhere, NodeStopped
from furtif.server.runtime.refusals import store_failed
from furtif.server.store.group_commit import GroupCommit
from furtif.server.store.interface import StoreError

log = logging.getLogger(__name__)

T = TypeVar("T")
AnyCall = TypeVar("AnyCall", bound=Call[Any])


class Rpc:
    def __init__(self, peers: Peers, ownership: LeaseOwnership, commits: GroupCommit) -> None:
        self._peers, self._ownership, self._commits = peers, ownership, commits
        self._tasks: set[asyncio.Task[object]] = set()
        self._handlers: dict[type[Message], Callable[[Peer, Any], Coroutine[object, None, object]]] = {}
        peers.on(Ask, self._take_call)

    def on(
        self, kind: type[AnyCall], handler: Callable[[Peer, AnyCall], Coroutine[object, None, object]]
    ) -> None:
        """`handler` may raise `Refusal` or `HeldElsewhere`, which the caller then gets."""
        self._handlers[kind] = handler

    async def at_holder(
        self, name: str, here: Callable[[], Awaitable[T]], there: Callable[[Peer], Awaitable[T]]
    ) -> T:
        """`here` raises `HeldElsewhere` unless the lease is ours or free. Raises `NodeStopped`."""
        for tries in itertools.count():
            try:
                return await here()
            except HeldElsewhere as held:
                peer = self._peers.get(held.epoch)
            try:
                if peer:
                    return await there(peer)
            except HeldElsewhere:
                await asyncio.sleep(min(0.01 * tries, 0.2))
            self._ownership.holders.pop(name, None)
        raise AssertionError

    def spawn(self, work: Coroutine[object, None, object]) -> asyncio.Task[object]:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._ended)
        return task

    def cancel(self) -> None:
        for task in self._tasks:
            task.cancel()

    def _ended(self, task: asyncio.Task[object]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()) and not isinstance(error, NodeStopped):
            log.error("work for the cluster has failed", exc_info=error)

    def _take_call(self, peer: Peer, ask: Ask) -> None:
        work = self._handlers[type(ask.call)](peer, ask.call) if ask.call else _unknown()
        # A task that is cancelled before it begins never gets to its work.
        self.spawn(self._answer(peer, ask.number, work)).add_done_callback(lambda _: work.close())

    async def _answer(self, peer: Peer, number: int, work: Awaitable[object]) -> None:
        """If we leave the cluster first, the other node learns that instead."""
        try:
            answer = Answer(number, "done", await work)
        except HeldElsewhere as held:
            answer = Answer(number, "elsewhere", held.epoch)
        except Refusal as refusal:
            answer = Answer(number, "refused", (refusal.code, refusal.message))
        except NodeStopped:
            return
        except Exception as error:
            log.error("cannot serve another node: %s", error, exc_info=not isinstance(error, StoreError))
            answer = Answer(number, "refused", (store_failed().code, store_failed().message))
        # After the commit, so that it shares a packet with the room's messages.
        self._commits.append([], lambda _: peer.tell(answer))


async def _unknown() -> None:
    raise Refusal(
        "bad_message", "another node of this server is too old for that; try again after its upgrade"
    )
