"""What the operator can do to a running server. It listens on loopback, for a key kept in the data folder."""

import asyncio
import hmac
import json
import logging
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Protocol

from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal
from furtif.protocol.invitations import read_code
from furtif.protocol.text import checked_broadcast
from furtif.protocol.wire import Json
from furtif.server.lobby.accounts import TRANSFER_SECONDS, Accounts
from furtif.server.room.effects import Caller, Envelope
from furtif.server.runtime.delivery import Delivery
from furtif.server.runtime.loaded_rooms import LoadedRooms
from furtif.server.runtime.refusals import no_room
from furtif.server.runtime.runner import Runner
from furtif.server.store.interface import Player, StoreError
from furtif.server.store.queries import Store

log = logging.getLogger(__name__)

KEY_FILE = "operator.json"
MOST_ROWS = 1000
_ASK_WITHIN = 5.0


class AdminScope(Protocol):
    """What admin commands reach: this process, or a whole cluster."""

    async def loaded_rooms(self) -> list[Json]: ...

    async def close(self, code: str) -> None: ...

    async def expel(self, code: str, player: str, name: str) -> None: ...

    async def reload_bans(self) -> None: ...


class LocalScope:
    def __init__(self, rooms: LoadedRooms, accounts: Accounts) -> None:
        self._rooms, self._accounts = rooms, accounts

    async def loaded_rooms(self) -> list[Json]:
        return list(map(_row, self._rooms.loaded.values()))

    async def close(self, code: str) -> None:
        await self._rooms.close(code)

    async def expel(self, code: str, player: str, name: str) -> None:
        runner, leave = await self._rooms.get(code), q.Leave(id=0, type="leave", room=code, delete=True)
        runner.run(partial(runner.room.handle, Caller(player, name, 0, 0, away=True), leave))

    async def reload_bans(self) -> None:
        await self._accounts.load_bans()


class Admin:
    """The commands of `furtif admin`. Each answers with a list of rows."""

    def __init__(self, store: Store, accounts: Accounts, delivery: Delivery, scope: AdminScope) -> None:
        self._store, self._accounts, self._delivery, self._scope = store, accounts, delivery, scope

    async def rooms(self) -> list[Json]:
        """Those in memory, then the games that wait for their players."""
        stored = await self._store.unfinished_rooms(MOST_ROWS)
        rows = await self._scope.loaded_rooms()
        loaded = {row["room"] for row in rows}
        return rows + [{"room": each.room, "status": "asleep"} for each in stored if each.room not in loaded]

    async def close(self, room: str) -> list[Json]:
        code = read_code(room)
        if code is None or not await self._store.has_room(code):
            raise no_room()
        await self._scope.close(code)
        log.warning("room closed by the operator", extra={"room": code})
        return []

    async def players(self, named: str) -> list[Json]:
        banned = {ban.player for ban in self._accounts.bans}
        return [
            {
                "player": player.id,
                "name": player.name,
                "bot": player.program,
                "addresses": sorted(self._addresses(player.id)),
                "banned": player.id in banned,
            }
            for player in await self._store.players(named, MOST_ROWS)
        ]

    async def ban(self, who: str, addresses: bool) -> list[Json]:
        player = await self._find(who)
        barred = self._addresses(player.id) if addresses else set()
        await self._accounts.ban(player.id, barred)
        await self._scope.reload_bans()
        for connection in self._delivery.connections_of(player.id):
            connection.outbox.drop("barred by the operator")
        for code in await self._store.rooms_of(player.id, 0, MOST_ROWS):
            with suppress(Refusal):
                await self._scope.expel(code, player.id, player.name)
        log.warning("player banned by the operator", extra={"player": player.id})
        return [{"player": player.id, "name": player.name, "addresses": sorted(barred)}]

    async def unban(self, who: str) -> list[Json]:
        player = await self._find(who)
        await self._accounts.pardon(player.id)
        await self._scope.reload_bans()
        return [{"player": player.id, "name": player.name}]

    async def code(self, who: str) -> list[Json]:
        player = await self._find(who)
        code = await self._accounts.transfer(player.id)
        return [{"player": player.id, "name": player.name, "code": code, "seconds": TRANSFER_SECONDS}]

    async def say(self, text: str) -> list[Json]:
        message, players = {"type": "broadcast", "text": checked_broadcast(text)}, self._delivery.players()
        self._delivery.deliver([Envelope(message, players)])
        return [{"players": len(players)}]

    def _addresses(self, player: str) -> set[str]:
        return {connection.usage.address for connection in self._delivery.connections_of(player)}

    async def _find(self, who: str) -> Player:
        if player := await self._store.player(who):
            return player
        namesakes = [each for each in await self._store.players(who, MOST_ROWS) if each.name == who]
        if len(namesakes) != 1:
            cause = (
                f"{len(namesakes)} players have that name" if namesakes else "no player has that id or name"
            )
            raise Refusal("bad_name", f"{cause}; see: furtif admin players")
        return namesakes[0]


def _row(runner: Runner) -> Json:
    room, state = runner.room, runner.room.state
    seats = [{"name": each.name, "player": None if each.bot else each.id} for each in state.in_order()]
    return {
        "room": room.code,
        "game": state.game.name,
        "status": state.status,
        "public": state.options.public,
        "seats": seats,
        "connected": len(room.present),
    }


@asynccontextmanager
async def admin_port(admin: Admin, folder: Path) -> AsyncIterator[None]:
    """One line of JSON in, and one out."""
    key, path = secrets.token_hex(32), folder / KEY_FILE

    async def serve(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(OSError, ValueError, RecursionError):
            line = await asyncio.wait_for(reader.readline(), _ASK_WITHIN)
            given, _, request = line.partition(b" ")
            if hmac.compare_digest(given, key.encode()):
                writer.write(json.dumps(await _answer(admin, *json.loads(request))).encode())
                await writer.drain()
        writer.close()

    async with await asyncio.start_server(serve, "127.0.0.1", 0) as server:
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            path.touch(0o600)
            path.write_text(json.dumps({"port": server.sockets[0].getsockname()[1], "key": key}))
        except OSError as error:
            log.warning("`furtif admin` cannot reach this server: %s: %s", path, error.strerror)
        try:
            yield
        finally:
            with suppress(OSError):
                path.unlink()


async def _answer(admin: Admin, command: str, *arguments: object) -> Json:
    try:
        return {"rows": await getattr(admin, command)(*arguments)}
    except (Refusal, StoreError) as error:
        return {"error": str(error)}
