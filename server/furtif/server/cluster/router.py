"""A node's `Router`: it sends a client to the node that holds its room, or else relays its requests there."""

import asyncio
import logging
import time
from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial

from websockets import CloseCode

from furtif.protocol import requests as q
from furtif.protocol.errors import Elsewhere, Refusal
from furtif.protocol.invitations import read_code
from furtif.server.app import Core
from furtif.server.cluster.holder import QUICK_MATCHES, Holder, RelayedRequest
from furtif.server.cluster.leases import RENEW_EVERY
from furtif.server.cluster.messages import CountSeekers, Pair, Replied, Serve, Show
from furtif.server.cluster.ownership import LeaseOwnership
from furtif.server.cluster.peers import Peer, Peers
from furtif.server.cluster.presence import Presence
from furtif.server.cluster.rpc import Rpc
from furtif.server.cluster.takeover import take_over_rooms
from furtif.server.room.effects import error_message
from furtif.server.runtime.ownership import HeldElsewhere, NodeStopped
from furtif.server.runtime.refusals import store_failed
from furtif.server.store.interface import StoreError
from furtif.server.transport.connection import Connection

log = logging.getLogger(__name__)

_MOST_KNOWN = 10_000
_SEEKERS_WITHIN = 0.5
_HEARD_WITHIN = 3 * RENEW_EVERY
"""No client is sent to a node that has been silent for longer. It may be frozen."""


class ClusterRouter:
    def __init__(self, core: Core, peers: Peers, ownership: LeaseOwnership, rpc: Rpc) -> None:
        self._core, self._peers, self._ownership, self._rpc = core, peers, ownership, rpc
        self._presence = Presence(peers, core.router, core.services)
        self.holder = Holder(core, ownership, self._presence, rpc)
        self._known: dict[int, set[str]] = {}
        """By connection: the codes that it has shown to be right, and that are therefore no guess."""
        self._unanswered = defaultdict[Peer, dict[tuple[int, int], tuple[Connection, RelayedRequest]]](dict)
        """What was relayed to each node, by connection and request id."""
        peers.on(Replied, self._take_reply)
        peers.on_parting.append(self._recover_from)

    def connect(self, connection: Connection) -> None:
        self._known[connection.id] = set()
        self._presence.add(connection)

    def disconnect(self, connection: Connection) -> None:
        del self._known[connection.id]
        for unanswered in self._unanswered.values():
            for key in [key for key in unanswered if key[0] == connection.id]:
                del unanswered[key]
        self._presence.remove(connection)

    def look(self, connection: Connection) -> None:
        self._presence.look(connection)

    def serve_at_once(self, connection: Connection, request: q.AnyRoomRequest) -> bool:
        """A bot at many tables must not wait for one move to cross the broker before it sends the next."""
        if self._core.router.serve_at_once(connection, request):
            return True
        if is_relayed := isinstance(request, q.Act) and request.room in self._known.get(connection.id, ()):
            came_at = self._core.services.ticks.now()
            self._rpc.spawn(self._serve_in_background(connection, request, came_at))
        return is_relayed

    async def serve(
        self, connection: Connection, request: q.AnyRoomRequest, came_at: float | None = None
    ) -> None:
        code = read_code(request.room) or ""

        async def here() -> bool:
            if request.room in self._known.get(connection.id, ()):
                self._raise_if_known_elsewhere(code)
                return await self.holder.serve(connection, request)
            await self._core.router.serve(connection, request)
            return True

        await self._rpc.at_holder(
            code, here, partial(self._relay, Serve, connection, request, came_at=came_at)
        )

    async def quick_match(self, connection: Connection, request: q.QuickMatch) -> None:
        # A waiting player who has reconnected may now be waiting on any node.
        for peer in await asyncio.gather(*map(_if_it_has_seekers, self._peers.living.values())):
            if peer and await self._relay(Pair, connection, request, peer):
                return
        if not self.holder.pair_with_a_stray(connection, request):
            await self._at_the_matchmaker(connection, request)

    async def challenge(self, connection: Connection, request: q.AnyChallengeRequest) -> None:
        await self._at_the_matchmaker(connection, request)

    async def _at_the_matchmaker(self, connection: Connection, request: RelayedRequest) -> None:
        here = partial(self.holder.serve, connection, request)
        await self._rpc.at_holder(QUICK_MATCHES, here, partial(self._relay, Serve, connection, request))

    async def restore(self, codes: list[str]) -> list[str]:
        restored = []
        for code in codes:
            with suppress(Refusal):
                with suppress(HeldElsewhere):
                    self._raise_if_known_elsewhere(code)
                    await self._core.rooms.get(code)
                restored.append(code)
        return restored

    def redirect(self, codes: list[str]) -> None:
        here = sum(code in self._core.rooms.loaded for code in codes)
        holders = Counter(
            self._ownership.holders.get(code) for code in codes if code not in self._core.rooms.loaded
        )
        for epoch, count in holders.most_common(1):
            if count > here and epoch in self._peers.living:
                _redirect_to(self._peers.living[epoch])

    async def show(self, connection: Connection, codes: list[str]) -> None:
        await asyncio.gather(*(self._show(connection, code) for code in codes))

    async def stop(self) -> None:
        self._ownership.is_stopped = True
        await self._core.router.stop()
        self._rpc.cancel()
        await self._peers.leave()

    async def _show(self, connection: Connection, code: str) -> None:
        async def here() -> object:
            self._raise_if_known_elsewhere(code)
            return await self.holder.show(connection, code)

        self._know(connection, code)
        while self._ownership.is_valid and connection.id in self._presence.own:
            try:
                await self._rpc.at_holder(code, here, lambda peer: peer.ask(Show(connection.id, code)))
                return
            except (NodeStopped, StoreError, Refusal) as error:
                if isinstance(error, Refusal) and error.code != "store_failed":
                    return
                await asyncio.sleep(0.05 if isinstance(error, NodeStopped) else RENEW_EVERY)

    def _raise_if_known_elsewhere(self, code: str) -> None:
        """It saves asking PostgreSQL. Only the relaying node does so, or stale holders could form a loop."""
        if (epoch := self._ownership.holders.get(code)) and epoch in self._peers.living:
            raise HeldElsewhere(epoch)

    def _know(self, connection: Connection, code: str) -> None:
        if (known := self._known.get(connection.id)) is not None and len(known) < _MOST_KNOWN:
            known.add(code)

    async def _relay(
        self,
        call: type[Serve],
        connection: Connection,
        request: RelayedRequest,
        peer: Peer,
        came_at: float | None = None,
    ) -> bool:
        """Returns whether the other node took the request, and so owes the reply."""
        if peer.epoch not in self._peers.living:
            return False
        if isinstance(request, q.Join | q.Watch | q.QuickMatch) and request.redirect:
            _redirect_to(peer)
        services, round_trip = self._core.services, connection.round_trip
        if came_at is not None:  # in a race, a tap's wait on this node is taken off with its round trip
            round_trip = (round_trip or 0) + services.clock.now() - came_at
        services.counts["actions_relayed"] += isinstance(request, q.Act)
        key, taken, unanswered = (connection.id, request.id), False, self._unanswered[peer]
        unanswered[key] = connection, request
        try:
            relayed = call(connection.id, request.model_dump(), round_trip)
            taken, connection.wasted_acts = await peer.ask(relayed)
        finally:
            if not taken:
                unanswered.pop(key, None)
        if isinstance(request, q.RoomRequest):
            self._know(connection, request.room)
        return taken

    def _take_reply(self, peer: Peer, reply: Replied) -> None:
        if (asked := self._unanswered[peer].pop((reply.connection, reply.request), None)) and reply.room:
            self._know(asked[0], reply.room)

    async def _serve_in_background(
        self, connection: Connection, request: q.AnyRoomRequest, came_at: float | None = None
    ) -> None:
        try:
            await self.serve(connection, request, came_at)
        except Refusal as refusal:
            connection.send(error_message(refusal, request.id))
        except StoreError as error:
            log.error("cannot read from the store: %s", error)
            connection.send(error_message(store_failed(), request.id))
        finally:
            self._core.router.depart_if_offline(connection.player)  # the request may outlive its connection

    def _recover_from(self, peer: Peer) -> None:
        """Whether the stopped node served a request is not known. Clients learn that by a lost connection."""
        for connection, request in self._unanswered.pop(peer, {}).values():
            if request.policy.repeatable and isinstance(request, q.RoomRequest):
                self._rpc.spawn(self._serve_in_background(connection, request))
            else:
                connection.outbox.drop("a node has stopped", CloseCode.SERVICE_RESTART)
        players = {each.player for each in self._presence.own.values()}
        self._rpc.spawn(take_over_rooms(self._core, self._peers.leases, players))


def _redirect_to(peer: Peer) -> None:
    """Raises `Elsewhere`, if a client can get there."""
    if peer.name and time.monotonic() - peer.heard_at < _HEARD_WITHIN:
        raise Elsewhere(peer.name)


async def _if_it_has_seekers(peer: Peer) -> Peer | None:
    with suppress(NodeStopped, TimeoutError):
        async with asyncio.timeout(_SEEKERS_WITHIN):
            return peer if await peer.ask(CountSeekers()) else None
    return None
