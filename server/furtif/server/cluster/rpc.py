"""Work that one node does for another, and how it finds the node that holds a lease."""

import asyncio
import itertools
import logging
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

from furtif.protocol.errors import Refusal
from furtif.server.cluster.ownership import LeasedRooms
from furtif.server.cluster.peers import Elsewhere, Gone, Peer, Peers
from furtif.server.runtime.runner import store_failed
from furtif.server.store.group_commit import GroupCommit
from furtif.server.store.interface import StoreError

log = logging.getLogger(__name__)

T = TypeVar("T")


class Errands:
    def __init__(self, peers: Peers, rooms: LeasedRooms, commits: GroupCommit) -> None:
        self._peers, self._rooms, self._commits = peers, rooms, commits
        self._tasks: set[asyncio.Task[object]] = set()
        self.does: dict[str, Callable[..., Coroutine[object, None, object]]] = {}
        """By verb. Each is given the node that asks, and may raise `Refusal` or `Elsewhere`."""
        peers.hears["ask"] = self._take_question

    async def at_holder(
        self, name: str, here: Callable[[], Awaitable[T]], there: Callable[[Peer], Awaitable[T]]
    ) -> T:
        """`here` raises `Elsewhere` unless the lease is ours or free. Raises `Gone`."""
        for tries in itertools.count():
            try:
                return await here()
            except Elsewhere as held:
                peer = self._peers.get(held.epoch)
            try:
                if peer:
                    return await there(peer)
            except Elsewhere:
                await asyncio.sleep(min(0.01 * tries, 0.2))
            self._rooms.holders.pop(name, None)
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
        if not task.cancelled() and (error := task.exception()) and not isinstance(error, Gone):
            log.error("work for the cluster has failed", exc_info=error)

    def _take_question(self, peer: Peer, number: int, verb: str, *arguments: object) -> None:
        work = self.does.get(verb, _unknown)(peer, *arguments)
        # A task that is cancelled before it begins never gets to its work.
        self.spawn(self._answer(peer, number, work)).add_done_callback(lambda _: work.close())

    async def _answer(self, peer: Peer, number: int, work: Awaitable[object]) -> None:
        """If our term ends first, the other node learns that instead."""
        answer: tuple[str, Any]
        try:
            answer = "done", await work
        except Elsewhere as held:
            answer = "elsewhere", held.epoch
        except Refusal as refusal:
            answer = "refused", (refusal.code, refusal.message)
        except Gone:
            return
        except Exception as error:
            log.error("cannot serve another node: %s", error, exc_info=not isinstance(error, StoreError))
            answer = "refused", (store_failed().code, store_failed().message)
        # After the commit, so that it shares a packet with the room's mail.
        self._commits.append([], lambda _: peer.tell("answer", number, *answer))


async def _unknown(*_: object) -> None:
    raise Refusal(
        "bad_message", "another node of this server is too old for that; try again after its upgrade"
    )
