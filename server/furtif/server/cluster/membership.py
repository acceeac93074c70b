"""One term of a node: from joining the cluster until it stops, or can no longer be sure of its place.

Whatever goes wrong, the cure is the same. The node drops its rooms, closes its sockets, and joins afresh.
"""

import asyncio
import logging
import secrets
import ssl
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from functools import partial
from typing import NamedTuple

from aiomqtt import MqttError

from furtif.server.app import Running, Settings, make_lobby, running
from furtif.server.cluster.admin import ClusterOperator
from furtif.server.cluster.leases import LEASE, RENEW_EVERY, Leases
from furtif.server.cluster.peers import Peers
from furtif.server.cluster.router import ClusterLobby
from furtif.server.cluster.transport import Gap, Wire, topic_of
from furtif.server.mqtt.client import connected
from furtif.server.mqtt.feed.publishing import published
from furtif.server.mqtt.reconnecting import BrokerRefused, refusal_in, silence_in
from furtif.server.mqtt.url import BrokerAddress
from furtif.server.ops.admin import Operator
from furtif.server.store.interface import StoreError
from furtif.server.store.postgres.database import Database
from furtif.server.store.postgres.store import PostgresStore

log = logging.getLogger(__name__)


class LeaseLost(Exception):
    """Why a term ends, or cannot begin. The message is one line, fit for an operator."""


class Term(NamedTuple):
    server: Running
    operator: Operator
    ended: asyncio.Future[str]
    """With the cause."""


@asynccontextmanager
async def term(database: Database, broker: BrokerAddress, settings: Settings) -> AsyncIterator[Term]:
    """Raises `LeaseLost`, `StoreError` or `ListenError` if it cannot begin."""
    leases = await Leases.for_a_new_term(database)
    ((key,),) = await database.fetch("SELECT key FROM cluster")
    wire, store = Wire(broker.prefix, key, leases.epoch), PostgresStore(database, leases.epoch)
    peers = Peers(leases, wire)
    lobby = make_lobby(store, settings, partial(ClusterLobby, peers))
    operator, duties = ClusterOperator(lobby, store), _Duties(lobby, broker)
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(aclosing(lobby.services.bot_pool))
        try:
            tls = ssl.create_default_context() if broker.secure else None
            client = await stack.enter_async_context(
                connected(broker, f"furtif{secrets.token_hex(8)}", None, tls)
            )
            await client.subscribe(topic_of(broker.prefix, leases.epoch))
        except MqttError as error:
            raise LeaseLost(f"the MQTT broker at {broker} {refusal_in(error) or silence_in(error)}") from None
        await stack.enter_async_context(aclosing(duties))
        stack.push_async_callback(lobby.stop)
        await leases.enter()
        peers.itself.heard_at = time.monotonic()
        peers.itself.tell("greeting")
        await peers.take_roll(leases.living)
        duties.start(
            wire.speak(client), wire.listen(client, peers.hear), duties.renew(), duties.tidy(), duties.watch()
        )
        await duties.until(duties.has_been_greeted)
        duties.start(duties.publish_if_eldest())
        yield Term(await stack.enter_async_context(running(store, settings, lobby)), operator, duties.ended)


class _Duties:
    """Each lasts as long as the term, and ends it by failing."""

    def __init__(self, lobby: ClusterLobby, broker: BrokerAddress) -> None:
        self._lobby, self._peers, self._broker = lobby, lobby.peers, broker
        self._tasks: list[asyncio.Task[None]] = []
        self._trouble = "this node was held up for too long"
        self.ended: asyncio.Future[str] = asyncio.get_running_loop().create_future()

    def start(self, *duties: Coroutine[object, None, None]) -> None:
        for duty in duties:
            self._tasks.append(asyncio.create_task(duty))
            self._tasks[-1].add_done_callback(self._end)

    async def aclose(self) -> None:
        # In Python 3.11 the MQTT library's `wait_for` can swallow a cancellation.
        while left := [task for task in self._tasks if task.cancel()]:
            await asyncio.wait(left, timeout=LEASE)

    async def until(self, condition: Callable[[], bool]) -> None:
        while not (condition() or self.ended.done()):
            self._peers.news.clear()
            await self._peers.news.wait()
        if self.ended.done():
            raise LeaseLost(self.ended.result())

    def has_been_greeted(self) -> bool:
        """Before that, a room that we loaded would not know who is connected."""
        own = self._peers.itself
        return own.has_greeted and all(
            each.has_greeted or each.epoch > own.epoch for each in self._peers.living.values()
        )

    async def renew(self) -> None:
        while True:
            await asyncio.sleep(RENEW_EVERY)
            try:
                await self._peers.take_roll(self._peers.leases.renew)
                self._trouble = "this node was held up for too long"
            except StoreError as error:
                self._trouble = str(error)

    async def tidy(self) -> None:
        while True:
            await asyncio.sleep(RENEW_EVERY)
            with suppress(StoreError):
                await self._lobby.rooms.release_idle()

    async def watch(self) -> None:
        """Beats also bring a gap to light when the lost packet was the last."""
        peers, broker = self._peers, f"the MQTT broker at {self._broker}"
        while peers.leases.are_good:
            for peer in (peers.itself, *peers.living.values()):
                peer.tell("beat")
            now = time.monotonic()
            if now - peers.itself.heard_at > LEASE:
                topics = topic_of(self._broker.prefix, "#")
                raise LeaseLost(f"{broker} passes nothing on: its ACL must let us read and write {topics}")
            # Only the younger gives way, so that a node that is set up wrongly cannot unseat the others.
            if any(
                now - each.heard_at > 2 * LEASE
                for each in peers.living.values()
                if each.epoch < peers.itself.epoch
            ):
                raise LeaseLost(
                    f"another node is not heard through {broker}: all need the same one, and the same prefix"
                )
            await asyncio.sleep(min(RENEW_EVERY, peers.leases.good_until - now))
        raise LeaseLost(f"its lease has lapsed: {self._trouble}")

    async def publish_if_eldest(self) -> None:
        await self.until(lambda: self._peers.is_eldest)
        async with published(self._broker) as feed:
            self._lobby.listings.publish_to(feed)
            await asyncio.Event().wait()

    def _end(self, duty: asyncio.Task[None]) -> None:
        if duty.cancelled():
            return
        error, cause = duty.exception(), f"the MQTT broker at {self._broker} is gone"
        if isinstance(error, LeaseLost | BrokerRefused):
            cause = str(error)
        elif isinstance(error, Gap):
            cause = f"the MQTT broker at {self._broker} has dropped a packet"
        elif error and not isinstance(error, MqttError):
            log.error("a node's term is ended by a bug", exc_info=error)
            cause = "it has a bug"
        if not self.ended.done():
            self.ended.set_result(cause)
        self._peers.news.set()
