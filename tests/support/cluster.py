"""Two nodes in the test's own loop, on a real PostgreSQL and Mosquitto, with a manual clock."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import replace
from itertools import cycle
from random import Random
from types import SimpleNamespace
from typing import NamedTuple

import asyncpg
import pytest

from furtif.server.cluster.membership import joined
from furtif.server.mqtt.url import BrokerAddress
from furtif.server.store.postgres.database import opened
from scripts.topology import Missing, Program, Topology
from tests.support.site import Site


class Backing(NamedTuple):
    topology: Topology
    postgres: Program
    broker: Program


def run_for_a_while(opening):
    """For a fixture that outlives a test's loop. `opening` takes a stack, and gives the value."""
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:
        stack = AsyncExitStack()
        try:
            yield runner.run(opening(stack))
        except Missing as missing:
            pytest.skip(str(missing))
        finally:
            runner.run(stack.aclose())


async def start_backing(stack):
    topology = Topology(stack)
    return Backing(topology, await topology.postgres(), await topology.broker())


async def run_sql(url, script):
    connection = await asyncpg.connect(url, server_settings={"search_path": "furtif"})
    try:
        return await connection.fetch(script)
    finally:
        await connection.close()


class ClusterSite(Site):
    """Each new connection goes to the other node than the one before."""

    def __init__(self, folder, url, broker):
        super().__init__(folder)
        self.url, self._broker = url, BrokerAddress.parse(broker)
        self.members, self._stacks, self._ports = [None, None], [None, None], [0, 0]
        self._turns, self._rngs = cycle([0, 1]), [Random(1), Random(2)]
        self._names = [None, None]

    @property
    def address(self):
        return self.members[next(number for number in self._turns if self.members[number])].server.address

    async def start(self, **settings):
        self.settings = replace(self.settings, **settings)
        for number in (0, 1):
            await self.start_node(number)

    @asynccontextmanager
    async def behind_caddy(self):
        """Runs the nodes with their names, and gives the proxy's address."""
        async with AsyncExitStack() as stack:
            topology = Topology(stack)
            self._ports = [topology._port(), topology._port()]
            self._names = [f"127.0.0.1:{port}" for port in self._ports]
            await self.start()
            try:
                proxy = await topology.proxy([SimpleNamespace(port=port) for port in self._ports])
                yield proxy.url
            except Missing as missing:
                pytest.skip(str(missing))
            finally:
                await self.close()

    def sockets_of(self, player):
        """The node of each."""
        return [
            number
            for number, member in enumerate(self.members)
            for each in (member.router._presence.own.values() if member else ())
            if each.player == player
        ]

    def count(self, name):
        return sum(each.server.core.services.counts[name] for each in self.members if each)

    async def start_node(self, number):
        stack = self._stacks[number] = AsyncExitStack()
        database = await stack.enter_async_context(opened(self.url))
        settings = replace(self.settings, port=self._ports[number], rng=self._rngs[number])
        settings = replace(settings, node_name=self._names[number])
        self.members[number] = await stack.enter_async_context(joined(database, self._broker, settings))
        self._ports[number] = int(self.members[number].server.address.rpartition(":")[2])

    async def stop_node(self, number):
        self.members[number] = None
        await self._stacks[number].aclose()

    async def stop(self):
        await asyncio.gather(self.stop_node(0), self.stop_node(1))

    def holder(self, room):
        (number,) = (
            n for n, each in enumerate(self.members) if each and room in each.server.core.rooms.loaded
        )
        return number
