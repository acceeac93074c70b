"""Connections to PostgreSQL, and its format. No error repeats the URL, since it may hold a password."""

import os
import re
import secrets
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

import asyncpg

from furtif.server.store.interface import StoreDamaged, StoreError

FORMAT = 2
ANSWER_WITHIN = 5.0
_READERS, _WRITERS = 4, 2
_MIGRATING = int.from_bytes(b"Furt")
"""The key of an advisory lock."""
_EXAMPLE = "as in postgresql://USER:PASSWORD@db.example.org/furtif"


class Contended(StoreError):
    """Another node wrote the same rows at the same moment. Nothing was changed."""


class Database:
    """It has connections apart for commits and leases, which a crowd of reads must not hold up."""

    def __init__(self, place: str, readers: "asyncpg.Pool", writers: "asyncpg.Pool") -> None:
        self.place, self._readers, self._writers = place, readers, writers

    async def fetch(self, query: str, *values: object, urgent: bool = False) -> list[Any]:
        """One statement, which commits by itself."""
        with _translated(self.place):
            async with (self._writers if urgent else self._readers).acquire(
                timeout=ANSWER_WITHIN
            ) as connection:
                return await connection.fetch(query, *values, timeout=ANSWER_WITHIN)

    @asynccontextmanager
    async def transaction(self) -> AsyncIterator[Any]:
        """Not for a node that serves: frozen in the middle of one, it would hold the others up."""
        with _translated(self.place):
            async with self._writers.acquire(timeout=ANSWER_WITHIN) as connection, connection.transaction():
                yield connection


@asynccontextmanager
async def opened(url: str) -> AsyncIterator[Database]:
    """Made, or brought up to date, if need be. Raises `StoreError`."""
    place = _place_of(url := url.strip())
    async with AsyncExitStack() as stack:
        pools = []
        for size in (_READERS, _WRITERS):
            pool = await asyncpg.create_pool(
                url,
                min_size=0,
                max_size=size,
                timeout=ANSWER_WITHIN,
                server_settings={"search_path": "furtif", "application_name": "furtif"},
                init=_make_durable,
                reset=_leave_as_is,
            )
            stack.callback(pool.terminate)
            pools.append(pool)
        database = Database(place, *pools)
        try:
            await _migrate(database)
        except ValueError:
            raise StoreError(f"--database has a setting that makes no sense; write it {_EXAMPLE}") from None
        yield database


async def _make_durable(connection: Any) -> None:
    if await connection.fetchval("SHOW synchronous_commit") == "off":
        await connection.execute("SET synchronous_commit = on")


async def _leave_as_is(connection: Any) -> None:
    """The library would spend a second round trip on each query."""


async def _migrate(database: Database) -> None:
    async with database.transaction() as connection:
        await connection.execute("SET LOCAL idle_in_transaction_session_timeout = '10s'")
        await connection.execute("SELECT pg_advisory_xact_lock($1)", _MIGRATING)
        if not await connection.fetchval("SELECT to_regclass('furtif.cluster')"):
            if await connection.fetchval("SHOW server_encoding") != "UTF8":
                raise StoreError(f"the database at {database.place} must have the encoding UTF8")
            await connection.execute("CREATE SCHEMA IF NOT EXISTS furtif")
            await connection.execute("CREATE TABLE cluster (format integer NOT NULL, key bytea NOT NULL)")
            await connection.execute("INSERT INTO cluster VALUES (0, $1)", secrets.token_bytes(32))
        found = await connection.fetchval("SELECT format FROM cluster")
        if found > FORMAT:
            raise StoreError(
                f"the database at {database.place} was written by a newer Furtif (format {found}); "
                "upgrade to open it"
            )
        for number in range(found + 1, FORMAT + 1):
            await connection.execute(files(__package__).joinpath(f"{number}.sql").read_text("utf-8"))
            await connection.execute("UPDATE cluster SET format = $1", number)


def _place_of(url: str) -> str:
    scheme, _, rest = url.partition("://")
    if scheme not in ("postgresql", "postgres") or not url.isprintable():
        raise StoreError(f"--database takes a URL, {_EXAMPLE}")
    # Otherwise a part of the password would be taken for the host, and shown as such.
    if re.search(r"[/?#@\[\]]", rest.rpartition("@")[0]):
        raise StoreError(
            "--database needs any / ? # @ [ ] in its password written as %2F %3F %23 %40 %5B %5D"
        )
    try:
        parts = urlsplit(url)
        return f"{parts.hostname}:{parts.port or 5432}" if parts.hostname else "its local socket"
    except ValueError:
        raise StoreError(f"--database needs a valid host and port, {_EXAMPLE}") from None


@contextmanager
def _translated(place: str) -> Iterator[None]:
    """The detail of PostgreSQL's errors may quote a row, and so a hand: only the first line is kept."""
    try:
        yield
    except asyncpg.TransactionRollbackError:
        raise Contended("other nodes keep writing the same rows") from None
    except asyncpg.InvalidAuthorizationSpecificationError:
        raise StoreError(f"PostgreSQL at {place} refuses the user name or the password") from None
    except (asyncpg.DataCorruptedError, asyncpg.IndexCorruptedError):
        raise StoreDamaged(f"PostgreSQL at {place} has damaged data") from None
    except asyncpg.ClientConfigurationError:
        raise StoreError(f"--database has a setting that makes no sense; write it {_EXAMPLE}") from None
    except asyncpg.PostgresError as error:
        raise StoreError(f"PostgreSQL at {place}: {str(error).partition(chr(10))[0]}") from None
    except (socket.gaierror, UnicodeError):
        raise StoreError(f"PostgreSQL at {place} cannot be reached: no such host") from None
    except (OSError, asyncpg.InterfaceError, asyncpg.InternalClientError) as error:
        number = getattr(error, "errno", None)
        cause = f"cannot be reached: {os.strerror(number).lower()}" if number else "does not answer"
        raise StoreError(f"PostgreSQL at {place} {cause}") from None
