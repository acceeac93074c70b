"""Takes a player's requests to their room."""

from contextlib import suppress
from functools import partial
from typing import Protocol

from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal
from furtif.protocol.invitations import read_code
from furtif.server.clock import in_turns
from furtif.server.lobby.attendance import Attendance
from furtif.server.lobby.challenges import Challenges
from furtif.server.lobby.quick_matches import QuickMatches
from furtif.server.lobby.quotas import Quotas
from furtif.server.runtime.loaded_rooms import LoadedRooms
from furtif.server.runtime.refusals import no_room
from furtif.server.runtime.runner import Runner
from furtif.server.runtime.services import Services
from furtif.server.transport.connection import Connection


class Router(Protocol):
    """The way to the rooms: those of this process, or those of a whole cluster."""

    def connect(self, connection: Connection) -> None:
        """It has said hello, and gets its player's messages from now on."""

    def disconnect(self, connection: Connection) -> None: ...

    def look(self, connection: Connection) -> None:
        """Its `looking` has changed."""

    def serve_at_once(self, connection: Connection, request: q.AnyRoomRequest) -> bool:
        """Take the request if its connection need not wait for that. Returns whether it did."""

    async def serve(self, connection: Connection, request: q.AnyRoomRequest) -> None: ...

    async def quick_match(self, connection: Connection, request: q.QuickMatch) -> None: ...

    async def challenge(self, connection: Connection, request: q.AnyChallengeRequest) -> None: ...

    async def restore(self, codes: list[str]) -> list[str]:
        """Have these rooms loaded. Returns those that are: a broken one must not keep a player out."""

    def redirect(self, codes: list[str]) -> None:
        """Raises `Elsewhere` if another node holds more of these restored rooms than this one."""

    async def show(self, connection: Connection, codes: list[str]) -> None:
        """Send a new connection the state of the rooms that were just restored."""

    async def stop(self) -> None:
        """Stop every room's clock, and answer what was already accepted."""


class LocalRouter:
    """The router for the rooms of this process."""

    def __init__(
        self,
        rooms: LoadedRooms,
        quick_matches: QuickMatches,
        challenges: Challenges,
        quotas: Quotas,
        services: Services,
    ) -> None:
        self._rooms, self._quotas, self._services = rooms, quotas, services
        self._quick_matches, self._challenges = quick_matches, challenges
        self._attendance = Attendance(rooms, quick_matches, services)

    def connect(self, connection: Connection) -> None:
        connection.usage.players[connection.id] = connection.player
        self._services.delivery.add(connection)
        self._challenges.greet(connection)

    def disconnect(self, connection: Connection) -> None:
        del connection.usage.players[connection.id]
        self._services.delivery.remove(connection)
        self._attendance.update(connection.player)

    def look(self, connection: Connection) -> None:
        self._attendance.update(connection.player)

    def depart_if_offline(self, player: str) -> None:
        if not self._services.delivery.is_online(player):
            self._attendance.update(player)

    def serve_at_once(self, connection: Connection, request: q.AnyRoomRequest) -> bool:
        runner = self._rooms.loaded.get(request.room)
        if runner and connection.player in runner.room.present:
            self.hand_to(runner, connection, request)
            return True
        return False

    async def serve(self, connection: Connection, request: q.AnyRoomRequest) -> None:
        if self.serve_at_once(connection, request):
            return
        if (code := read_code(request.room)) is None:
            raise no_room()
        with connection.usage.guessing():
            runner = await self._rooms.get(code)
        self.hand_to(runner, connection, request)

    def hand_to(self, runner: Runner, connection: Connection, request: q.AnyRoomRequest) -> None:
        room, policy, player = runner.room, request.policy, connection.player
        if policy.quota:
            self._quotas.check(connection, policy.quota, runner)
            if policy.quota in ("rooms", "claims"):
                connection.look_at(room.code)
        length = room.state.length
        caller = connection.caller(request.id, self._services.delivery.is_away(player, room.code))
        runner.run(partial(room.handle, caller, request), caller)
        self._rooms.attend(player, room)
        if room.code in self._services.seekers:
            self._quick_matches.pair_if_waiting(runner)
        if policy.rate == "acts":
            connection.wasted_acts = connection.wasted_acts + 1 if room.state.length == length else 0

    async def quick_match(self, connection: Connection, request: q.QuickMatch) -> None:
        await self._quick_matches.ask(connection, request)

    async def challenge(self, connection: Connection, request: q.AnyChallengeRequest) -> None:
        await self._challenges.serve(connection, request)

    async def restore(self, codes: list[str]) -> list[str]:
        for code in codes:
            with suppress(Refusal):
                await self._rooms.get(code)
        return [code for code in codes if code in self._rooms.loaded]

    def redirect(self, codes: list[str]) -> None:
        pass

    async def show(self, connection: Connection, codes: list[str]) -> None:
        player = connection.player
        async for code in in_turns(codes):
            if (runner := self._rooms.loaded.get(code)) is None:  # it was closed between two turns
                continue
            away = [player] if self._services.delivery.is_away(player, code) else []
            runner.run(partial(runner.room.arrive, [player], connection=connection.id, away=away))
            self._rooms.attend(player, runner.room)
        for runner in filter(None, map(self._rooms.loaded.get, codes)):
            self._quick_matches.pair_if_waiting(runner)

    async def stop(self) -> None:
        self._attendance.stop()
        self._quick_matches.stop()
        self._challenges.stop()
        self._rooms.stop()
        await self._services.commits.drain()
