"""Takes each checked request to where it belongs: an identity, the list of rooms, a replay, or a room."""

import logging
from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from random import Random

from furtif.games.interface import Game
from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal
from furtif.protocol.invitations import read_code
from furtif.server.clock import Clock
from furtif.server.directory import Directory
from furtif.server.journal import Journal
from furtif.server.limits import Limits
from furtif.server.link import Link
from furtif.server.players import identify
from furtif.server.post import Post
from furtif.server.quotas import Quotas
from furtif.server.replays import Replays
from furtif.server.room import branching, controls
from furtif.server.room.table import Table
from furtif.server.rooms import Rooms, no_room
from furtif.server.runner import Runner, Services, store_failed
from furtif.server.store.interface import Store, StoreError
from furtif.server.turns import in_turns

log = logging.getLogger(__name__)

RESTORED_FOR = 24 * 3600
"""Seconds for which `hello` brings back a room that has no game in progress."""


class Lobby:
    def __init__(
        self, games: Mapping[str, Game], store: Store, clock: Clock, limits: Limits, rng: Random
    ) -> None:
        self._games, self._store, self._limits = games, store, limits
        self._services = Services(clock, Journal(store), Post(), Directory())
        self.rooms = Rooms(games, store, self._services, limits, rng)
        self.replays = Replays(games, store, self._services)
        self._quotas = Quotas(self.rooms, limits)
        self.address: str | None = None
        """Where others reach this server, for invitation links."""

    async def serve(self, link: Link, request: q.AnyRequest) -> None:
        """Raises `Refusal`, or sees to the reply. It waits only to read the store, never for a room."""
        if self._services.journal.backlog >= self._limits.backlog:
            raise store_failed()
        try:
            await self._route(link, request)
        except StoreError as error:
            log.error("cannot read from the store: %s", error)
            raise store_failed() from None

    async def _route(self, link: Link, request: q.AnyRequest) -> None:
        if isinstance(request, q.Hello):
            await self._hello(link, request)
        elif link.player is None:
            raise Refusal("hello_first", "say hello first")
        elif isinstance(request, q.RoomRequest):
            await self._in_room(link, request)
        elif isinstance(request, q.Create):
            await self._create(link, request)
        elif isinstance(request, q.Ping):
            link.reply(request.id)
        elif isinstance(request, q.ReadReplay):
            link.reply(request.id, reel=await self.replays.reel(link.source, request))
        elif isinstance(request, q.Upload):
            link.reply(request.id, replay=await self.replays.upload(link, request))
        elif isinstance(request, q.PlayOn):
            await self._play_on(link, request)
        else:
            self._list(link, request)

    def disconnect(self, link: Link) -> None:
        if link.player is not None:
            del link.source.players[link.id]
            self._services.directory.followers.discard(link)
            self._services.post.remove(link, link.player)
            if not self._services.post.is_online(link.player):
                self.rooms.depart(link.player)

    async def stop(self) -> None:
        """Stop every room's clock, and answer what was already accepted."""
        self.rooms.stop()
        await self._services.journal.drain()

    async def _hello(self, link: Link, hello: q.Hello) -> None:
        if link.player is not None:
            raise Refusal("already_hello", "a connection says hello once")
        player, token = await identify(hello, self._store, self._services.journal)
        since = self._services.clock.unix_time() - RESTORED_FOR
        most = self._limits.rooms_a_player // 2
        codes = await self._store.rooms_of(player.id, since, most) if hello.token else []
        for code in codes:
            with suppress(Refusal):  # one broken room must not keep a player out of the server
                await self.rooms.get(code)
        codes = [code for code in codes if code in self.rooms.loaded]
        link.player, link.name = player.id, player.name
        link.source.players[link.id] = player.id
        self._services.post.add(link, player.id)
        games = {name: game.offer() for name, game in self._games.items()}
        fields = {"player": player.id, "token": token, "name": player.name, "rooms": codes}
        link.reply(hello.id, **fields, games=games, address=self.address)
        for code in codes:
            runner = self.rooms.loaded[code]
            runner.run(partial(runner.room.arrive, [player.id], link=link.id))
            self.rooms.attend(player.id, runner.room)

    async def _create(self, link: Link, request: q.Create) -> None:
        caller = link.caller(request.id)
        configuration = controls.configuration(self._games, request.game, request.options or {})
        self._quotas.need_space_for_a_new_room(link)
        runner = await self.rooms.create()
        runner.run(partial(runner.room.open, caller, configuration, pledge=request.pledge), caller)
        self.rooms.attend(caller.player, runner.room)

    async def _play_on(self, link: Link, request: q.PlayOn) -> None:
        caller, table = link.caller(request.id), Table(self._games)
        replay = await self.replays.read(link.source, request.replay)
        self._quotas.need_space_for_bots(link, len(replay.seats) - 1)
        self._quotas.need_space_for_a_new_room(link)
        records = [each async for each in in_turns(branching.set_up(table, replay, caller, request))]
        runner = await self.rooms.create(table)
        runner.run(partial(runner.room.open_as_it_stands, caller, records), caller)
        self.rooms.attend(caller.player, runner.room)

    async def _in_room(self, link: Link, request: q.RoomRequest) -> None:
        caller, runner = link.caller(request.id), self.rooms.loaded.get(request.room)
        if not (runner and caller.player in runner.room.present):
            runner = await self._find(link, request.room)
            if isinstance(request, q.Join | q.Watch) and caller.player not in runner.room.present:
                self._quotas.need_space_for_a_room(link, runner)
        if isinstance(request, q.AddBot):
            self._quotas.need_space_for_bots(link, 1)
        runner.run(partial(runner.room.handle, caller, request), caller)
        self.rooms.attend(caller.player, runner.room)

    async def _find(self, link: Link, typed: str) -> Runner:
        if (code := read_code(typed)) is None:
            raise no_room()
        with link.source.guessing():
            return await self.rooms.get(code)

    def _list(self, link: Link, request: q.Lobby) -> None:
        directory = self._services.directory
        (directory.followers.add if request.follow else directory.followers.discard)(link)
        link.reply(request.id, listed=directory.newest())
