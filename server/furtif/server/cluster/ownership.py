"""A node's `Ownership`: it loads a room only under that room's lease."""

from collections import Counter
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from furtif.server.cluster.peers import Peers
from furtif.server.runtime.ownership import HeldElsewhere, NodeStopped

_MOST_REMEMBERED = 200_000


class LeaseOwnership:
    def __init__(self, peers: Peers) -> None:
        self._peers, self._leases = peers, peers.leases
        self.holders: dict[str, int] = {}
        """Who held other nodes' leases when last seen. A node that no longer does answers `elsewhere`."""
        self.is_stopped = False
        self._in_use = Counter[str]()

    @property
    def is_valid(self) -> bool:
        return self._leases.are_good

    async def claim(self, code: str, *, exists: bool | None) -> bool:
        """`exists` is None for a lease that is not a room's, such as the quick matches'."""
        self._need_membership()
        with self.keeping(code):
            holder = await self._leases.claim(code, is_room=exists)
            if holder == self._leases.epoch and exists:
                await self._peers.update(self._leases.living)  # its last holder may have just stopped
        self._need_membership()
        self.holders.pop(code, None)
        if holder is not None and holder != self._leases.epoch:
            if len(self.holders) >= _MOST_REMEMBERED:
                self.holders.clear()
            self.holders[code] = holder
            raise HeldElsewhere(holder)
        return holder is not None

    def holds(self, name: str) -> bool:
        return name in self._leases.held

    @contextmanager
    def keeping(self, name: str) -> Iterator[None]:
        """That lease is not released meanwhile, though no room of its name is loaded."""
        self._in_use[name] += 1
        try:
            yield
        finally:
            self._in_use[name] -= 1
            if not self._in_use[name]:
                del self._in_use[name]

    async def release_all_but(self, *kept: Collection[str]) -> None:
        if idle := self._leases.held.difference(*kept, self._in_use):
            await self._leases.release(idle)

    def _need_membership(self) -> None:
        if self.is_stopped or not self.is_valid:
            raise NodeStopped
