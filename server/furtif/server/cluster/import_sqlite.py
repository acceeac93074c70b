"""Copies a SQLite store into PostgreSQL, whole or not at all."""

import sqlite3
from pathlib import Path

from furtif.server.cluster.leases import LEASE
from furtif.server.store.interface import StoreError
from furtif.server.store.postgres.database import opened
from furtif.server.store.sqlite.file import DATABASE, open_folder

_TABLES = {
    "players": "id, name, program",
    "tokens": "hash, player, admission",
    "transfers": "player, hash, expires",
    "keys": "player, hash",
    "bans": "player, address",
    "rooms": "code, status, unix_time, replay, rated",
    "exits": "player, room, why",
    "members": "player, room",
    "materials": "digest, text",
    "journal": "room, number, unix_time, record, checksum",
    "replays": "digest, unix_time, text",
    "history": "player, digest, unix_time, game, seat, outcome, rated, seats, change",
    "unindexed": "room",
    "ratings": "entrant, mu, sigma, rating, change, games, wins",
}


async def move(folder: Path, url: str) -> dict[str, int]:
    """Returns the rows copied, by table. Raises `StoreError`."""
    if not (folder / DATABASE).is_file():
        raise StoreError(f"there is no Furtif database in {folder}")
    counts = {}
    async with opened(url) as database, database.transaction() as target:
        await target.execute(f"LOCK TABLE {', '.join(_TABLES)} IN EXCLUSIVE MODE NOWAIT")
        if await target.fetch("SELECT FROM nodes WHERE renewed > now() - make_interval(secs => $1)", LEASE):
            raise StoreError(f"nodes are using the database at {database.place}; stop them first")
        if await target.fetch("(SELECT FROM players LIMIT 1) UNION ALL (SELECT FROM rooms LIMIT 1)"):
            raise StoreError(
                f"the database at {database.place} already has players or rooms; nothing was moved"
            )
        source, closing = open_folder(folder)
        with closing:
            try:
                for table, columns in _TABLES.items():
                    rows = source.execute(f"SELECT {columns} FROM {table}")
                    records = ((*row[:2], bool(row[2])) for row in rows) if table == "players" else rows
                    done = await target.copy_records_to_table(
                        table, records=records, columns=columns.split(", ")
                    )
                    counts[table] = int(done.split()[-1])
            except sqlite3.Error as error:
                cause = error.sqlite_errorname if hasattr(error, "sqlite_errorname") else "it is damaged"
                raise StoreError(f"cannot read {folder / DATABASE} ({cause}); nothing was moved") from None
    return counts
