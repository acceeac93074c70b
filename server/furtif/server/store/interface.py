"""What goes into a store and comes out of it, whatever the database."""

from collections.abc import Sequence
from typing import NamedTuple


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


class Key(NamedTuple):
    """A code that can be traded for a token, again and again. It takes the place of the player's last one."""

    player: str
    hash: str


class KeyRevoked(NamedTuple):
    """The player loses their key, their transfer, and every token but one."""

    player: str
    kept_token: str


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
    rated: bool = False
    """A rated game is in progress, which must end even if nobody comes back to it."""


class Exit(NamedTuple):
    """A player was put out of a room, and has not said hello since."""

    player: str
    room: str
    why: str


class ExitForgotten(NamedTuple):
    player: str
    room: str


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


class PastGame(NamedTuple):
    """One line of a player's history. Writing it again changes nothing."""

    player: str
    digest: str
    unix_time: float
    game: str
    seat: int
    outcome: str
    rated: int
    seats: str
    """As JSON."""
    change: int | None = None
    """Of their rating, which the `Rated` that follows it in the commit sets."""


class RoomIndexed(NamedTuple):
    """The games that a room finished before there were histories are now in them."""

    room: str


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
    digest: str = ""
    picked: bool = False
    """The players picked each other, or a house bot. The matchmaker did not pair them."""


class Probe(NamedTuple):
    """Changes nothing that matters, to learn whether the store can be written."""


Change = (
    Player
    | Token
    | Transfer
    | Key
    | KeyRevoked
    | Ban
    | Pardon
    | Entry
    | Membership
    | Summary
    | Exit
    | ExitForgotten
    | Material
    | StoredReplay
    | PastGame
    | RoomIndexed
    | Rated
    | Probe
)
