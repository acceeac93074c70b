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
    program: bool = False


class Token(NamedTuple):
    """A player has one for each device that they were carried to."""

    hash: str
    player: str
    admission: str | None
    """Shows that the server's password was given with it."""


class Transfer(NamedTuple):
    """A code that can be traded for a token, once. It takes the place of the player's last one."""

    player: str
    hash: str
    expires: float


class Ban(NamedTuple):
    player: str
    address: str
    """Barred along with the player; or empty."""


class Pardon(NamedTuple):
    player: str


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


class StoredReplay(NamedTuple):
    """It becomes the last one of its `room`, whose `Summary` must come first."""

    digest: str
    unix_time: float
    text: str
    room: str | None = None


class Standing(NamedTuple):
    entrant: str
    """A player's id, or a house bot's level."""
    mu: float
    sigma: float
    rating: int
    change: int
    games: int
    wins: int


class Rated(NamedTuple):
    """A rated match's places. The standings change in the commit that decides it, so it counts once."""

    places: Sequence[tuple[str, int]]


class Probe(NamedTuple):
    """Changes nothing that matters, to learn whether the store can be written."""


Change = (
    Player
    | Token
    | Transfer
    | Ban
    | Pardon
    | Entry
    | Membership
    | Summary
    | Material
    | StoredReplay
    | Rated
    | Probe
)


class Store(Protocol):
    async def write(self, changes: Sequence[Change]) -> None:
        """All or nothing, and durable on return."""

    async def token(self, hash: str) -> Token | None: ...

    async def player(self, id: str) -> Player | None: ...

    async def players(self, named: str, most: int) -> list[Player]:
        """Those whose name holds that text, newest first."""

    async def redeem(self, hash: str, now: float, token: Token) -> str | None:
        """Use a transfer up, and give its player that token. Returns the player's id."""

    async def bans(self) -> list[Ban]: ...

    async def ladder(
        self, most: int, also: str, prefix: str = ""
    ) -> list[tuple[int, Standing, Player | None]]:
        """On the ladder that `prefix` names: the best unbanned, then `also` if not among them, with ranks."""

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

    async def unfinished_rooms(self, most: int) -> list[Summary]:
        """Those with a game in progress, newest first."""

    async def idle_rooms(self, before: float, most: int) -> list[str]:
        """With no game in progress, and no record since then."""

    async def forget_room(self, room: str, before: float | None) -> None:
        """If it is idle since then; with None, whatever it is doing. Its replays stay."""

    async def forget_replays(self, before: float, most: int) -> int:
        """Returns how many went."""

    async def aclose(self) -> None: ...
