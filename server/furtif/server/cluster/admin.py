"""The operator's commands, given to any node, for the whole cluster."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from furtif.protocol.wire import Json
from furtif.server.cluster.peers import Gone, Peer
from furtif.server.cluster.router import ClusterLobby
from furtif.server.ops.admin import Operator
from furtif.server.store.interface import Store, StoreError


class ClusterOperator(Operator):
    def __init__(self, lobby: ClusterLobby, store: Store) -> None:
        super().__init__(lobby, store)
        self._node = lobby
        self._in_a_room: dict[str, Callable[..., Awaitable[None]]] = {
            "close": super()._close,
            "expel": super()._expel,
        }
        lobby.errands.does |= {
            "rooms": lambda _: Operator._loaded_rooms(self),
            "bans": lambda _: self._read_bans(),
            **{verb: partial(self._do_for, verb) for verb in self._in_a_room},
        }

    async def _loaded_rooms(self) -> list[Json]:
        return [
            *await super()._loaded_rooms(),
            *(row for rows in await self._ask_all("rooms") for row in rows),
        ]

    async def _close(self, code: str) -> None:
        await self._at_holder("close", code)

    async def _expel(self, code: str, player: str, name: str) -> None:
        await self._at_holder("expel", code, player, name)

    async def _spread_bans(self) -> None:
        await self._ask_all("bans")

    async def _read_bans(self) -> None:
        self._lobby.players.bans = set(await self._store.bans())

    async def _ask_all(self, verb: str) -> list[list[Json]]:
        """A node that stops meanwhile has no rooms, and reads the bans when it is back."""

        async def ask(peer: Peer) -> list[Json]:
            try:
                return await peer.ask(verb) or []
            except Gone:
                return []

        return await asyncio.gather(*map(ask, self._node.peers.living.values()))

    async def _at_holder(self, verb: str, code: str, *arguments: str) -> None:
        here = partial(self._in_a_room[verb], code, *arguments)
        try:
            await self._node.errands.at_holder(code, here, lambda peer: peer.ask(verb, code, *arguments))
        except Gone:
            raise StoreError("a node has stopped meanwhile; try again") from None

    async def _do_for(self, verb: str, _: Peer, code: str, *arguments: str) -> None:
        self._node.rooms.holders.pop(code, None)
        await self._in_a_room[verb](code, *arguments)
