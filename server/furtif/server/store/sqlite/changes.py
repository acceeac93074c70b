"""Each kind of change, as SQL."""

import sqlite3
from collections.abc import Sequence

from furtif.server.store import interface as s
from furtif.server.store import ratings
from furtif.server.store.queries import checksum_of

_ROWS_AT_ONCE = 32
"""Of the journal, in one statement. After each statement, this thread waits for the event loop's GIL."""
_SUMMARISE = """
    INSERT INTO rooms (code, status, unix_time, rated) VALUES (?, ?, ?, ?)
    ON CONFLICT (code) DO UPDATE
    SET status = excluded.status, unix_time = excluded.unix_time, rated = excluded.rated
"""


def apply_all(database: sqlite3.Connection, changes: Sequence[s.Change]) -> None:
    entries = [(*each, checksum_of(each)) for each in changes if type(each) is s.Entry]
    for first in range(0, len(entries), _ROWS_AT_ONCE):
        rows = entries[first : first + _ROWS_AT_ONCE]
        places = ", ".join(["(?, ?, ?, ?, ?)"] * len(rows))
        database.execute(f"INSERT INTO journal VALUES {places}", [value for row in rows for value in row])
    if len(entries) < len(changes):
        for change in changes:
            _apply(database, change)


def _apply(database: sqlite3.Connection, change: s.Change) -> None:
    execute = database.execute
    match change:
        case s.Summary():
            execute(_SUMMARISE, change)
        case s.StoredReplay(digest, unix_time, text, room):
            execute("REPLACE INTO replays VALUES (?, ?, ?)", (digest, unix_time, text))
            execute("UPDATE rooms SET replay = ? WHERE code = ?", (digest, room))
        case s.PastGame():
            execute("INSERT OR IGNORE INTO history VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", change)
        case s.RoomIndexed():
            execute("DELETE FROM unindexed WHERE room = ?", change)
        case s.Material():
            execute("INSERT OR IGNORE INTO materials VALUES (?, ?)", change)
        case s.Membership(player, room, True):
            execute("REPLACE INTO members VALUES (?, ?)", (player, room))
        case s.Membership(player, room, False):
            execute("DELETE FROM members WHERE player = ? AND room = ?", (player, room))
        case s.Exit():
            execute("REPLACE INTO exits VALUES (?, ?, ?)", change)
        case s.ExitForgotten():
            execute("DELETE FROM exits WHERE player = ? AND room = ?", change)
        case s.Rated():
            _rate(database, change)
        case s.Player():
            execute("REPLACE INTO players VALUES (?, ?, ?)", change)
        case s.Token():
            execute("REPLACE INTO tokens VALUES (?, ?, ?)", change)
        case s.Transfer():
            execute("REPLACE INTO transfers VALUES (?, ?, ?)", change)
        case s.Key():
            execute("REPLACE INTO keys VALUES (?, ?)", change)
        case s.KeyRevoked():
            execute("DELETE FROM keys WHERE player = ?", [change.player])
            execute("DELETE FROM transfers WHERE player = ?", [change.player])
            execute("DELETE FROM tokens WHERE player = ? AND hash != ?", change)
        case s.Ban():
            execute("REPLACE INTO bans VALUES (?, ?)", change)
        case s.Pardon():
            execute("DELETE FROM bans WHERE player = ?", change)
        case s.Probe():
            execute("INSERT INTO probes VALUES (1, 1) ON CONFLICT (id) DO UPDATE SET count = count + 1")


def _rate(database: sqlite3.Connection, rated: s.Rated) -> None:
    rows = (
        database.execute("SELECT * FROM ratings WHERE entrant = ?", [entrant]).fetchone()
        for entrant, _ in rated.places
    )
    before = {row[0]: s.Standing(*row) for row in rows if row}
    after = ratings.after(before, rated.places, rated.picked)
    database.executemany("REPLACE INTO ratings VALUES (?, ?, ?, ?, ?, ?, ?)", after)
    database.executemany(
        "UPDATE history SET change = ? WHERE digest = ? AND player = ?",
        ratings.changes_of(rated.digest, after),
    )
