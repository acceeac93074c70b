"""A node's place in the cluster, and who holds each room. PostgreSQL alone decides both.

Each time that a node joins, it takes an epoch that is never used again. Its leases end with that epoch.
"""

import asyncio
import math
import time
from collections.abc import Collection

from furtif.server.store.postgres.database import Database

LEASE = 3.0
"""Seconds without a renewal, after which any node may end another's epoch."""
RENEW_EVERY = 0.4
_MARGIN = 0.2
"""A node stops that much before the others may take over, in case its clock runs slow."""


class Leases:
    def __init__(self, database: Database, epoch: int) -> None:
        self._database, self.epoch = database, epoch
        self.good_until = -math.inf
        self.held: set[str] = set()
        self._releasing: dict[str, asyncio.Future[None]] = {}

    @classmethod
    async def with_a_new_epoch(cls, database: Database) -> "Leases":
        ((epoch,),) = await database.fetch("SELECT nextval('epochs')")
        return cls(database, epoch)

    @property
    def are_good(self) -> bool:
        return time.monotonic() < self.good_until

    async def enter(self) -> None:
        asked = time.monotonic()
        await self._database.fetch("INSERT INTO nodes VALUES ($1, now())", self.epoch, urgent=True)
        self.good_until = asked + LEASE - _MARGIN

    async def renew(self) -> set[int]:
        """Also ends the epochs that have lapsed. Returns those that live."""
        asked = time.monotonic()
        query = """
            WITH renewal AS (UPDATE nodes SET renewed = now() WHERE epoch = $1),
            lapsed AS (
                DELETE FROM nodes WHERE epoch != $1 AND renewed < now() - make_interval(secs => $2)
                RETURNING epoch
            )
            SELECT epoch FROM nodes EXCEPT TABLE lapsed
        """
        living = {epoch for (epoch,) in await self._database.fetch(query, self.epoch, LEASE, urgent=True)}
        # A lease that has lapsed stays so, since messages to players were withheld meanwhile.
        self.good_until = asked + LEASE - _MARGIN if self.are_good and self.epoch in living else -math.inf
        return living

    async def living(self) -> set[int]:
        return {epoch for (epoch,) in await self._database.fetch("SELECT epoch FROM nodes")}

    async def leave(self) -> None:
        self.good_until = -math.inf
        await self._database.fetch("DELETE FROM nodes WHERE epoch = $1", self.epoch, urgent=True)

    async def claim(self, name: str, *, is_room: bool | None) -> int | None:
        """Take a lease if it is free, and return its holder. None if the store contradicts `is_room`."""
        while name in self._releasing:
            await asyncio.shield(self._releasing[name])
        query = """
            INSERT INTO leases SELECT $1, $2
            WHERE coalesce($3 = EXISTS (SELECT FROM rooms WHERE code = $1), true)
            ON CONFLICT (name) DO UPDATE SET epoch = leases.epoch RETURNING epoch
        """
        # Held from now, so that it is given back even if the answer is lost.
        self.held.add(name)
        rows = await self._database.fetch(query, name, self.epoch, is_room)
        holder = rows[0][0] if rows else None
        if rows and holder != self.epoch:
            self.held.discard(name)
        return holder

    async def release(self, names: Collection[str]) -> None:
        done: asyncio.Future[None] = asyncio.get_running_loop().create_future()
        self._releasing |= dict.fromkeys(names, done)
        try:
            query = "DELETE FROM leases WHERE name = ANY ($1) AND epoch = $2"
            await self._database.fetch(query, list(names), self.epoch)
            self.held.difference_update(names)
        finally:
            for name in names:
                del self._releasing[name]
            done.set_result(None)

    async def unheld_rooms(self, players: Collection[str], since: float) -> list[str]:
        """Of those that `hello` would bring back for these players, and of those with a rated game."""
        query = """
            SELECT code FROM members JOIN rooms ON code = room
            WHERE player = ANY ($1) AND (status = 'playing' OR unix_time >= $2)
            UNION SELECT code FROM rooms WHERE rated = 1 AND status = 'playing'
            EXCEPT SELECT name FROM leases
        """
        return [code for (code,) in await self._database.fetch(query, list(players), since)]
