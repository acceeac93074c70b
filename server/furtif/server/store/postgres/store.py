"""The cluster's store. Only the node that holds a room's lease can write to that room."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from pydantic_core import to_json

from furtif.server.store import ratings
from furtif.server.store.interface import (
    Change,
    Entry,
    Membership,
    Rated,
    Standing,
    StoredReplay,
    Summary,
    Token,
)
from furtif.server.store.postgres.database import Contended, Database
from furtif.server.store.queries import IDLE, JOURNAL_PAGE, OLD_REPLAYS, Store, checked_entry, checksum_of

_RETRIES = 20


class PostgresStore(Store):
    def __init__(self, database: Database, epoch: int) -> None:
        self._database, self._epoch = database, epoch

    async def write(self, changes: Sequence[Change]) -> None:
        for _ in range(_RETRIES):
            with suppress(Contended):
                return await self._write(changes)
        return await self._write(changes)

    async def redeem(self, hash: str, now: float, token: Token) -> str | None:
        query = """
            WITH used AS (DELETE FROM transfers WHERE hash = ?1 AND expires > ?2 RETURNING player)
            , keyed AS (SELECT player FROM keys WHERE hash = ?1 FOR SHARE)
            INSERT INTO tokens SELECT ?3, player, ?4 FROM (TABLE used UNION ALL TABLE keyed) AS found
            RETURNING player
        """
        rows = await self._select(query, hash, now, token.hash, token.admission)
        return rows[0][0] if rows else None

    async def _journal_page(self, room: str, after: int) -> list[Entry]:
        query = """
            SELECT room, number, unix_time, convert_to(record, 'UTF8'), checksum FROM journal
            WHERE room = ?1 AND number > ?2 ORDER BY number LIMIT ?3
        """
        return [checked_entry(*row) for row in await self._select(query, room, after, JOURNAL_PAGE)]

    async def forget_room(self, room: str, before: float | None) -> None:
        query = f"""
            WITH gone AS (
                DELETE FROM rooms WHERE code = ?2 AND (?1::float8 IS NULL OR {IDLE})
                AND EXISTS (SELECT FROM leases WHERE name = ?2 AND epoch = ?3 FOR KEY SHARE) RETURNING code
            ), records AS (DELETE FROM journal WHERE room IN (TABLE gone)),
            told AS (
                INSERT INTO exits SELECT player, room, 'closed' FROM members
                WHERE room IN (TABLE gone) AND ?1::float8 IS NULL ON CONFLICT DO NOTHING
            )
            DELETE FROM members WHERE room IN (TABLE gone)
        """
        await self._select(query, before, room, self._epoch)

    async def forget_replays(self, before: float, most: int) -> int:
        query = f"""
            WITH gone AS (DELETE FROM replays WHERE digest IN ({OLD_REPLAYS}) RETURNING digest),
            lines AS (DELETE FROM history WHERE digest IN (TABLE gone))
            TABLE gone
        """
        return len(await self._select(query, before, most))

    async def _select(self, query: str, *values: object) -> list[Any]:
        return await self._database.fetch(query.replace("?", "$"), *values)

    async def _write(self, changes: Sequence[Change]) -> None:
        rooms = {each.room for each in changes if isinstance(each, Entry | Summary | Membership)}
        entries = [(*each, checksum_of(each)) for each in changes if isinstance(each, Entry)]
        others = [(_name_of(each), *each) for each in changes if not isinstance(each, Entry | Rated)]
        if rated := [each for each in changes if isinstance(each, Rated)]:
            others += await self._standings(rated)
        await self._database.fetch(
            "SELECT apply_changes($1, $2, $3, $4)",
            self._epoch,
            list(rooms),
            to_json(entries).decode(),
            to_json(others).decode(),
            urgent=True,
        )

    async def _standings(self, rated: list[Rated]) -> list[tuple[Any, ...]]:
        """The commit fails if one has moved since it was read. They are sorted, so that no two deadlock."""
        entrants = sorted({entrant for each in rated for entrant, _ in each.places})
        rows = await self._database.fetch(
            "SELECT * FROM ratings WHERE entrant = ANY ($1)", entrants, urgent=True
        )
        standings = {row[0]: Standing(*row) for row in rows}
        games = {entrant: standing.games for entrant, standing in standings.items()}
        changes: list[tuple[Any, ...]] = []
        for each in rated:
            after = ratings.after(standings, each.places, each.picked)
            standings |= {moved.entrant: moved for moved in after}
            changes += [("RatingChange", *change) for change in ratings.changes_of(each.digest, after)]
        return [("Standing", *standings[entrant], games.get(entrant, 0)) for entrant in entrants] + changes


def _name_of(change: Change) -> str:
    """What `apply_changes` in 1.sql calls it."""
    return "Kept" if isinstance(change, StoredReplay) else type(change).__name__
