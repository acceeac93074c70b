"""A real server in the test's own loop: real sockets and SQLite, but a manual clock and seeded deals."""

import asyncio
from contextlib import AsyncExitStack
from dataclasses import replace
from random import Random

from furtif.client import connect
from furtif.server.app import Settings, running
from furtif.server.limits import NO_RATE_LIMITS
from furtif.server.store.interface import StoreError
from furtif.server.store.sqlite.store import SqliteStore
from furtif.web import site
from tests.support.clock import ManualClock
from tests.support.peer import Peer

_FILES = site()


class Valve:
    """The real store, whose commits a test can hold up or fail."""

    def __init__(self, store):
        self._store = store
        self.open, self.waiting = asyncio.Event(), asyncio.Event()
        self.open.set()
        self.failing = False
        self.commits = []

    def __getattr__(self, name):
        return getattr(self._store, name)

    def shut(self):
        self.open.clear()
        self.waiting.clear()

    async def write(self, changes):
        self.waiting.set()
        await self.open.wait()
        if self.failing:
            raise StoreError("database or disk is full")
        await self._store.write(changes)
        self.commits.append(changes)


class Site:
    def __init__(self, folder):
        self.folder = folder
        self.clock = ManualClock()
        self.rng = Random(7)
        self.settings = Settings(limits=NO_RATE_LIMITS, clock=self.clock, rng=Random(1), site=dict(_FILES))
        self._serving, self._clients = AsyncExitStack(), AsyncExitStack()

    async def start(self, **settings):
        self.settings = replace(self.settings, **settings)
        self.store = Valve(await SqliteStore.open(self.folder))
        self.server = await self._serving.enter_async_context(running(self.store, self.settings))
        self.address, self.core = self.server.address, self.server.core
        self.settings = replace(self.settings, port=int(self.address.rpartition(":")[2]))

    async def stop(self):
        self.store.open.set()
        await self._serving.aclose()

    async def restart(self, **settings):
        await self.stop()
        await self.start(**settings)

    async def close(self):
        await self._clients.aclose()
        await self.stop()

    async def stranger(self, encoding="json", **settings):
        peer = await Peer.open(self.address, encoding, **settings)
        self._clients.push_async_callback(peer.close)
        return peer

    async def player(self, name="Ana", encoding="json"):
        peer = await self.stranger(encoding)
        await peer.ok("hello", name=name)
        return peer

    async def again(self, earlier):
        """Another socket for the same player."""
        peer = await self.stranger()
        await peer.ok("hello", token=earlier.token)
        peer.room = earlier.room
        return peer

    async def watcher(self, of, name="Wim"):
        peer = await self.player(name)
        await peer.ok("watch", room=of.room)
        return peer

    async def table(self, people=2, bots=0, start=True, game="rest", **options):
        peers = [await self.player(name) for name in ("Ana", "Bob", "Cleo", "Dan", "Eve")[:people]]
        await peers[0].ok("create", game=game, options={"pace": "instant", **options})
        for peer in peers[1:]:
            await peer.ok("join", room=peers[0].room)
        for _ in range(bots):
            await peers[0].ok("add_bot", level="easy")
        if start:
            await peers[0].ok("start")
        return peers

    async def drop(self, peer, seen_by):
        """Closes a player's only socket, and waits until the room has noticed."""
        await seen_by.state()
        since = len(seen_by.inbox)
        await peer.close()

        def is_away(info):
            return any(seat["player"] == peer.player and not seat["online"] for seat in info["seats"])

        await seen_by.sees("room", since, is_away)

    async def client(self, name="Ana", address=None, **settings):
        return await self._clients.enter_async_context(connect(address or self.address, name, **settings))
