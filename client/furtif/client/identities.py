import hashlib
import json
import os
import tempfile
import time
import unicodedata
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from furtif.client import Client, Refused, connect
from furtif.client.address import Address

FORMAT = 1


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
            self.path.parent.parent.mkdir(0o700, parents=True, exist_ok=True)
            self.path.parent.mkdir(0o700, exist_ok=True)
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
                name = None if token or code else self.name
                try:
                    opening = connect(
                        address, name, token=token, code=code, password=secret, bot=bot, looking=looking
                    )
                    client = await stack.enter_async_context(opening)
                    break
                except Refused as refusal:
                    if refusal.code == "bad_token" and token:
                        token = None
                    elif refusal.code != "bad_password" or secret or not (secret := password()):
                        raise
            if client.token != saved:
                self.save(client.token, back_up=bool(saved and code))
            yield client
