"""A node's `AdminScope`: a command that is given to any node acts on the whole cluster."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from furtif.protocol.wire import Json
from furtif.server.cluster.messages import Call, CloseRoom, Expel, ListRooms, ReloadBans, Result
from furtif.server.cluster.peers import Peer, Peers
from furtif.server.cluster.rpc import Rpc
from furtif.server.ops.admin import LocalScope
from furtif.server.runtime.ownership import NodeStopped
from furtif.server.store.interface import StoreError


class ClusterScope:
    def __init__(self, local: LocalScope, peers: Peers, rpc: Rpc) -> None:
        self._local, self._peers, self._rpc = local, peers, rpc
        rpc.on(ListRooms, lambda *_: local.loaded_rooms())
        rpc.on(ReloadBans, lambda *_: local.reload_bans())
        rpc.on(CloseRoom, lambda _, call: local.close(call.code))
        rpc.on(Expel, lambda _, call: local.expel(call.code, call.player, call.name))

    async def loaded_rooms(self) -> list[Json]:
        own, others = await self._local.loaded_rooms(), await self._ask_all(ListRooms())
        return own + [row for rows in others for row in rows or ()]

    async def reload_bans(self) -> None:
        await self._local.reload_bans()
        await self._ask_all(ReloadBans())

    async def close(self, code: str) -> None:
        await self._at_holder(CloseRoom(code), partial(self._local.close, code))

    async def expel(self, code: str, player: str, name: str) -> None:
        await self._at_holder(Expel(code, player, name), partial(self._local.expel, code, player, name))

    async def _ask_all(self, call: Call[Result]) -> list[Result | None]:
        """A node that stops meanwhile has no rooms, and reads the bans when it is back."""

        async def ask(peer: Peer) -> Result | None:
            try:
                return await peer.ask(call)
            except NodeStopped:
                return None

        return await asyncio.gather(*map(ask, self._peers.living.values()))

    async def _at_holder(self, call: CloseRoom | Expel, here: Callable[[], Awaitable[None]]) -> None:
        try:
            await self._rpc.at_holder(call.code, here, lambda peer: peer.ask(call))
        except NodeStopped:
            raise StoreError("a node has stopped meanwhile; try again") from None
