"""The SQLite file itself: its format, and opening, upgrading and copying it."""

import sqlite3
import tempfile
from contextlib import ExitStack, closing
from pathlib import Path

from furtif.server.store.interface import StoreError, StoreInUse
from furtif.server.store.sqlite.journal import IN_ORDER_OF_ARRIVAL
from furtif.server.store.sqlite.ranked import RANKED

DATABASE = "furtif.db"
_APPLICATION_ID = int.from_bytes(b"Furt")

_MIGRATIONS = (
    """
    CREATE TABLE players (id TEXT PRIMARY KEY, name TEXT NOT NULL, token_hash TEXT NOT NULL UNIQUE);
    CREATE TABLE rooms (code TEXT PRIMARY KEY, status TEXT NOT NULL, unix_time REAL NOT NULL);
    CREATE TABLE members (player TEXT, room TEXT, PRIMARY KEY (player, room)) WITHOUT ROWID;
    CREATE TABLE materials (digest TEXT PRIMARY KEY, text TEXT NOT NULL);
    CREATE TABLE journal (
        room TEXT, number INTEGER, unix_time REAL NOT NULL, record TEXT NOT NULL, PRIMARY KEY (room, number)
    ) WITHOUT ROWID;
    """,
    """
    ALTER TABLE journal ADD COLUMN checksum INTEGER;
    ALTER TABLE rooms ADD COLUMN replay TEXT;
    CREATE TABLE replays (digest TEXT PRIMARY KEY, unix_time REAL NOT NULL, text TEXT NOT NULL);
    CREATE INDEX replays_by_age ON replays (unix_time);
    CREATE INDEX rooms_by_age ON rooms (unix_time);
    CREATE INDEX members_by_room ON members (room);
    ALTER TABLE players RENAME TO first_players;
    CREATE TABLE players (id TEXT PRIMARY KEY, name TEXT NOT NULL, program INTEGER NOT NULL);
    CREATE TABLE tokens (hash TEXT PRIMARY KEY, player TEXT NOT NULL, admission TEXT) WITHOUT ROWID;
    INSERT INTO players SELECT id, name, 0 FROM first_players;
    INSERT INTO tokens SELECT token_hash, id, NULL FROM first_players;
    DROP TABLE first_players;
    CREATE TABLE transfers (player TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE, expires REAL NOT NULL);
    CREATE TABLE bans (player TEXT, address TEXT, PRIMARY KEY (player, address)) WITHOUT ROWID;
    CREATE TABLE ratings (
        entrant TEXT PRIMARY KEY, mu REAL NOT NULL, sigma REAL NOT NULL, rating INTEGER NOT NULL,
        change INTEGER NOT NULL, games INTEGER NOT NULL, wins INTEGER NOT NULL
    );
    CREATE INDEX ratings_by_rating ON ratings (rating);
    CREATE TABLE probes (id INTEGER PRIMARY KEY, count INTEGER NOT NULL);
    """,
    """
    ALTER TABLE rooms ADD COLUMN rated INTEGER NOT NULL DEFAULT 0;
    UPDATE rooms SET rated = 1 WHERE status = 'playing'
        AND EXISTS (SELECT 1 FROM journal WHERE room = code AND record LIKE '%"rated":true%');
    CREATE INDEX rated_rooms ON rooms (code) WHERE rated = 1;
    CREATE TABLE exits (player TEXT, room TEXT, why TEXT NOT NULL, PRIMARY KEY (player, room)) WITHOUT ROWID;
    """,
    """
    CREATE TABLE keys (player TEXT PRIMARY KEY, hash TEXT NOT NULL UNIQUE);
    CREATE INDEX tokens_by_player ON tokens (player);
    CREATE TABLE history (
        player TEXT, digest TEXT, unix_time REAL NOT NULL, game TEXT NOT NULL, seat INTEGER NOT NULL,
        outcome TEXT NOT NULL, rated INTEGER NOT NULL, seats TEXT NOT NULL, change INTEGER,
        PRIMARY KEY (digest, player)
    );
    CREATE INDEX history_by_player ON history (player, unix_time, digest);
    CREATE TABLE unindexed (room TEXT PRIMARY KEY);
    INSERT INTO unindexed SELECT code FROM rooms ORDER BY unix_time DESC;
    """,
    RANKED,
    IN_ORDER_OF_ARRIVAL,
)
"""A database's `user_version` is how many of these it has had. Released ones never change."""


def open_folder(folder: Path) -> tuple[sqlite3.Connection, ExitStack]:
    with ExitStack() as opened:
        try:
            for each in (*reversed(folder.parents), folder):
                if not each.is_dir():
                    each.mkdir(0o700, exist_ok=True)
            # Opened here first for the system's own reason, and so that only we can read the hands.
            for name in ("lock", DATABASE):
                if not (folder / name).exists():
                    (folder / name).touch(0o600)
            _lock(opened.enter_context(closing(sqlite3.connect(folder / "lock", timeout=0))), folder)
            version = _readable_version(folder / DATABASE)
            database = opened.enter_context(closing(sqlite3.connect(folder / DATABASE)))
            _migrate(database, version)
        except FileExistsError:
            raise StoreError(f"cannot use the data folder {folder}: a file is in its way") from None
        except (OSError, sqlite3.Error) as error:
            cause = error.strerror if isinstance(error, OSError) else error
            raise StoreError(f"cannot use the data folder {folder}: {cause}") from None
        return database, opened.pop_all()


def open_for_reading(folder: Path) -> tuple[sqlite3.Connection, ExitStack]:
    """A second connection to a folder that is open."""
    with ExitStack() as opened:
        try:
            database = opened.enter_context(_reading(folder / DATABASE))
            database.execute("PRAGMA user_version")  # opens the log now, while a file can still be opened
        except sqlite3.Error as error:
            raise StoreError(f"cannot use the data folder {folder}: {error}") from None
        return database, opened.pop_all()


def back_up(folder: Path, target: Path) -> None:
    """One moment of the database as one file, taken without holding up a server that is using it."""
    source = folder / DATABASE
    try:
        if not source.is_file():
            raise StoreError(f"there is no Furtif database in {folder}")
        if target.exists():
            raise StoreError(f"{target} already exists; a backup never writes over a file")
        _readable_version(source)
        with tempfile.TemporaryDirectory(dir=target.parent) as scratch:
            draft = Path(scratch, DATABASE)
            draft.touch(0o600)
            with _reading(source) as database, closing(sqlite3.connect(draft)) as copy:
                database.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
                (verdict,) = copy.execute("PRAGMA quick_check(1)").fetchone()
            if verdict != "ok":
                raise StoreError(f"{source} is damaged, so no backup was made")
            draft.rename(target)
    except (OSError, sqlite3.Error) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise StoreError(f"cannot back {source} up to {target}: {cause}") from None


def _reading(path: Path) -> closing[sqlite3.Connection]:
    """Read-only, since closing any other connection would fold a write-ahead log into the file."""
    return closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True))


def _lock(lock: sqlite3.Connection, folder: Path) -> None:
    """SQLite's own file lock works on every system, and ends with the process however that ends."""
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise StoreInUse(f"another Furtif server is using the data folder {folder}") from None
        raise


def _readable_version(path: Path) -> int:
    if path.with_name(f"{path.name}-journal").exists():
        # Killed while it was being made. Only a connection that may write can roll that back.
        with closing(sqlite3.connect(path)) as database:
            database.execute("PRAGMA user_version")
    with _reading(path) as database:
        (version,) = database.execute("PRAGMA user_version").fetchone()
        (application,) = database.execute("PRAGMA application_id").fetchone()
        if application != _APPLICATION_ID and database.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise StoreError(f"{path} is not a Furtif database")
    if version > len(_MIGRATIONS):
        raise StoreError(f"{path} was written by a newer Furtif (format {version}); upgrade to open it")
    return int(version)


def _migrate(database: sqlite3.Connection, version: int) -> None:
    database.execute("PRAGMA journal_mode = WAL")
    database.execute("PRAGMA synchronous = FULL")
    database.execute("PRAGMA fullfsync = ON")  # macOS otherwise leaves commits in the drive's cache
    # Folding the usual 1,000 pages into the file can hold a commit up for 15 ms.
    database.execute("PRAGMA wal_autocheckpoint = 100")
    for number, script in enumerate(_MIGRATIONS[version:], version + 1):
        marks = f"PRAGMA user_version = {number}; PRAGMA application_id = {_APPLICATION_ID};"
        database.executescript(f"BEGIN; {script} {marks} COMMIT;")
    # A read-only file opens without complaint; find out now rather than at the first move.
    database.execute(f"PRAGMA user_version = {len(_MIGRATIONS)}")
