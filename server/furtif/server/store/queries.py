"""What the server needs of a database. The queries are the same for SQLite and PostgreSQL."""

import math
import zlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any

from furtif.protocol.wire import Entrants
from furtif.server.store.interface import (
    Ban,
    Change,
    Entry,
    Exit,
    PastGame,
    Player,
    Standing,
    StoreDamaged,
    Summary,
    Token,
)

JOURNAL_PAGE = 2000
_DESERTED = "rated = 0 AND NOT EXISTS (SELECT 1 FROM members WHERE room = code)"
"""The first release left a game in progress when all its players had left."""
IDLE = f"unix_time < ?1 AND (status != 'playing' OR {_DESERTED})"
OLD_REPLAYS = "SELECT digest FROM replays WHERE unix_time < ?1 LIMIT ?2"
_KINDS: dict[Entrants | None, tuple[int, int]] = {None: (0, 1), "people": (0, 0), "programs": (1, 1)}
"""The one or two values of `ranked.kind` that each ladder shows."""
_BEST = """
    SELECT entrant, rating FROM ranked WHERE prefix = ?3 AND kind = {} ORDER BY rating DESC, entrant LIMIT ?2
"""
_LADDER = f"""
    WITH best AS (
        SELECT * FROM ({_BEST.format("?4")}) AS first UNION SELECT * FROM ({_BEST.format("?5")}) AS second
        ORDER BY rating DESC, entrant LIMIT ?2
    )
    SELECT CASE WHEN shown.entrant = ?1 THEN (
        SELECT 1 + coalesce(sum(entrants), 0) FROM ranked_counts
        WHERE prefix = ?3 AND kind IN (?4, ?5) AND rating > ranked.rating
    ) END, name, program, ratings.*
    FROM (SELECT entrant FROM best UNION SELECT ?1) AS shown
    CROSS JOIN ranked CROSS JOIN ratings LEFT JOIN players ON id = who
    WHERE ranked.entrant = shown.entrant AND ratings.entrant = shown.entrant AND kind IN (?4, ?5)
    ORDER BY ratings.rating DESC, ratings.entrant
"""
"""Triggers keep `ranked` and `ranked_counts`, so its cost does not grow with the number of players."""
_PLAYERS = "SELECT id, name, program FROM players"


class Store(ABC):
    @abstractmethod
    async def write(self, changes: Sequence[Change]) -> None:
        """All or nothing, and durable on return."""

    @abstractmethod
    async def redeem(self, hash: str, now: float, token: Token) -> str | None:
        """Give that token to the player of a key, or of a transfer, which is used up. Returns their id."""

    async def journal(self, room: str) -> list[Entry]:
        """Raises `StoreDamaged` if a record has changed. Other reads go between its pages."""
        page = await self._journal_page(room, after=0)
        entries = list(page)
        while len(page) == JOURNAL_PAGE:
            page = await self._journal_page(room, after=page[-1].number)
            entries += page
        return entries

    @abstractmethod
    async def _journal_page(self, room: str, after: int) -> list[Entry]:
        """The next `JOURNAL_PAGE` records."""

    @abstractmethod
    async def forget_room(self, room: str, before: float | None) -> None:
        """If it is idle since then; with None, in any case, and its members get an `Exit`. Replays stay."""

    @abstractmethod
    async def forget_replays(self, before: float, most: int) -> int:
        """And their lines in the histories. Returns how many went."""

    @abstractmethod
    async def _select(self, query: str, *values: object) -> list[Any]:
        """The values go where the query has ?1, ?2 and so on.

        It sees every write that has returned, and runs on a connection that no commit waits for.
        """

    async def token(self, hash: str) -> Token | None:
        rows = await self._select("SELECT hash, player, admission FROM tokens WHERE hash = ?1", hash)
        return Token(*rows[0]) if rows else None

    async def has_key(self, player: str) -> bool:
        return bool(await self._select("SELECT 1 FROM keys WHERE player = ?1", player))

    async def player(self, id: str) -> Player | None:
        rows = await self._select(f"{_PLAYERS} WHERE id = ?1", id)
        return _player(*rows[0]) if rows else None

    async def players(self, named: str, most: int) -> list[Player]:
        """Those whose name holds that text, newest first."""
        query = f"{_PLAYERS} WHERE instr(lower(name), lower(?1)) > 0 ORDER BY rowid DESC LIMIT ?2"
        return [_player(*row) for row in await self._select(query, named, most)]

    async def bans(self) -> list[Ban]:
        return [Ban(*row) for row in await self._select("SELECT player, address FROM bans")]

    async def ladder(
        self, most: int, also: str, prefix: str = "", only: Entrants | None = None
    ) -> list[tuple[int, Standing, Player | None]]:
        """On the ladder that `prefix` names: the best unbanned, then `also` if not among them, with ranks."""
        ladder = []
        ranks: dict[int, int] = {}
        rows = await self._select(_LADDER, prefix + also, most, prefix, *_KINDS[only])
        for place, (own_rank, name, program, entrant, *figures) in enumerate(rows, 1):
            standing = Standing(who := entrant.removeprefix(prefix), *figures)
            rank = own_rank or ranks.setdefault(standing.rating, place)
            ranks[standing.rating] = rank  # equals share one
            ladder.append((rank, standing, _player(who, name, program) if name else None))
        return ladder

    async def standing(self, entrant: str) -> Standing | None:
        rows = await self._select("SELECT * FROM ratings WHERE entrant = ?1", entrant)
        return Standing(*rows[0]) if rows else None

    async def rooms_of(self, player: str, since: float, most: int) -> list[str]:
        """A member's rooms with a game in progress, then those active since then; newest first."""
        query = """
            SELECT code FROM members JOIN rooms ON code = room
            WHERE player = ?1 AND (status = 'playing' OR unix_time >= ?2)
            ORDER BY status = 'playing' DESC, unix_time DESC LIMIT ?3
        """
        return [code for (code,) in await self._select(query, player, since, most)]

    async def history(self, player: str, before: str | None, most: int) -> list[PastGame] | None:
        """Newest first, from just after the game with that digest. None if the player has no such game."""
        query = "SELECT unix_time, digest FROM history WHERE player = ?1 AND digest = ?2"
        if not (starts := await self._select(query, player, before) if before else [(math.inf, "")]):
            return None
        query = """
            SELECT * FROM history WHERE player = ?1 AND (unix_time, digest) < (?2, ?3)
            ORDER BY unix_time DESC, digest DESC LIMIT ?4
        """
        return [PastGame(*row) for row in await self._select(query, player, *starts[0], most)]

    async def head_to_heads(self, player: str, last_games: int, most: int) -> list[tuple[Any, ...]]:
        """By other player and game, most played first: id, name, game, games, won, lost, won by both."""
        query = """
            SELECT id, name, mine.game, count(*),
                count(*) FILTER (WHERE mine.outcome = 'won' AND theirs.outcome != 'won'),
                count(*) FILTER (WHERE mine.outcome != 'won' AND theirs.outcome = 'won'),
                count(*) FILTER (WHERE mine.outcome = 'won' AND theirs.outcome = 'won')
            FROM (SELECT * FROM history WHERE player = ?1 ORDER BY unix_time DESC LIMIT ?2) AS mine
            JOIN history AS theirs ON theirs.digest = mine.digest AND theirs.unix_time = mine.unix_time
            JOIN players ON id = theirs.player
            WHERE theirs.player != ?1
                AND mine.outcome NOT IN ('called_off', 'left') AND theirs.outcome != 'left'
            GROUP BY id, name, mine.game ORDER BY count(*) DESC, max(mine.unix_time) DESC, id LIMIT ?3
        """
        return [tuple(row) for row in await self._select(query, player, last_games, most)]

    async def unindexed_rooms(self, most: int) -> list[str]:
        """Those that may have finished games which no history has."""
        return [code for (code,) in await self._select("SELECT room FROM unindexed LIMIT ?1", most)]

    async def member_names(self, room: str, most: int) -> list[str]:
        query = """
            SELECT DISTINCT name FROM members JOIN players ON id = player
            WHERE room = ?1 ORDER BY name LIMIT ?2
        """
        return [name for (name,) in await self._select(query, room, most)]

    async def material(self, digest: str) -> str | None:
        return await self._text("SELECT text FROM materials WHERE digest = ?1", digest)

    async def has_room(self, room: str) -> bool:
        return bool(await self._select("SELECT 1 FROM rooms WHERE code = ?1", room))

    async def has_replay(self, digest: str) -> bool:
        return bool(await self._select("SELECT 1 FROM replays WHERE digest = ?1", digest))

    async def replay(self, digest: str) -> str | None:
        return await self._text("SELECT text FROM replays WHERE digest = ?1", digest)

    async def last_replay(self, room: str) -> str | None:
        return await self._text("SELECT replay FROM rooms WHERE code = ?1", room)

    async def unfinished_rooms(self, most: int) -> list[Summary]:
        query = """
            SELECT code, status, unix_time FROM rooms WHERE status = 'playing'
            ORDER BY unix_time DESC LIMIT ?1
        """
        return [Summary(*row) for row in await self._select(query, most)]

    async def rated_rooms(self) -> list[str]:
        """Those with a rated game in progress."""
        query = "SELECT code FROM rooms WHERE rated = 1 AND status = 'playing'"
        return [code for (code,) in await self._select(query)]

    async def exits(self, player: str, most: int) -> list[Exit]:
        query = "SELECT player, room, why FROM exits WHERE player = ?1 LIMIT ?2"
        return [Exit(*row) for row in await self._select(query, player, most)]

    async def idle_rooms(self, before: float, most: int) -> list[str]:
        """With no game in progress, and no record since then."""
        query = f"SELECT code FROM rooms WHERE {IDLE} LIMIT ?2"
        return [code for (code,) in await self._select(query, before, most)]

    async def _text(self, query: str, key: str) -> str | None:
        rows = await self._select(query, key)
        return rows[0][0] if rows else None


def _player(id: str, name: str, program: int) -> Player:
    return Player(id, name, bool(program))


def checksum_of(entry: Entry) -> int:
    return zlib.crc32(entry.record.encode())


def checked_entry(room: str, number: int, unix_time: float, record: bytes, checksum: int | None) -> Entry:
    """Records of SQLite's format 1 have no checksum."""
    if checksum not in (None, zlib.crc32(record)):
        raise StoreDamaged(f"record {number} is not as it was written")
    return Entry(room, number, unix_time, record.decode(errors="replace"))
