"""What nodes say to each other. On the wire a message is a list: its kind, then its fields in order.

Two releases work together during an upgrade, so fields are only ever added, last and with a default.
The first release fails on a field that is added to some kinds, so a new kind is safer.
"""

from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Literal, TypeVar, dataclass_transform

from furtif.protocol.wire import Json

Result = TypeVar("Result")
_KINDS: dict[str, type["Message"]] = {}


@dataclass_transform()
class Message:
    kind: ClassVar[str]
    __match_args__: ClassVar[Any]

    def __init_subclass__(cls, kind: str = "") -> None:
        super().__init_subclass__()
        cls.kind, _KINDS[kind] = kind, dataclass(cls)


class Call(Message, Generic[Result]):
    """A message that is sent inside an `Ask`, and gets an `Answer`."""


class Greeting(Message, kind="greeting"):
    """The sender has now told of all its connections and public rooms."""


class Named(Message, kind="named"):
    """How the proxy leads to the sender. The first release would fail on another field in a greeting."""

    name: str


class Beat(Message, kind="beat"):
    """The sender is alive."""


class Stopped(Message, kind="gone"):
    epoch: int


class Ask(Message, kind="ask"):
    number: int
    call: Message | None
    """None for one that this release does not know."""


class Answer(Message, kind="answer"):
    number: int
    how: Literal["done", "refused", "elsewhere"]
    what: Any
    """The call's result, a refusal's code and message, or the epoch of the node to ask instead."""


class Listed(Message, kind="listed"):
    """A public room has changed, as in `FeedSink.follow`."""

    code: str
    entry: Json | None
    scene: Json | None
    finished: bool


class GameRated(Message, kind="rated"):
    """The ladder has moved."""


class Connected(Message, kind="linked"):
    connection: int
    player: str
    name: str
    program: bool
    subprotocol: str
    address: str
    looking: list[str] | None = None


class Looked(Message, kind="looked"):
    connection: int
    looking: list[str] | None


class Disconnected(Message, kind="unlinked"):
    connection: int


class SendFrame(Message, kind="frame"):
    connection: int
    frame: bytes


class Drop(Message, kind="drop"):
    connection: int
    reason: str
    code: int


class Replied(Message, kind="replied"):
    """A relayed request has had its reply, which named `room` if that is set."""

    connection: int
    request: int
    room: str | None


class Relayed(Call[tuple[bool, int]]):
    """Work for one of the sender's connections. Gives whether it was taken, and the count of wasted acts."""

    connection: int


class Serve(Relayed, kind="serve"):
    request: Json
    round_trip: float | None


class Pair(Serve, kind="pair"):
    """A `quick_match`, which is taken only if somebody waits for one there."""


class Show(Relayed, kind="show"):
    code: str


class CountSeekers(Call[int], kind="seekers"):
    """How many quick matches wait for an opponent."""


class ListRooms(Call[list[Json]], kind="rooms"):
    """The rows of `furtif admin rooms`."""


class ReloadBans(Call[None], kind="bans"):
    """The operator has banned or pardoned somebody."""


class CloseRoom(Call[None], kind="close"):
    code: str


class Expel(Call[None], kind="expel"):
    code: str
    player: str
    name: str


def encode(message: Message) -> list[object]:
    if isinstance(message, Ask) and message.call:
        return [message.kind, message.number, *encode(message.call)]
    return [message.kind, *vars(message).values()]


def decode(items: list[Any]) -> Message | None:
    """Kinds and fields that a newer release adds are ignored."""
    kind, *fields = items
    if kind == Ask.kind:
        return Ask(fields[0], decode(fields[1:]))
    model = _KINDS.get(kind)
    return model(*fields[: len(model.__match_args__)]) if model else None
