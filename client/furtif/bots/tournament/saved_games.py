"""The file that a tournament resumes from: each game that was played, under its pair's key."""

import json
import sqlite3
import threading
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import combinations
from pathlib import Path

from furtif.bots.faults import Fault
from furtif.bots.tournament.batches import Duel
from furtif.bots.tournament.plan import Entry, Plan
from furtif.system.failure import Failure

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"Ftou")
_SCHEMA = f"""
    BEGIN;
    CREATE TABLE entries (key TEXT PRIMARY KEY, fingerprint TEXT NOT NULL);
    CREATE TABLE games (
        pair TEXT, number INTEGER, result TEXT NOT NULL, inputs BLOB NOT NULL, PRIMARY KEY (pair, number)
    );
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT};
    COMMIT;
"""


class SavedGames:
    """An open resume file. Any thread may use it."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database, self._lock = database, threading.Lock()

    def forget_all(self) -> None:
        self._database.executescript("DELETE FROM games; DELETE FROM entries; VACUUM")

    def note_entries(self, entries: Sequence[Entry]) -> list[Entry]:
        """Returns those that were edited since they were last noted."""
        known = dict(self._database.execute("SELECT key, fingerprint FROM entries"))
        rows = [(entry.key, entry.fingerprint) for entry in entries]
        self._database.executemany("REPLACE INTO entries VALUES (?, ?)", rows)
        return [entry for entry in entries if known.get(entry.key, entry.fingerprint) != entry.fingerprint]

    @property
    def is_empty(self) -> bool:
        return not self._database.execute("SELECT 1 FROM games LIMIT 1").fetchall()

    def count(self, plan: Plan) -> int:
        query = "SELECT count(*) FROM games WHERE pair = ? AND number < ?"
        keys = map(plan.key_of, combinations(range(len(plan.entries)), 2))
        return sum(self._database.execute(query, (key, plan.games)).fetchone()[0] for key in keys)

    def read(self, key: str, numbers: range) -> list[Duel]:
        query = (
            "SELECT number, result, inputs FROM games WHERE pair = ? AND number BETWEEN ? AND ? ORDER BY 1"
        )
        with self._lock:
            rows = self._database.execute(query, (key, numbers[0], numbers[-1])).fetchall()
        duels = []
        for number, result, inputs in rows:
            winner, fault, decisions, seconds = json.loads(result)
            duels.append(Duel(number, winner, Fault(*fault) if fault else None, decisions, seconds, inputs))
        return duels

    def write(self, key: str, duel: Duel) -> None:
        fault = duel.fault and (duel.fault.kind, duel.fault.where, duel.fault.cause, duel.fault.traceback)
        row = (
            key,
            duel.number,
            json.dumps([duel.winner, fault, duel.decisions, duel.seconds]),
            duel.packed_inputs,
        )
        with self._lock:
            self._database.execute("REPLACE INTO games VALUES (?, ?, ?, ?)", row)


@contextmanager
def saved_games(path: Path) -> Iterator[SavedGames]:
    """Opens or makes the file, and keeps other processes out of it. Its errors become a `Failure`."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Failure(f"cannot write in {path.parent}: {error.strerror}; give another --out") from None
    try:
        with closing(sqlite3.connect(path, 0, isolation_level=None, check_same_thread=False)) as database:
            _prepare(database, path)
            yield SavedGames(database)
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise Failure(f"another tournament is running in {path.parent}; give another --out") from None
        cure = "; delete it to start again" if type(error) is sqlite3.DatabaseError else ""
        raise Failure(f"cannot use {path}: {error}{cure}") from None


def _prepare(database: sqlite3.Connection, path: Path) -> None:
    database.executescript("PRAGMA locking_mode = EXCLUSIVE; BEGIN EXCLUSIVE; COMMIT")
    if not database.execute("SELECT * FROM sqlite_master").fetchall():
        database.executescript(_SCHEMA)
    if database.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
        raise Failure(f"{path} is not a tournament's file; give another --out")
    if database.execute("PRAGMA user_version").fetchone()[0] > FORMAT:
        raise Failure(f"{path} was written by a newer Furtif; upgrade, or give another --out")
    # With no sync for each game, a power cut may lose the last ones, which are then played again.
    database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
