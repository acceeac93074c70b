"""Which rooms this process may load. A single server owns them all, and a cluster's node leases each one."""

from typing import Protocol

from furtif.server.store.queries import Store


class HeldElsewhere(Exception):
    """Another node owns the room."""

    def __init__(self, epoch: int) -> None:
        self.epoch = epoch


class NodeStopped(Exception):
    """This node, or the one that it asked, has left the cluster. The work may or may not have been done."""


class Ownership(Protocol):
    @property
    def is_valid(self) -> bool:
        """False once another process may have taken the rooms over. Nothing more may then be sent."""

    async def claim(self, code: str, *, exists: bool) -> bool:
        """Take a stored room's code, or a free one. Returns False if the store says the opposite of `exists`.

        Raises `HeldElsewhere` or `NodeStopped`.
        """


class SoleOwner:
    """A single server's ownership: the lock on its data folder keeps any other out."""

    is_valid = True

    def __init__(self, store: Store) -> None:
        self._store = store

    async def claim(self, code: str, *, exists: bool) -> bool:
        return await self._store.has_room(code) == exists
