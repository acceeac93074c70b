"""Takes each checked request to where it belongs: an identity, a list, a replay, or a room."""

import logging
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from random import Random

from furtif.games.interface import Game
from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal
from furtif.protocol.invitations import read_code
from furtif.protocol.wire import Json
from furtif.server.clock import Clock
from furtif.server.limits import Limits
from furtif.server.lobby.accounts import TRANSFER_SECONDS, Accounts
from furtif.server.lobby.matchmaking import Matchmaking
from furtif.server.lobby.quotas import Quotas
from furtif.server.lobby.replays import Replays
from furtif.server.runtime.bot_pool import BotPool
from furtif.server.runtime.loaded_rooms import LoadedRooms, no_room
from furtif.server.runtime.runner import Runner, store_failed
from furtif.server.runtime.services import FeedSink, Services
from furtif.server.store.group_commit import GroupCommit
from furtif.server.store.interface import Store, StoreError
from furtif.server.transport.connection import Connection

log = logging.getLogger(__name__)

RESTORED_FOR = 24 * 3600
"""Seconds for which `hello` brings back a room that has no game in progress."""
LADDER_ROWS = 50


class Lobby:
    def __init__(
        self,
        games: Mapping[str, Game],
        store: Store,
        clock: Clock,
        limits: Limits,
        rng: Random,
        *,
        password: str | None = None,
        feed: FeedSink | None = None,
        pace: float = 0,
    ) -> None:
        self._games, self._store, self.limits = games, store, limits
        counts: Counter[str] = Counter()
        services = Services(clock, GroupCommit(store, pace), counts, BotPool(counts), feed)
        self.services, self.rooms = self._furnish(services, rng)
        self.players = Accounts(store, self.services, password)
        self.replays = Replays(games, store, self.services)
        self._quotas = Quotas(self.rooms, limits)
        self._openings = Matchmaking(games, self.rooms, self._quotas, self.replays, self.services)
        self.address: str | None = None
        """Where others reach this server, for invitation links."""
        self.public_url: str | None = None

    async def serve(self, connection: Connection, request: q.AnyRequest) -> None:
        """Raises `Refusal`, or sees to the reply. It waits only for the store, never for a room."""
        if self.services.commits.backlog >= self.limits.backlog:
            raise store_failed()
        try:
            if isinstance(request, q.Hello):
                await self._hello(connection, request)
            elif connection.player is None:
                raise Refusal("hello_first", "say hello first")
            else:
                await self._route(connection, connection.player, request)
        except StoreError as error:
            log.error("cannot read from the store: %s", error)
            raise store_failed() from None

    def serve_at_once(self, connection: Connection, request: q.AnyRequest) -> bool:
        """As `serve`, with no task, for a room that the player is in. Returns whether it is such a one."""
        if isinstance(request, q.RoomRequest) and self.services.commits.backlog < self.limits.backlog:
            runner = self.rooms.loaded.get(request.room)
            if runner and connection.player in runner.room.present:
                self._hand_to(runner, connection, request)
                return True
        return False

    def connect(self, connection: Connection, player: str, name: str, program: bool) -> None:
        connection.player, connection.name, connection.program = player, name, program
        connection.usage.players[connection.id] = player
        self.services.delivery.add(connection, player)

    def disconnect(self, connection: Connection) -> None:
        if connection.player is not None:
            del connection.usage.players[connection.id]
            self.services.public_rooms.followers.discard(connection)
            self.services.delivery.remove(connection, connection.player)
            if not self.services.delivery.is_online(connection.player):
                self.rooms.depart(connection.player)

    async def stop(self) -> None:
        """Stop every room's clock, and answer what was already accepted."""
        self.rooms.stop()
        await self.services.commits.drain()

    def _furnish(self, services: Services, rng: Random) -> tuple[Services, LoadedRooms]:
        return services, LoadedRooms(self._games, self._store, services, self.limits, rng)

    async def _route(self, connection: Connection, player: str, request: q.AnyRequest) -> None:
        match request:
            case q.RoomRequest():
                await self._in_room(connection, request)
            case q.Create():
                await self._openings.create(connection, request)
            case q.QuickMatch():
                await self._openings.quick_match(connection, request)
            case q.PlayOn():
                await self._openings.play_on(connection, request)
            case q.Lobby():
                public_rooms = self.services.public_rooms
                (public_rooms.followers.add if request.follow else public_rooms.followers.discard)(connection)
                connection.reply(request.id, listed=public_rooms.newest())
            case q.Ladder():
                connection.usage.spend(connection.usage.expensive_requests, "requests for the ladder")
                connection.reply(request.id, ladder=await self._ladder(player))
            case q.ReadReplay():
                connection.reply(request.id, reel=await self.replays.reel(connection.usage, request))
            case q.Upload():
                connection.reply(request.id, replay=await self.replays.upload(connection, request))
            case q.Transfer():
                connection.reply(
                    request.id, code=await self.players.transfer(player), seconds=TRANSFER_SECONDS
                )
            case _:
                connection.reply(request.id)

    async def _hello(self, connection: Connection, hello: q.Hello) -> None:
        if connection.player is not None:
            raise Refusal("already_hello", "a connection says hello once")
        player, token = await self.players.identify(hello, connection.usage)
        since = self.services.clock.unix_time() - RESTORED_FOR
        most = self.limits.rooms_a_player // 2
        codes = await self._store.rooms_of(player.id, since, most) if hello.token or hello.code else []
        codes = await self._restore(codes)
        self.players.need_welcome(player.id, connection.usage)  # a ban may have come meanwhile
        self.connect(connection, *player)
        log.info("player connected", extra={"player": player.id, "address": connection.usage.address})
        games = {name: game.offer() for name, game in self._games.items()}
        fields = {"player": player.id, "token": token, "name": player.name, "rooms": codes}
        connection.reply(hello.id, **fields, games=games, address=self.address, public_url=self.public_url)
        await self._show_rooms(connection, codes)

    async def _restore(self, codes: list[str]) -> list[str]:
        for code in codes:
            with suppress(Refusal):  # one broken room must not keep a player out of the server
                await self.rooms.get(code)
        return [code for code in codes if code in self.rooms.loaded]

    async def _show_rooms(self, connection: Connection, codes: list[str]) -> None:
        for code in codes:
            self._show(self.rooms.loaded[code], connection)

    def _show(self, runner: Runner, connection: Connection) -> None:
        assert connection.player
        runner.run(partial(runner.room.arrive, [connection.player], connection=connection.id))
        self.rooms.attend(connection.player, runner.room)

    async def _in_room(self, connection: Connection, request: q.RoomRequest) -> None:
        runner = self.rooms.loaded.get(request.room)
        if not (runner and connection.player in runner.room.present):
            runner = await self._find(connection, request.room)
            if isinstance(request, q.Join | q.Watch) and connection.player not in runner.room.present:
                self._quotas.need_space_for_a_room(connection, runner)
        self._hand_to(runner, connection, request)

    def _hand_to(self, runner: Runner, connection: Connection, request: q.RoomRequest) -> None:
        caller = connection.caller(request.id)
        if isinstance(request, q.AddBot):
            self._quotas.need_space_for_bots(connection, 1)
        length = runner.room.state.length
        runner.run(partial(runner.room.handle, caller, request), caller)
        self.rooms.attend(caller.player, runner.room)
        if isinstance(request, q.Act | q.Pledge | q.Reveal):
            connection.idle_acts = connection.idle_acts + 1 if runner.room.state.length == length else 0

    async def _find(self, connection: Connection, typed: str) -> Runner:
        if (code := read_code(typed)) is None:
            raise no_room()
        with connection.usage.guessing():
            return await self.rooms.get(code)

    async def _ladder(self, asker: str) -> list[Json]:
        return [
            {
                "rank": rank,
                "player": player and player.id,
                "name": player.name if player else standing.entrant,
                "program": not player or player.program,
                **{field: getattr(standing, field) for field in ("rating", "change", "games", "wins")},
            }
            for rank, standing, player in await self._store.ladder(LADDER_ROWS, asker)
        ]
