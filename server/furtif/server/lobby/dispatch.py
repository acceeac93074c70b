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
from furtif.server.lobby.accounts import TRANSFER_SECONDS, Players
from furtif.server.lobby.matchmaking import Openings
from furtif.server.lobby.quotas import Quotas
from furtif.server.lobby.replays import Replays
from furtif.server.runtime.bot_pool import Thinkers
from furtif.server.runtime.loaded_rooms import Rooms, no_room
from furtif.server.runtime.runner import Runner, store_failed
from furtif.server.runtime.services import Audience, Services
from furtif.server.store.group_commit import Journal
from furtif.server.store.interface import Store, StoreError
from furtif.server.transport.connection import Link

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
        audience: Audience | None = None,
        pace: float = 0,
    ) -> None:
        self._games, self._store, self.limits = games, store, limits
        counts: Counter[str] = Counter()
        services = Services(clock, Journal(store, pace), counts, Thinkers(counts), audience)
        self.services, self.rooms = self._furnish(services, rng)
        self.players = Players(store, self.services, password)
        self.replays = Replays(games, store, self.services)
        self._quotas = Quotas(self.rooms, limits)
        self._openings = Openings(games, self.rooms, self._quotas, self.replays, self.services)
        self.address: str | None = None
        """Where others reach this server, for invitation links."""
        self.public_url: str | None = None

    async def serve(self, link: Link, request: q.AnyRequest) -> None:
        """Raises `Refusal`, or sees to the reply. It waits only for the store, never for a room."""
        if self.services.journal.backlog >= self.limits.backlog:
            raise store_failed()
        try:
            if isinstance(request, q.Hello):
                await self._hello(link, request)
            elif link.player is None:
                raise Refusal("hello_first", "say hello first")
            else:
                await self._route(link, link.player, request)
        except StoreError as error:
            log.error("cannot read from the store: %s", error)
            raise store_failed() from None

    def serve_at_once(self, link: Link, request: q.AnyRequest) -> bool:
        """As `serve`, with no task, for a room that the player is in. Returns whether it is such a one."""
        if isinstance(request, q.RoomRequest) and self.services.journal.backlog < self.limits.backlog:
            runner = self.rooms.loaded.get(request.room)
            if runner and link.player in runner.room.present:
                self._hand_to(runner, link, request)
                return True
        return False

    def connect(self, link: Link, player: str, name: str, program: bool) -> None:
        link.player, link.name, link.program = player, name, program
        link.source.players[link.id] = player
        self.services.post.add(link, player)

    def disconnect(self, link: Link) -> None:
        if link.player is not None:
            del link.source.players[link.id]
            self.services.directory.followers.discard(link)
            self.services.post.remove(link, link.player)
            if not self.services.post.is_online(link.player):
                self.rooms.depart(link.player)

    async def stop(self) -> None:
        """Stop every room's clock, and answer what was already accepted."""
        self.rooms.stop()
        await self.services.journal.drain()

    def _furnish(self, services: Services, rng: Random) -> tuple[Services, Rooms]:
        return services, Rooms(self._games, self._store, services, self.limits, rng)

    async def _route(self, link: Link, player: str, request: q.AnyRequest) -> None:
        match request:
            case q.RoomRequest():
                await self._in_room(link, request)
            case q.Create():
                await self._openings.create(link, request)
            case q.QuickMatch():
                await self._openings.quick_match(link, request)
            case q.PlayOn():
                await self._openings.play_on(link, request)
            case q.Lobby():
                directory = self.services.directory
                (directory.followers.add if request.follow else directory.followers.discard)(link)
                link.reply(request.id, listed=directory.newest())
            case q.Ladder():
                link.source.spend(link.source.chores, "requests for the ladder")
                link.reply(request.id, ladder=await self._ladder(player))
            case q.ReadReplay():
                link.reply(request.id, reel=await self.replays.reel(link.source, request))
            case q.Upload():
                link.reply(request.id, replay=await self.replays.upload(link, request))
            case q.Transfer():
                link.reply(request.id, code=await self.players.transfer(player), seconds=TRANSFER_SECONDS)
            case _:
                link.reply(request.id)

    async def _hello(self, link: Link, hello: q.Hello) -> None:
        if link.player is not None:
            raise Refusal("already_hello", "a connection says hello once")
        player, token = await self.players.identify(hello, link.source)
        since = self.services.clock.unix_time() - RESTORED_FOR
        most = self.limits.rooms_a_player // 2
        codes = await self._store.rooms_of(player.id, since, most) if hello.token or hello.code else []
        codes = await self._restore(codes)
        self.players.need_welcome(player.id, link.source)  # a ban may have come meanwhile
        self.connect(link, *player)
        log.info("player connected", extra={"player": player.id, "address": link.source.address})
        games = {name: game.offer() for name, game in self._games.items()}
        fields = {"player": player.id, "token": token, "name": player.name, "rooms": codes}
        link.reply(hello.id, **fields, games=games, address=self.address, public_url=self.public_url)
        await self._show_rooms(link, codes)

    async def _restore(self, codes: list[str]) -> list[str]:
        for code in codes:
            with suppress(Refusal):  # one broken room must not keep a player out of the server
                await self.rooms.get(code)
        return [code for code in codes if code in self.rooms.loaded]

    async def _show_rooms(self, link: Link, codes: list[str]) -> None:
        for code in codes:
            self._show(self.rooms.loaded[code], link)

    def _show(self, runner: Runner, link: Link) -> None:
        assert link.player
        runner.run(partial(runner.room.arrive, [link.player], link=link.id))
        self.rooms.attend(link.player, runner.room)

    async def _in_room(self, link: Link, request: q.RoomRequest) -> None:
        runner = self.rooms.loaded.get(request.room)
        if not (runner and link.player in runner.room.present):
            runner = await self._find(link, request.room)
            if isinstance(request, q.Join | q.Watch) and link.player not in runner.room.present:
                self._quotas.need_space_for_a_room(link, runner)
        self._hand_to(runner, link, request)

    def _hand_to(self, runner: Runner, link: Link, request: q.RoomRequest) -> None:
        caller = link.caller(request.id)
        if isinstance(request, q.AddBot):
            self._quotas.need_space_for_bots(link, 1)
        length = runner.room.table.length
        runner.run(partial(runner.room.handle, caller, request), caller)
        self.rooms.attend(caller.player, runner.room)
        if isinstance(request, q.Act | q.Pledge | q.Reveal):
            link.idle_acts = link.idle_acts + 1 if runner.room.table.length == length else 0

    async def _find(self, link: Link, typed: str) -> Runner:
        if (code := read_code(typed)) is None:
            raise no_room()
        with link.source.guessing():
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
