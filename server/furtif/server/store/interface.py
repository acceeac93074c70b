"""What the server needs of a database."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class StoreError(Exception):
    """The store cannot be opened, read or written. The message is one line, fit for an operator."""


class StoreInUse(StoreError):
    """Another server has it."""


class StoreDamaged(StoreError):
    """What was read is not what was written. Reading again will not help."""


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


class Kept(NamedTuple):
    """A replay. It becomes the last one of its `room`, whose `Summary` must come first."""

    digest: str
    unix_time: float
    text: str
    room: str | None = None


Change = Player | Entry | Membership | Summary | Material | Kept


class Store(Protocol):
    async def write(self, changes: Sequence[Change]) -> None:
        """All or nothing, and durable on return."""

    async def player(self, token_hash: str) -> Player | None: ...

    async def rooms_of(self, player: str, since: float, most: int) -> list[str]:
        """A member's rooms with a game in progress, then those active since then; newest first."""

    async def journal(self, room: str) -> list[Entry]:
        """Empty for a room that never was. Raises `StoreDamaged` if a record has changed."""

    async def material(self, digest: str) -> str | None: ...

    async def has_room(self, room: str) -> bool: ...

    async def has_replay(self, digest: str) -> bool: ...

    async def replay(self, digest: str) -> str | None: ...

    async def last_replay(self, room: str) -> str | None:
        """Its digest."""

    async def idle_rooms(self, before: float, most: int) -> list[str]:
        """With no game in progress, and no record since then."""

    async def forget_room(self, room: str, before: float) -> None:
        """If it is idle since then. Its replays stay."""

    async def forget_replays(self, before: float, most: int) -> int:
        """Returns how many went."""

    async def aclose(self) -> None: ...
