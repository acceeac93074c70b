"""A node's membership: from joining the cluster until it stops, or can no longer be sure of its leases.

Whatever goes wrong, the cure is the same. The node drops its rooms, closes its sockets, and joins afresh.
"""

import asyncio
import logging
import secrets
import ssl
import time
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from typing import NamedTuple

from aiomqtt import MqttError

from furtif.server.app import Core, Running, Settings, listening
from furtif.server.cluster.admin import ClusterScope
from furtif.server.cluster.holder import Holder
from furtif.server.cluster.leases import LEASE, RENEW_EVERY, Leases
from furtif.server.cluster.listings import Listings
from furtif.server.cluster.messages import Beat, GameRated, Greeting
from furtif.server.cluster.ownership import LeaseOwnership
from furtif.server.cluster.peers import Peers
from furtif.server.cluster.router import ClusterRouter
from furtif.server.cluster.rpc import Rpc
from furtif.server.cluster.transport import NodeTransport, PacketLost, topic_of
from furtif.server.mqtt.client import connected
from furtif.server.mqtt.feed.publishing import published
from furtif.server.mqtt.reconnecting import refusal_in, silence_in
from furtif.server.mqtt.url import BrokerAddress, BrokerRefused
from furtif.server.store.interface import StoreError
from furtif.server.store.postgres.database import Database
from furtif.server.store.postgres.store import PostgresStore

log = logging.getLogger(__name__)


class LeaseLost(Exception):
    """Why a membership ends, or cannot begin. The message is one line, fit for an operator."""


class Membership(NamedTuple):
    server: Running
    peers: Peers
    router: ClusterRouter
    ended: asyncio.Future[str]
    """With the cause."""


@asynccontextmanager
async def joined(database: Database, broker: BrokerAddress, settings: Settings) -> AsyncIterator[Membership]:
    """Raises `LeaseLost`, `StoreError` or `ListenError` if the node cannot join."""
    leases = await Leases.with_a_new_epoch(database)
    ((key,),) = await database.fetch("SELECT key FROM cluster")
    transport = NodeTransport(broker.prefix, key, leases.epoch)
    peers = Peers(leases, transport, settings.node_name)
    ownership = LeaseOwnership(peers)
    core = Core(PostgresStore(database, leases.epoch), settings, ownership)
    listings = core.services.public_rooms.feed = Listings(peers, core.services.public_rooms)
    core.services.ladder_followers.tell_other_nodes = lambda: peers.tell_all(GameRated())
    peers.on(GameRated, lambda *_: core.services.ladder_followers.ladder_changed())
    rpc = Rpc(peers, ownership, core.services.commits)
    router, scope = ClusterRouter(core, peers, ownership, rpc), ClusterScope(core.admin_scope, peers, rpc)
    upkeep = _Upkeep(peers, broker)
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(aclosing(core.services.bot_pool))
        try:
            tls = ssl.create_default_context() if broker.secure else None
            client = await stack.enter_async_context(
                connected(broker, f"furtif{secrets.token_hex(8)}", None, tls)
            )
            await client.subscribe(topic_of(broker.prefix, leases.epoch))
        except MqttError as error:
            raise LeaseLost(f"the MQTT broker at {broker} {refusal_in(error) or silence_in(error)}") from None
        await stack.enter_async_context(aclosing(upkeep))
        stack.push_async_callback(router.stop)
        await leases.enter()
        peers.itself.heard_at = time.monotonic()
        peers.itself.tell(Greeting())
        await peers.update(leases.living)
        upkeep.start(transport.send_all(client), transport.receive_all(client, peers.receive))
        upkeep.start(upkeep.renew(), _release_idle_leases(router.holder), upkeep.watch())
        await upkeep.until(upkeep.has_been_greeted)
        upkeep.start(upkeep.publish_if_first(listings))
        async with listening(core, router, scope) as server:
            yield Membership(server, peers, router, upkeep.ended)


async def _release_idle_leases(holder: Holder) -> None:
    while True:
        await asyncio.sleep(RENEW_EVERY)
        with suppress(StoreError):
            await holder.release_idle()


class _Upkeep:
    """The tasks that last as long as the membership. One that fails ends it."""

    def __init__(self, peers: Peers, broker: BrokerAddress) -> None:
        self._peers, self._broker = peers, broker
        self._tasks: list[asyncio.Task[None]] = []
        self._trouble = "this node was held up for too long"
        self.ended: asyncio.Future[str] = asyncio.get_running_loop().create_future()

    def start(self, *tasks: Coroutine[object, None, None]) -> None:
        for task in tasks:
            self._tasks.append(asyncio.create_task(task))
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
                await self._peers.update(self._peers.leases.renew)
                self._trouble = "this node was held up for too long"
            except StoreError as error:
                self._trouble = str(error)

    async def watch(self) -> None:
        """Beats also show that a packet was lost when no other follows it."""
        peers, broker = self._peers, f"the MQTT broker at {self._broker}"
        while peers.leases.are_good:
            for peer in (peers.itself, *peers.living.values()):
                peer.tell(Beat())
            now = time.monotonic()
            if now - peers.itself.heard_at > LEASE:
                topics = topic_of(self._broker.prefix, "#")
                raise LeaseLost(f"{broker} passes nothing on: its ACL must let us read and write {topics}")
            # Only the later to join leaves, so that a node that is set up wrongly cannot expel the others.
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

    async def publish_if_first(self, listings: Listings) -> None:
        await self.until(lambda: self._peers.joined_first)
        async with published(self._broker) as feed:
            listings.publish_to(feed)
            await asyncio.Event().wait()

    def _end(self, task: asyncio.Task[None]) -> None:
        if task.cancelled():
            return
        error, cause = task.exception(), f"the MQTT broker at {self._broker} is gone"
        if isinstance(error, LeaseLost | BrokerRefused):
            cause = str(error)
        elif isinstance(error, PacketLost):
            cause = f"the MQTT broker at {self._broker} has dropped a packet"
        elif error and not isinstance(error, MqttError):
            log.error("a node's membership is ended by a bug", exc_info=error)
            cause = "it has a bug"
        if not self.ended.done():
            self.ended.set_result(cause)
        self._peers.news.set()
