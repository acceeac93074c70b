"""The rooms of one node: each is loaded only under its lease."""

from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from random import Random

from furtif.games.interface import Game
from furtif.server.cluster.peers import Elsewhere, Gone, Peers
from furtif.server.limits import Limits
from furtif.server.runtime.loaded_rooms import LoadedRooms, no_room
from furtif.server.runtime.runner import Runner
from furtif.server.runtime.services import Services
from furtif.server.store.interface import Store

DESK = "quick match"
"""The lease of the node where quick matches wait, so that two who ask at once find each other."""
_MOST_REMEMBERED = 200_000


class LeasedRooms(LoadedRooms):
    def __init__(
        self,
        games: Mapping[str, Game],
        store: Store,
        services: Services,
        limits: Limits,
        rng: Random,
        peers: Peers,
    ) -> None:
        super().__init__(games, store, services, limits, rng)
        self._peers, self._leases = peers, peers.leases
        self.holders: dict[str, int] = {}
        """Of other nodes' leases, as last seen. A node that is asked in vain says so."""
        self.in_use = Counter[str]()
        """Leases that must not be given back yet, though no room of that name is loaded."""
        self._is_stopped = False

    async def get(self, code: str) -> Runner:
        """Raises `Elsewhere`, or `Gone`."""
        if code not in self.loaded and self.holders.get(code) in self._peers.living:
            raise Elsewhere(self.holders[code])
        return await super().get(code)

    async def forget(self, code: str, before: float) -> None:
        with suppress(Elsewhere, Gone):
            await super().forget(code, before)

    async def take(self, name: str, *, is_room: bool | None = None) -> bool:
        """False unless it `is_room` as said. Raises `Elsewhere`, or `Gone`."""
        self._need_a_term()
        self.in_use[name] += 1
        try:
            holder = await self._leases.claim(name, is_room=is_room)
            if holder == self._leases.epoch and is_room:
                await self._peers.take_roll(self._leases.living)  # it may be a dead node's
        finally:
            self.let_go(name)
        self._need_a_term()
        self.holders.pop(name, None)
        if holder not in (None, self._leases.epoch):
            if len(self.holders) >= _MOST_REMEMBERED:
                self.holders.clear()
            self.holders[name] = holder
            raise Elsewhere(holder)
        return holder is not None

    def let_go(self, name: str) -> None:
        self.in_use[name] -= 1
        if not self.in_use[name]:
            del self.in_use[name]

    async def release_idle(self) -> None:
        """A broken room stays here, so that it stops one node and logs once."""
        busy = (self.loaded, self._loading, self._retries, self._broken, self.in_use)
        idle = self._leases.held.difference(*busy, [DESK] if self._services.seekers else [])
        if idle:
            await self._leases.release(idle)

    def stop(self) -> None:
        self._is_stopped = True
        super().stop()

    async def _is_free(self, code: str) -> bool:
        with suppress(Elsewhere):
            return await self.take(code, is_room=False)
        return False

    async def _reserve(self, code: str) -> None:
        if not await self.take(code, is_room=True):
            raise no_room()

    def _need_a_term(self) -> None:
        if self._is_stopped or not self._leases.are_good:
            raise Gone
