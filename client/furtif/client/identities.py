import asyncio
import hashlib
import json
import os
import sqlite3
import tempfile
import time
import unicodedata
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, closing
from functools import partial
from pathlib import Path

from furtif.client import Client, Refused, connect
from furtif.client.address import Address

FORMAT = 1
_LOCKED_AT_MOST = 60.0


class IdentityError(Exception):
    def __init__(self, path: Path, cause: str) -> None:
        super().__init__(f"{path}: {cause}")
        self.path, self.cause = path, cause


def server_key(address: Address) -> str:
    """The same for every way of writing one address."""
    return f"{'localhost' if address.is_loopback else address.host}:{address.port}{address.path}"


class Identity:
    """A player's saved token for one server. Each has its own file, so two terminals never share a write."""

    def __init__(self, data: Path, server: str, name: str) -> None:
        self.server, self.name = server, name
        key = json.dumps([server, unicodedata.normalize("NFC", name)])
        self.path = data / "identities" / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"

    def load(self) -> str | None:
        """A file that cannot be read is reported, never written over: it may be someone's only seat."""
        try:
            saved = json.loads(self.path.read_bytes())
            if saved["format"] > FORMAT:
                raise IdentityError(self.path, "it was written by a newer Furtif")
            return str(saved["token"])
        except FileNotFoundError:
            return None
        except OSError as error:
            raise IdentityError(self.path, error.strerror or "unreadable") from None
        except (ValueError, KeyError, TypeError, RecursionError):
            raise IdentityError(self.path, "it is damaged; delete it to start as a new player") from None

    def save(self, token: str, back_up: bool = False) -> None:
        try:
            _make_folders(self.path)
            with tempfile.NamedTemporaryFile("w", dir=self.path.parent, delete=False) as draft:
                json.dump({"format": FORMAT, "server": self.server, "name": self.name, "token": token}, draft)
                draft.flush()
                os.fsync(draft.fileno())
            if back_up:
                self.path.replace(self.path.with_suffix(f".{time.time_ns()}.replaced"))
            Path(draft.name).replace(self.path)
        except OSError as error:
            raise IdentityError(self.path, error.strerror or "unwritable") from None

    @asynccontextmanager
    async def connected(
        self,
        address: str,
        *,
        password: Callable[[], str | None] = lambda: None,
        code: str | None = None,
        bot: bool | None = None,
        looking: list[str] | None = None,
    ) -> AsyncIterator[Client]:
        """As the saved player if the server still knows them, or else as a new one, who is saved.

        `password` is called only if the server asks for one. With a `code`, as the player whom it carries.
        """
        saved = self.load()
        token, secret = None if code else saved, None
        async with AsyncExitStack() as stack:
            while True:
                opening = partial(connect, address, code=code, password=secret, bot=bot, looking=looking)
                try:
                    if token:
                        client = await stack.enter_async_context(opening(token=token))
                        break
                    async with self._locked():
                        if not code and (token := self.load()) != saved and token:
                            saved = token  # another run has made the player meanwhile
                            continue
                        token = None
                        client = await stack.enter_async_context(opening(None if code else self.name))
                        self.save(client.token, back_up=bool(saved and code))
                        break
                except Refused as refusal:
                    if refusal.code == "bad_token" and token:
                        token = None
                    elif refusal.code != "bad_password" or secret or not (secret := password()):
                        raise
            yield client

    @asynccontextmanager
    async def _locked(self) -> AsyncIterator[None]:
        """Around the making of a player, so that two first runs make one.

        SQLite's own file lock works on every system, and ends with the process however that ends.
        """
        path, deadline = (
            self.path.parent.with_name("locks") / self.path.stem,
            time.monotonic() + _LOCKED_AT_MOST,
        )
        with ExitStack() as stack:
            try:
                _make_folders(path)
                if not path.exists():  # closing it would drop this process's own lock
                    path.touch(0o600)
                lock = stack.enter_context(closing(sqlite3.connect(path, timeout=0)))
                while not _take(lock):
                    if time.monotonic() > deadline:
                        raise IdentityError(
                            path, "another Furtif has been connecting under this name for too long"
                        )
                    await asyncio.sleep(0.05)
            except (OSError, sqlite3.Error) as error:
                raise IdentityError(path, getattr(error, "strerror", None) or str(error)) from None
            yield


def _make_folders(file: Path) -> None:
    file.parent.parent.mkdir(0o700, parents=True, exist_ok=True)
    file.parent.mkdir(0o700, exist_ok=True)


def _take(lock: sqlite3.Connection) -> bool:
    try:
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
            raise
        return False
    return True
