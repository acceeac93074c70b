"""Serves requests on the node that holds their lease, for its own connections and for other nodes'."""

from collections.abc import Coroutine

from furtif.protocol import requests as q
from furtif.protocol.invitations import read_code
from furtif.server.app import Core
from furtif.server.cluster.messages import CountSeekers, Pair, Relayed, Serve, Show
from furtif.server.cluster.ownership import LeaseOwnership
from furtif.server.cluster.peers import Peer
from furtif.server.cluster.presence import Presence
from furtif.server.cluster.rpc import Rpc
from furtif.server.transport.connection import Connection

QUICK_MATCHES = "quick match"
"""The lease of the node where quick matches and challenges wait, so that their players find each other."""

RelayedRequest = q.AnyRoomRequest | q.QuickMatch | q.AnyChallengeRequest


class Holder:
    def __init__(self, core: Core, ownership: LeaseOwnership, presence: Presence, rpc: Rpc) -> None:
        self._core, self._ownership, self._presence = core, ownership, presence
        rpc.on(CountSeekers, self._count_seekers)
        for kind in (Serve, Pair, Show):
            rpc.on(kind, self._take_relayed)

    async def serve(self, connection: Connection, request: RelayedRequest) -> bool:
        """The room's code costs no guess here. Raises `HeldElsewhere`."""
        if isinstance(request, q.RoomRequest):
            runner = await self._core.rooms.get(read_code(request.room) or "")
            self._core.router.hand_to(runner, connection, request)
        else:
            with self._ownership.keeping(QUICK_MATCHES):
                await self._ownership.claim(QUICK_MATCHES, exists=None)
                if isinstance(request, q.QuickMatch):
                    await self._core.quick_matches.ask(connection, request)
                else:
                    await self._core.challenges.serve(connection, request)
        return True

    def pair_with_a_stray(self, connection: Connection, request: q.QuickMatch) -> bool:
        """With a quick match that a takeover has left on a node where no other would find it."""
        is_stray = not self._ownership.holds(QUICK_MATCHES)
        return is_stray and self._core.quick_matches.pair_at_once(connection, request)

    async def show(self, connection: Connection, code: str) -> bool:
        await self._core.rooms.get(code)
        await self._core.router.show(connection, [code])
        return True

    async def release_idle(self) -> None:
        """A broken room stays here, so that it stops one node and logs once."""
        # Also for a player who is away from their quick match, and must find the others here on return.
        states = (runner.room.state for runner in self._core.rooms.loaded.values())
        remembers = self._core.quick_matches.remembers_anybody or self._core.challenges.remembers_anybody
        is_needed = remembers or any(each.is_quick_match and not each.deal for each in states)
        waiting = [QUICK_MATCHES] if is_needed else []
        await self._ownership.release_all_but(self._core.rooms.in_use(), waiting)

    async def _count_seekers(self, *_: object) -> int:
        return len(self._core.services.seekers)

    def _tick_if_racing(self, code: str) -> None:
        """A relayed tap must not overtake those that wait here for a tick, nor be given their time."""
        runner, ticks = self._core.rooms.loaded.get(code), self._core.services.ticks
        if (
            ticks.held
            and runner
            and any(each.decision.race for each in runner.room.state.prompts.open.values())
        ):
            ticks.tick()

    def _take_relayed(self, peer: Peer, call: Relayed) -> Coroutine[object, None, tuple[bool, int]]:
        # The connection is looked up now, since its end may be next in the same packet.
        return self._serve_remote(self._presence.remote(peer, call.connection), call)

    async def _serve_remote(self, remote: Connection | None, call: Relayed) -> tuple[bool, int]:
        if remote is None:
            return False, 0
        try:
            if isinstance(call, Show):
                return await self.show(remote, call.code), remote.wasted_acts
            assert isinstance(call, Serve)
            request, remote.round_trip = q.parse_request(call.request), call.round_trip
            assert isinstance(request, q.RoomRequest | q.QuickMatch | q.AnyChallengeRequest)
            if isinstance(call, Pair) and isinstance(request, q.QuickMatch):
                return self.pair_with_a_stray(remote, request), remote.wasted_acts
            if isinstance(request, q.Act):
                self._tick_if_racing(read_code(request.room) or "")
            return await self.serve(remote, request), remote.wasted_acts
        finally:
            self._core.router.depart_if_offline(remote.player)  # the request may outlive its connection
