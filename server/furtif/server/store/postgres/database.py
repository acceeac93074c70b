"""Connections to PostgreSQL, and its format. No error repeats the URL, since it may hold a password."""

import asyncio
import math
import os
import secrets
import socket
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import AsyncExitStack, asynccontextmanager, contextmanager
from importlib.resources import files
from typing import Any

import asyncpg

from furtif.server.store.interface import StoreDamaged, StoreError
from furtif.server.store.postgres.url import NONSENSE, DatabaseUrl

FORMAT = 4
ANSWER_WITHIN = 5.0
_READERS, _WRITERS = 4, 2
_MIGRATING = int.from_bytes(b"Furt")
"""The key of an advisory lock."""
_TRUST = "give its authority as sslrootcert=FILE, or sslrootcert=system for a public one"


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
    connector = _Connector(DatabaseUrl.parse(url))
    # Outside a pool, whose deadline would cut `connect_timeout` short.
    (await connector.connect()).terminate()
    async with AsyncExitStack() as stack:
        pools = []
        for size in (_READERS, _WRITERS):
            pool = await asyncpg.create_pool(
                connect=connector.connect, min_size=0, max_size=size, init=_make_durable, reset=_leave_as_is
            )
            stack.callback(pool.terminate)
            pools.append(pool)
        database = Database(connector.place, *pools)
        await _migrate(database)
        yield database


class _Connector:
    """Tries a URL's hosts in turn. asyncpg would spend all its time on a first host that is silent."""

    def __init__(self, url: DatabaseUrl) -> None:
        self.place = ",".join(map(str, url.hosts))
        self._url, self._hosts = url, list(url.hosts)

    async def connect(self, *_: object, **from_the_pool: Any) -> Any:
        url, causes = self._url, []
        seconds = ANSWER_WITHIN if url.connect_timeout is None else url.connect_timeout
        for host in list(self._hosts):
            try:
                with _translated(str(host)):
                    return await asyncpg.connect(
                        url.dsn,
                        host=host.name,
                        port=host.port,
                        ssl=url.tls,
                        timeout=seconds if seconds > 0 else math.inf,
                        server_settings={"search_path": "furtif", "application_name": "furtif"},
                        **from_the_pool,
                    )
            except (StoreError, asyncio.CancelledError) as error:
                # Also when a query's deadline came first, so that the next query tries another host.
                self._hosts.remove(host)
                self._hosts.append(host)
                if isinstance(error, asyncio.CancelledError):
                    raise
                causes.append(str(error))
            except ValueError:
                raise StoreError(NONSENSE) from None
        raise StoreError("; ".join(dict.fromkeys(causes)))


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


@contextmanager
def _translated(place: str) -> Iterator[None]:
    """The detail of PostgreSQL's errors may quote a row, and so a hand: only the first line is kept."""
    try:
        yield
    except asyncpg.TransactionRollbackError:
        raise Contended("other nodes keep writing the same rows") from None
    except asyncpg.InvalidPasswordError:
        raise StoreError(f"PostgreSQL at {place} refuses the user name or the password") from None
    except (asyncpg.DataCorruptedError, asyncpg.IndexCorruptedError):
        raise StoreDamaged(f"PostgreSQL at {place} has damaged data") from None
    except asyncpg.ClientConfigurationError as error:
        if "root certificate" in str(error):
            raise StoreError(f"--database names no authority to check a certificate with: {_TRUST}") from None
        raise StoreError(NONSENSE) from None
    except asyncpg.TargetServerAttributeNotMatched:
        raise StoreError(
            f"PostgreSQL at {place} is read-only, or does not fit target_session_attrs"
        ) from None
    except ssl.SSLCertVerificationError as error:
        cause = f"has a certificate that is not trusted ({error.verify_message.rstrip('.')})"
        raise StoreError(f"PostgreSQL at {place} {cause}: check the host's name, and {_TRUST}") from None
    except ssl.SSLError as error:  # its number is OpenSSL's, not the system's
        cause = (error.reason or "a certificate or a key cannot be read").lower().replace("_", " ")
        raise StoreError(f"TLS with PostgreSQL at {place} fails: {cause}") from None
    except asyncpg.PostgresError as error:
        raise StoreError(f"PostgreSQL at {place}: {str(error).partition(chr(10))[0]}") from None
    except (socket.gaierror, UnicodeError):
        raise StoreError(f"PostgreSQL at {place} cannot be reached: no such host") from None
    except (OSError, asyncpg.InterfaceError, asyncpg.InternalClientError) as error:
        if "rejected SSL upgrade" in str(error):
            raise StoreError(f"PostgreSQL at {place} does not offer TLS, which sslmode requires") from None
        number = getattr(error, "errno", None)
        cause = f"cannot be reached: {os.strerror(number).lower()}" if number else "does not answer"
        raise StoreError(f"PostgreSQL at {place} {cause}") from None
