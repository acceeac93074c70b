"""Finished games: their files, their frames, and files that players bring."""

import asyncio
import re
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

import ormsgpack

from furtif.games.interface import Game
from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal
from furtif.protocol.invitations import read_code
from furtif.protocol.limits import MAX_UPLOAD_BYTES
from furtif.protocol.patches import values_of
from furtif.protocol.replay import Replay
from furtif.protocol.wire import Json
from furtif.server.lobby.open_replay import OpenReplay
from furtif.server.lobby.sized_cache import SizedCache
from furtif.server.lobby.verifier import Verifier
from furtif.server.runtime.refusals import no_room, store_failed
from furtif.server.runtime.services import Services
from furtif.server.store.interface import StoredReplay
from furtif.server.store.queries import Store
from furtif.server.transport.addresses import AddressUsage
from furtif.server.transport.connection import Connection

CACHED_FILES = 8 << 20
"""In characters. An open replay takes about ten times its file's size."""
CACHED_PAGES = 16 << 20
"""In bytes."""
_MATERIAL = re.compile(r'"material": ?"([0-9a-f]{64})"')
"""A room's replay is stored without its pack. This finds the pack's hash without parsing the file."""


def _no_replay() -> Refusal:
    return Refusal("no_replay", "there is no such replay; a game in progress has none")


class Replays:
    def __init__(self, games: Mapping[str, Game], store: Store, services: Services) -> None:
        self._games, self._store, self._services = games, store, services
        self._verifier = Verifier(games)
        self._open = SizedCache[str, OpenReplay](CACHED_FILES, lambda each: len(each.file))
        self._pages = SizedCache[tuple[str, int | None, int], bytes](CACHED_PAGES, len)
        """By digest, seat and first step. They are packed, which keeps them small and their size known."""
        self._locks = WeakValueDictionary[str, asyncio.Lock]()

    async def file(self, usage: AddressUsage, name: str) -> str:
        """By its digest, or a room's last by the room's code."""
        if not re.fullmatch("[0-9a-f]{64}", name):
            name = await self._last_of(usage, name)
        async with self._opened(usage, name) as opened:
            return opened.file

    async def read(self, usage: AddressUsage, digest: str) -> Replay:
        async with self._opened(usage, digest) as opened:
            return opened.replay

    async def reel(self, usage: AddressUsage, request: q.ReadReplay) -> Json:
        async with self._opened(usage, request.replay) as opened:
            replay, seat = opened.replay, request.seat
            if seat not in (None, *range(len(replay.seats))):
                raise Refusal("bad_seat", "the replay has no such seat")
            start = min(request.start, len(replay.inputs))
            key = request.replay, seat, start
            page = self._pages.get(key) or self._pages.add(
                key, ormsgpack.packb(await opened.page(seat, start))
            )
        patches = ormsgpack.unpackb(page)
        return {
            "game": replay.game,
            "options": replay.options,
            "lineup": [seat.name for seat in replay.seats],
            "result": replay.result.model_dump(),
            "steps": len(replay.inputs),
            "start": start,
            **({"frames": [], "patches": patches} if request.light else {"frames": values_of(patches)}),
        }

    async def upload(self, connection: Connection, part: q.Upload) -> str | None:
        """With the last part the file is verified and kept, and its digest returned."""
        earlier, connection.upload = connection.upload if part.part else b"", b""
        if not part.part:
            connection.usage.spend(connection.usage.uploads, "uploads")
        elif not earlier:
            raise Refusal("bad_replay", "an upload starts with part 0")
        data = earlier + part.text.encode()
        if len(data) > MAX_UPLOAD_BYTES:
            raise Refusal("bad_replay", f"an upload has at most {MAX_UPLOAD_BYTES >> 20} MiB")
        if not part.last:
            connection.upload = data
            return None
        replay, text = await self._verifier.verified(str(connection.usage.address), data)
        if not await self._store.has_replay(replay.digest):
            stored = StoredReplay(replay.digest, self._services.clock.unix_time(), text)
            if not await self._services.commits.write(stored):
                raise store_failed()
        return replay.digest

    async def aclose(self) -> None:
        await self._verifier.aclose()

    @asynccontextmanager
    async def _opened(self, usage: AddressUsage, digest: str) -> AsyncIterator[OpenReplay]:
        """Its viewers take turns, so that what one has had worked out is there for the next."""
        usage.spend(usage.expensive_requests, "requests for replays")
        if not await self._store.has_replay(digest):
            raise _no_replay()
        async with usage.one_at_a_time(), self._locks.setdefault(digest, asyncio.Lock()):
            yield self._open.get(digest) or self._open.add(digest, await self._load(usage, digest))

    async def _last_of(self, usage: AddressUsage, typed: str) -> str:
        if (code := read_code(typed)) is None:
            raise _no_replay()
        with usage.guessing():
            if not await self._store.has_room(code):
                raise no_room()
        if (digest := await self._store.last_replay(code)) is None:
            raise _no_replay()
        return digest

    async def _load(self, usage: AddressUsage, digest: str) -> OpenReplay:
        if (text := await self._store.replay(digest)) is None:
            raise _no_replay()
        named = _MATERIAL.search(text)
        material = await self._store.material(named[1]) if named else None
        verified = await self._verifier.verified(str(usage.address), text.encode(), material or "")
        return OpenReplay(self._games, verified)
