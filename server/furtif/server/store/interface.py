"""What the server needs of a database."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class StoreError(Exception):
    """The store cannot be opened, read or written. The message is one line, fit for an operator."""


class StoreInUse(StoreError):
    """Another server has it."""


class Player(NamedTuple):
    id: str
    name: str
    token_hash: str


class Entry(NamedTuple):
    room: str
    number: int
    """From 1, with no gap."""
    unix_time: float
    record: str


class Membership(NamedTuple):
    player: str
    room: str
    member: bool


class Summary(NamedTuple):
    """What can be known of a room without replaying it."""

    room: str
    status: str
    unix_time: float


class Material(NamedTuple):
    """What matches were played with, such as a pack. Writing one again changes nothing."""

    digest: str
    text: str


Change = Player | Entry | Membership | Summary | Material


class Store(Protocol):
    async def write(self, changes: Sequence[Change]) -> None:
        """All or nothing, and durable on return."""

    async def player(self, token_hash: str) -> Player | None: ...

    async def rooms_of(self, player: str, since: float, most: int) -> list[str]:
        """A member's rooms with a game in progress, then those active since then; newest first."""

    async def journal(self, room: str) -> list[Entry]:
        """Empty for a room that never was."""

    async def material(self, digest: str) -> str | None: ...

    async def aclose(self) -> None: ...
