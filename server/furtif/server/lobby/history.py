"""Each player's finished games, and their record against the others."""

import asyncio
import json
import logging
import math
from collections.abc import Mapping
from contextlib import suppress

from furtif.games.interface import Game
from furtif.protocol.errors import Refusal
from furtif.protocol.replay import write_replay
from furtif.protocol.wire import Json
from furtif.server.room.names import told_apart
from furtif.server.room.state import RoomState
from furtif.server.runtime.past_games import past_games
from furtif.server.runtime.recovery import recover
from furtif.server.runtime.services import Services
from furtif.server.store.interface import (
    Change,
    PastGame,
    RoomIndexed,
    StoreDamaged,
    StoredReplay,
    StoreError,
)
from furtif.server.store.queries import Store
from furtif.server.transport.connection import Connection

log = logging.getLogger(__name__)

PAGE = 20
RECORDS = 50
GAMES_IN_A_RECORD = 1000
"""The player's last ones. A bot may have played a million."""
_ROOMS_AT_ONCE = 20
_WAIT_FOR_INDEXING = 2.0
"""Seconds. A store of friends is indexed by then, and a larger one answers with what it has."""


class Histories:
    def __init__(self, games: Mapping[str, Game], store: Store, services: Services) -> None:
        self._games, self._store, self._services = games, store, services
        self._is_indexed = asyncio.Event()

    async def page(self, connection: Connection, before: str | None) -> Json:
        connection.usage.spend(connection.usage.expensive_requests, "requests for histories")
        with suppress(TimeoutError):
            async with asyncio.timeout(_WAIT_FOR_INDEXING):
                await self._is_indexed.wait()
        page: Json = {} if self._is_indexed.is_set() else {"partial": True}
        if (games := await self._store.history(connection.player, before, PAGE + 1)) is None:
            raise Refusal("no_replay", "'before' is not the digest of a game in your history")
        if not before:
            page["records"] = await self._records(connection.player) if games else []
        return page | {"games": list(map(_shown, games[:PAGE])), "more": len(games) > PAGE}

    async def index_old_rooms(self, keep_days: float | None) -> None:
        """Add the games that were finished before the store had histories. It can be stopped at any time."""
        since = self._services.clock.unix_time() - 86_400 * (keep_days or math.inf)
        try:
            while codes := await self._store.unindexed_rooms(_ROOMS_AT_ONCE):
                changes = [change for code in codes for change in await self._index(code, since)]
                if not await self._services.commits.write(*changes):
                    break
        except StoreError as error:
            log.warning("older games will be added to the histories at the next start: %s", error)
        self._is_indexed.set()

    async def _index(self, code: str, since: float) -> list[Change]:
        changes: list[Change] = [RoomIndexed(code)]
        replays: list[StoredReplay] = []

        def add(state: RoomState, when: float) -> None:
            if when >= since and (replay := state.replay()):
                changes.extend(past_games(state, replay["digest"], when))
                replays.append(StoredReplay(replay["digest"], when, write_replay(replay)))

        try:
            await recover(self._games, self._store, code, add)
        except Exception as error:  # a broken room keeps its games up to the break, and is logged if loaded
            if isinstance(error, StoreError) and not isinstance(error, StoreDamaged):
                raise
        # SQLite's format 1 stored no replay.
        return changes + [each for each in replays if not await self._store.has_replay(each.digest)]

    async def _records(self, player: str) -> list[Json]:
        rows = await self._store.head_to_heads(player, GAMES_IN_A_RECORD, RECORDS)
        names: dict[str, str] = {}
        for other, name, *_ in rows:
            names[other] = names.get(other) or told_apart(name, other, names.values())
        fields = "game", "games", "won", "lost", "shared"
        return [
            {"player": other, "name": names[other], **dict(zip(fields, figures, strict=True))}
            for other, _, *figures in rows
        ]


def _shown(past: PastGame) -> Json:
    return {
        "digest": past.digest,
        "game": past.game,
        "ended": past.unix_time,
        "seat": past.seat,
        "seats": json.loads(past.seats),
        "outcome": past.outcome,
        "rated": bool(past.rated),
        "change": past.change,
    }
