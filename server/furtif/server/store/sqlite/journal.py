"""The rooms' journals, kept in order of arrival, so that a commit writes one page and not one for each room.

Each row of `records` points to its room's previous one, and `heads` has each room's last. Both are written
through the view `journal`. What a room recorded before format 6 stays in `keyed_records`, so upgrading
copies nothing.
"""

import sqlite3
from typing import Any

from furtif.server.store.interface import Entry, StoreDamaged
from furtif.server.store.queries import JOURNAL_PAGE, checked_entry

IN_ORDER_OF_ARRIVAL = """
    ALTER TABLE journal RENAME TO keyed_records;
    CREATE TABLE records (
        id INTEGER PRIMARY KEY, previous INTEGER, room TEXT NOT NULL, number INTEGER NOT NULL,
        unix_time REAL NOT NULL, record TEXT NOT NULL, checksum INTEGER
    );
    CREATE TABLE heads (room TEXT UNIQUE, number INTEGER NOT NULL, last INTEGER NOT NULL, forgotten TEXT);
    CREATE VIEW journal AS
        SELECT * FROM keyed_records UNION ALL
        SELECT room, number, unix_time, record, checksum FROM records WHERE room IN (SELECT room FROM heads);
    CREATE TRIGGER append INSTEAD OF INSERT ON journal BEGIN
        SELECT RAISE(ABORT, 'a journal already has that record') WHERE new.number <= coalesce(
            (SELECT number FROM heads WHERE room = new.room),
            (SELECT max(number) FROM keyed_records WHERE room = new.room)
        );
        INSERT INTO records VALUES (
            NULL, (SELECT last FROM heads WHERE room = new.room),
            new.room, new.number, new.unix_time, new.record, new.checksum
        );
        INSERT INTO heads VALUES (new.room, new.number, last_insert_rowid(), NULL)
        ON CONFLICT (room) DO UPDATE SET number = excluded.number, last = excluded.last;
    END;
"""

_ERASED_AT_ONCE = 100
"""Each may be on a page of its own, and commits wait meanwhile."""
_FIRST_FORGOTTEN = "SELECT min(rowid) FROM heads WHERE room IS NULL"
_CHAIN = """
    WITH RECURSIVE chain AS (
        SELECT * FROM records WHERE id = ?1 AND room = ?3
        UNION ALL
        SELECT records.* FROM chain JOIN records ON records.id = chain.previous
        WHERE records.room = chain.room AND records.id < chain.id
        LIMIT ?2
    )
    SELECT id, previous, room, number, unix_time, CAST(record AS BLOB), checksum FROM chain ORDER BY id DESC
"""


def keyed_page(room: str, after: int, database: sqlite3.Connection) -> list[Entry]:
    query = """
        SELECT room, number, unix_time, CAST(record AS BLOB), checksum FROM keyed_records
        WHERE room = ? AND number > ? ORDER BY number LIMIT ?
    """
    return [checked_entry(*row) for row in database.execute(query, (room, after, JOURNAL_PAGE))]


def page_back(room: str, start: int, database: sqlite3.Connection) -> tuple[list[Entry], int | None]:
    """The room's records from that row backwards, and the row to go on from."""
    rows: list[Any] = database.execute(_CHAIN, (start, JOURNAL_PAGE, room)).fetchall()
    if not rows or (rows[-1][1] or 0) >= rows[-1][0]:
        raise StoreDamaged("a record is missing")
    return [checked_entry(*row[2:]) for row in rows], rows[-1][1]


def forget(room: str, database: sqlite3.Connection) -> None:
    """Its code is free at once, and its chain is left for `erase_some`."""
    database.execute("DELETE FROM keyed_records WHERE room = ?", [room])
    database.execute("UPDATE heads SET forgotten = room, room = NULL WHERE room = ?", [room])


def erase_some(database: sqlite3.Connection) -> bool:
    """Of the forgotten rooms' records, those left by a crash too. Returns False once there are none."""
    query = f"SELECT rowid, last, forgotten FROM heads WHERE rowid = ({_FIRST_FORGOTTEN})"
    if not (found := database.execute(query).fetchone()):
        return False
    head, last, room = found
    rows = database.execute(_CHAIN, (last, _ERASED_AT_ONCE + 1, room)).fetchall()
    database.executemany("DELETE FROM records WHERE id = ?", [row[:1] for row in rows[:_ERASED_AT_ONCE]])
    if len(rows) > _ERASED_AT_ONCE:
        database.execute("UPDATE heads SET last = ? WHERE rowid = ?", (rows[-1][0], head))
    else:
        drop_the_head(database)
    return True


def drop_the_head(database: sqlite3.Connection) -> None:
    """Of the chain that `erase_some` is at."""
    database.execute(f"DELETE FROM heads WHERE rowid = ({_FIRST_FORGOTTEN})")
