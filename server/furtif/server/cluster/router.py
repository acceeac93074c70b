"""A node's lobby: a request for a room is served on the node that holds it."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from functools import partial
from random import Random
from typing import Any, TypeVar

from websockets import CloseCode

from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal
from furtif.protocol.invitations import read_code
from furtif.protocol.wire import Json
from furtif.server.cluster.leases import RENEW_EVERY
from furtif.server.cluster.listings import Listings
from furtif.server.cluster.ownership import DESK, LeasedRooms
from furtif.server.cluster.peers import Elsewhere, Gone, Peer, Peers
from furtif.server.cluster.presence import ClusterPost, Guest, Guests
from furtif.server.cluster.rpc import Errands
from furtif.server.lobby.dispatch import RESTORED_FOR, Lobby
from furtif.server.room.effects import error_message
from furtif.server.runtime.loaded_rooms import LoadedRooms
from furtif.server.runtime.runner import Runner
from furtif.server.runtime.services import Services
from furtif.server.store.interface import StoreError
from furtif.server.transport.connection import Connection

log = logging.getLogger(__name__)

T = TypeVar("T")

_SAFE_TO_REPEAT = (q.Act, q.Sync, q.Join, q.Watch, q.Pledge, q.Reveal, q.Hint, q.Point)
_ADOPTED_AT_ONCE = 8
_MOST_KNOWN = 10_000
_SEEKERS_WITHIN = 0.5


class ClusterLobby(Lobby):
    rooms: LeasedRooms

    def __init__(self, peers: Peers, *arguments: Any, **settings: Any) -> None:
        self.peers, self._delivery = peers, ClusterPost(peers)
        super().__init__(*arguments, **settings)
        self.errands, self._guests = Errands(peers, self.rooms, self.services.commits), Guests(self, peers)
        self._known: dict[int, set[str]] = {}
        """By link: codes that it has shown to be right, and that are therefore no guess."""
        self._unanswered: defaultdict[Peer, dict[tuple[int, int], tuple[Connection, q.AnyRequest]]] = (
            defaultdict(dict)
        )
        self.errands.does["seekers"] = self._count_seekers
        peers.on_parting.append(self._recover_from)
        peers.hears["replied"] = self._take_reply
        for verb, work in (
            ("serve", self._serve_guest),
            ("pair", self._pair_guest),
            ("show", self._show_guest),
        ):
            self.errands.does[verb] = partial(self._for_guest, work)

    async def serve(self, connection: Connection, request: q.AnyRequest) -> None:
        with suppress(Gone):  # then either our sockets are closing, or `_recover_from` sees to the reply
            await super().serve(connection, request)

    def serve_at_once(self, connection: Connection, request: q.AnyRequest) -> bool:
        """A bot at many tables must not wait for one move to cross the broker before it sends the next."""
        if super().serve_at_once(connection, request):
            return True
        if is_relayed := isinstance(request, q.Act) and request.room in self._known.get(connection.id, ()):
            self.errands.spawn(self._serve_aside(connection, request))
        return is_relayed

    def disconnect(self, connection: Connection) -> None:
        self._known.pop(connection.id, None)
        for unanswered in self._unanswered.values():
            for key in [key for key in unanswered if key[0] == connection.id]:
                del unanswered[key]
        super().disconnect(connection)

    async def stop(self) -> None:
        await super().stop()
        self.errands.cancel()
        await self.peers.leave()

    def _furnish(self, services: Services, rng: Random) -> tuple[Services, LoadedRooms]:
        self.listings = Listings(self.peers, services.public_rooms)
        services = replace(services, delivery=self._delivery, feed=self.listings)
        return services, LeasedRooms(self._games, self._store, services, self.limits, rng, self.peers)

    # On the node that has the socket.

    async def _route(self, connection: Connection, player: str, request: q.AnyRequest) -> None:
        if not isinstance(request, q.RoomRequest | q.QuickMatch):
            return await super()._route(connection, player, request)
        if isinstance(request, q.QuickMatch):
            # One who comes back to wait may do so on any node.
            for peer in await asyncio.gather(*map(_if_it_has_seekers, self.peers.living.values())):
                if peer and await self._relay("pair", connection, request, peer):
                    return None
            if self._openings.pair(connection, request):
                return None
        here, there = (
            partial(self._serve_here, connection, request),
            partial(self._relay, "serve", connection, request),
        )
        await self.errands.at_holder(_lease_of(request), here, there)
        return None

    async def _relay(self, verb: str, connection: Connection, request: q.AnyRequest, peer: Peer) -> bool:
        """Returns whether the other node took the request, and so owes the reply."""
        if peer.epoch not in self.peers.living:
            return False
        key, taken = (connection.id, request.id), False
        unanswered = self._unanswered[peer]
        unanswered[key] = connection, request
        try:
            taken, connection.idle_acts = await peer.ask(
                verb, connection.id, request.model_dump(), connection.round_trip
            )
        finally:
            if not taken:
                unanswered.pop(key, None)
        if isinstance(request, q.RoomRequest):
            self._know(connection, request.room)
        return bool(taken)

    def _take_reply(self, peer: Peer, connection: int, re: int, room: str | None) -> None:
        if (asked := self._unanswered[peer].pop((connection, re), None)) and room:
            self._know(asked[0], room)

    async def _serve_aside(self, connection: Connection, request: q.AnyRequest) -> None:
        try:
            await self.serve(connection, request)
        except Refusal as refusal:
            connection.send(error_message(refusal, request.id))
        finally:
            self._see_off(connection)

    async def _find(self, connection: Connection, typed: str) -> Runner:
        if isinstance(connection, Guest) or typed in self._known.get(connection.id, ()):
            return await self.rooms.get(read_code(typed) or "")
        return await super()._find(connection, typed)

    def _know(self, connection: Connection, code: str) -> None:
        if (
            connection.id in self._delivery.own
            and len(known := self._known.setdefault(connection.id, set())) < _MOST_KNOWN
        ):
            known.add(code)

    async def _restore(self, codes: list[str]) -> list[str]:
        restored = []
        for code in codes:
            with suppress(Refusal):
                with suppress(Elsewhere):
                    await self.rooms.get(code)
                restored.append(code)
        return restored

    async def _show_rooms(self, connection: Connection, codes: list[str]) -> None:
        async def show(code: str) -> None:
            self._know(connection, code)
            here = partial(self._show_guest, connection, code)
            while self.peers.leases.are_good and connection.id in self._delivery.own:
                try:
                    await self.errands.at_holder(
                        code, here, lambda peer: peer.ask("show", connection.id, code)
                    )
                    return
                except (Gone, StoreError, Refusal) as error:
                    if isinstance(error, Refusal) and error.code != "store_failed":
                        return
                    await asyncio.sleep(0.05 if isinstance(error, Gone) else RENEW_EVERY)

        await asyncio.gather(*map(show, codes))

    def _recover_from(self, peer: Peer) -> None:
        """Whether it served a request is not known. A lost connection is how clients learn that."""
        for connection, request in self._unanswered.pop(peer, {}).values():
            if isinstance(request, _SAFE_TO_REPEAT):
                self.errands.spawn(self._serve_aside(connection, request))
            else:
                connection.outbox.drop("a node has stopped", CloseCode.SERVICE_RESTART)
        self.errands.spawn(self._adopt_rooms())

    async def _adopt_rooms(self) -> None:
        """Each node takes its own players' rooms, so those spread out, and nobody has to ask."""

        async def adopt() -> None:
            while codes:
                with suppress(Refusal, Elsewhere):
                    await self._insist(partial(self.rooms.get, codes.pop()))

        since = self.services.clock.unix_time() - RESTORED_FOR
        codes = await self._insist(
            partial(self.peers.leases.unheld_rooms, set(self._delivery.players()), since)
        )
        await asyncio.gather(*(adopt() for _ in range(_ADOPTED_AT_ONCE)))

    async def _insist(self, work: Callable[[], Awaitable[T]]) -> T:
        while self.peers.leases.are_good:
            try:
                return await work()
            except StoreError as error:
                log.error("cannot take over a stopped node's rooms yet: %s", error)
                await asyncio.sleep(RENEW_EVERY)
        raise Gone

    # On the node that holds the lease.

    def _for_guest(
        self, work: Callable[..., Awaitable[bool]], peer: Peer, connection: int, *arguments: object
    ) -> Coroutine[object, None, tuple[bool, int]]:
        guest = self._guests.get(peer, connection)  # now, since its leaving may be next in the packet

        async def do() -> tuple[bool, int]:
            if guest is None:
                return False, 0
            try:
                return await work(guest, *arguments), guest.idle_acts
            finally:
                self._see_off(guest)

        return do()

    async def _serve_guest(self, guest: Connection, fields: Json, round_trip: float | None) -> bool:
        request, guest.round_trip = q.parse_request(fields), round_trip
        assert isinstance(request, q.RoomRequest | q.QuickMatch)
        self.rooms.holders.pop(_lease_of(request), None)  # two stale memories would pass it back and forth
        return await self._serve_here(guest, request)

    async def _count_seekers(self, _: Peer) -> int:
        return len(self.services.seekers)

    async def _pair_guest(self, guest: Connection, fields: Json, _: object) -> bool:
        return self._openings.pair(guest, q.QuickMatch.model_validate(fields))

    async def _show_guest(self, connection: Connection, code: str) -> bool:
        if isinstance(connection, Guest):
            self.rooms.holders.pop(code, None)
        self._show(await self.rooms.get(code), connection)
        return True

    async def _serve_here(self, connection: Connection, request: q.RoomRequest | q.QuickMatch) -> bool:
        if isinstance(request, q.RoomRequest):
            await self._in_room(connection, request)
            return True
        self.rooms.in_use[DESK] += 1
        try:
            await self.rooms.take(DESK)
            await self._openings.quick_match(connection, request)
        finally:
            self.rooms.let_go(DESK)
        return True

    def _see_off(self, connection: Connection) -> None:
        """A request that outlived its connection must not leave its player in a room."""
        if connection.player and not self._delivery.is_online(connection.player):
            self.rooms.depart(connection.player)


async def _if_it_has_seekers(peer: Peer) -> Peer | None:
    with suppress(Gone, TimeoutError):
        async with asyncio.timeout(_SEEKERS_WITHIN):
            return peer if await peer.ask("seekers") else None
    return None


def _lease_of(request: q.RoomRequest | q.QuickMatch) -> str:
    return (read_code(request.room) or "") if isinstance(request, q.RoomRequest) else DESK
