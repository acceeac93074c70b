"""Takes each checked request to what serves it."""

import logging
from collections.abc import Mapping
from dataclasses import dataclass
from typing import assert_never

from furtif.games.interface import Game
from furtif.protocol import requests as q
from furtif.protocol.deals import hash_of
from furtif.protocol.errors import Refusal
from furtif.protocol.invitations import read_code
from furtif.protocol.wire import Json, TunnelStatus
from furtif.server.lobby.accounts import TRANSFER_SECONDS, Accounts
from furtif.server.lobby.history import Histories
from furtif.server.lobby.ladder import Ladder
from furtif.server.lobby.matchmaking import Matchmaking
from furtif.server.lobby.packs import Packs
from furtif.server.lobby.replays import Replays
from furtif.server.lobby.routing import Router
from furtif.server.runtime.ownership import NodeStopped
from furtif.server.runtime.refusals import store_failed
from furtif.server.runtime.services import Services
from furtif.server.store.interface import StoreError
from furtif.server.transport.connection import Connection
from furtif.server.transport.light_outbox import LightOutbox

log = logging.getLogger(__name__)


@dataclass
class Dispatcher:
    """The one place where a request's type picks its handler, outside a room."""

    _games: Mapping[str, Game]
    _services: Services
    _accounts: Accounts
    _matchmaking: Matchmaking
    _replays: Replays
    _packs: Packs
    _histories: Histories
    _ladder: Ladder
    _router: Router
    public_url: str | None = None
    address: str | None = None
    """Where others reach this server, for invitation links."""
    tunnel: TunnelStatus | None = None
    """None unless the server is shared. While it is open, its link is the `public_url`."""
    is_stopped: bool = False

    def serve_at_once(self, connection: Connection, request: q.AnyRequest) -> bool:
        """As `serve`, but with no task, which is how moves are served. Returns whether that was possible."""
        if self._services.commits.backlog >= self._services.limits.backlog:
            return False
        if isinstance(request, q.RoomRequest):
            return self._router.serve_at_once(connection, request)
        # Clients send these in mid-game, and a move behind a task would miss its place in the tick.
        if connection.player and isinstance(request, q.Look | q.Ping):
            self._note_presence(connection, request)
            return True
        return False

    async def serve(self, connection: Connection, request: q.AnyRequest) -> None:
        """Raises `Refusal`, or sees to the reply. It waits only for the store, never for a room."""
        if self._services.commits.backlog >= self._services.limits.backlog:
            raise store_failed()
        if not connection.player and request.policy.sender != "anyone":
            raise Refusal("hello_first", "say hello first")
        try:
            await self._serve(connection, request)
        except StoreError as error:
            log.error("cannot read from the store: %s", error)
            raise store_failed() from None
        except NodeStopped:
            pass  # our sockets are closing, or else the router sees to the reply

    def disconnect(self, connection: Connection) -> None:
        if connection.player:
            self._services.counts["connections"] -= 1
            self._services.public_rooms.followers.discard(connection)
            self._services.ladder_followers.discard(connection)
            self._router.disconnect(connection)

    def set_tunnel(self, status: TunnelStatus, link: str | None) -> None:
        """Tells everybody who is connected, so that their invitations follow."""
        if (status, link) != (self.tunnel, self.public_url):
            self.tunnel, self.public_url = status, link
            for connection in self._services.delivery:
                connection.send({"type": "links", **self._links_for(connection)})

    def _links_for(self, connection: Connection) -> Json:
        if not self.tunnel:
            return {"address": self.address, "public_url": self.public_url}
        nearby = None if connection.usage.through_tunnel else self.address
        links = {"address": self.public_url or nearby, "public_url": self.public_url, "lan_url": nearby}
        return {**links, "tunnel": self.tunnel}

    async def _serve(self, connection: Connection, request: q.AnyRequest) -> None:
        match request:
            case q.RoomRequest():
                await self._router.serve(connection, request)
            case q.Hello():
                await self._hello(connection, request)
            case q.Create():
                await self._matchmaking.create(connection, request)
            case q.QuickMatch():
                await self._router.quick_match(connection, request)
            case q.ChallengePlayer() | q.AcceptChallenge() | q.DeclineChallenge():
                await self._router.challenge(connection, request)
            case q.PlayOn():
                await self._matchmaking.play_on(connection, request)
            case q.Lobby():
                rooms = self._services.public_rooms
                (rooms.followers.add if request.follow else rooms.followers.discard)(connection)
                connection.reply(request.id, listed=rooms.newest())
            case q.Ladder():
                await self._ladder.serve(connection, request)
            case q.ReadReplay():
                connection.reply(request.id, reel=await self._replays.reel(connection.usage, request))
            case q.Upload():
                connection.reply(request.id, replay=await self._replays.upload(connection, request))
            case q.CheckPack() | q.ReadPack() | q.WritePack() | q.SamplePack():
                connection.reply(request.id, **await self._packs.edit(connection, request))
            case q.PlayPack():
                await self._matchmaking.play_pack(connection, request)
            case q.Transfer():
                code = await self._accounts.transfer(connection.player)
                await self._accounts.drop_if_revoked(connection)
                connection.reply(request.id, code=code, seconds=TRANSFER_SECONDS)
            case q.MakeKey():
                code = await self._accounts.make_key(connection.player)
                await self._accounts.drop_if_revoked(connection)
                connection.reply(request.id, code=code)
            case q.RevokeKey():
                await self._accounts.revoke_key(connection)
                connection.reply(request.id)
            case q.History():
                connection.reply(request.id, **await self._histories.page(connection, request.before))
            case q.Look() | q.Ping():
                self._note_presence(connection, request)
            case _:
                assert_never(request)

    def _note_presence(self, connection: Connection, request: q.Look | q.Ping) -> None:
        connection.reply(request.id)
        if isinstance(request, q.Look):
            connection.looking = _codes(request.rooms)
            self._router.look(connection)

    async def _hello(self, connection: Connection, hello: q.Hello) -> None:
        if connection.player:
            raise Refusal("already_hello", "a connection says hello once")
        player, token = await self._accounts.identify(hello, connection.usage)
        is_back = bool(hello.token or hello.code)
        exits = await self._accounts.exits(player.id) if is_back else []
        told: Json = {"exits": [{"room": each.room, "why": each.why} for each in exits]} if exits else {}
        if is_back and await self._accounts.has_key(player.id):
            told["has_key"] = True
        if connection.usage.is_operator:
            told["saved"] = await self._accounts.saved_games()
        codes = await self._router.restore(await self._accounts.rooms_of(player.id) if is_back else [])
        if hello.redirect and not hello.code:  # a transfer's code is spent by now
            shown = _codes(hello.looking)
            self._router.redirect([code for code in codes if shown is None or code in shown])
        self._accounts.need_no_ban(player.id, connection.usage)  # one may have come meanwhile
        connection.player, connection.name, connection.program = player
        connection.token_hash, connection.looking = hash_of(token), _codes(hello.looking)
        if hello.light:
            connection.outbox = LightOutbox(connection.outbox, connection.codec)
        self._services.counts["connections"] += 1
        self._router.connect(connection)
        log.info("player connected", extra={"player": player.id, "address": connection.usage.address})
        games = {name: game.offer() for name, game in self._games.items()}
        fields = {"player": player.id, "token": token, "name": player.name, "rooms": codes}
        server = {"games": games, **self._links_for(connection)}
        connection.reply(hello.id, **fields, **told, **server, brought_packs=self._packs.may_be_brought)
        self._accounts.forget(exits)
        await self._router.show(connection, codes)
        if is_back:
            await self._accounts.drop_if_revoked(connection)


def _codes(typed: list[str] | None) -> set[str] | None:
    return None if typed is None else {code for code in map(read_code, typed) if code}
