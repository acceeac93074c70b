"""What a client may ask. Each request gets exactly one reply."""

from typing import Annotated, Literal, get_args

from pydantic import Field, ValidationError

from furtif.protocol.deals import Hex
from furtif.protocol.errors import Refusal, first_problem
from furtif.protocol.limits import MAX_LINK
from furtif.protocol.wire import Incoming, Json, Level


class Request(Incoming):
    id: int


class Hello(Request):
    """Comes first. With a `token`, comes back as the same player, and `name` may be left out."""

    type: Literal["hello"]
    name: str | None = None
    token: str | None = Field(None, repr=False)
    code: str | None = Field(None, repr=False, description="From `transfer`, in place of a token.")
    password: str | None = Field(None, repr=False)
    bot: bool | None = Field(None, description="Whether a program plays. It is remembered.")


class Transfer(Request):
    """Ask for a code with which another device becomes this player too."""

    type: Literal["transfer"]


class Ladder(Request):
    """List the best rated players, and your own rating."""

    type: Literal["ladder"]


class QuickMatch(Request):
    """Sit down to a rated duel with whoever is waiting, or wait for the next who asks."""

    type: Literal["quick_match"]
    game: str = "rest"
    pledge: Hex | None = None


class Lobby(Request):
    """List the public rooms, and follow the list or stop following it."""

    type: Literal["lobby"]
    follow: bool = True


class Create(Request):
    """Open a room, as its host, in seat 0."""

    type: Literal["create"]
    game: str
    options: Json | None = None
    pledge: Hex | None = None


class ReadReplay(Request):
    """Some steps of a finished game, as a seat saw them; with no seat, with all hands open."""

    type: Literal["replay"]
    replay: Hex
    seat: int | None = None
    start: Annotated[int, Field(ge=0)] = 0


class Upload(Request):
    """Hand the server a replay file, part by part."""

    type: Literal["upload"]
    text: str = Field(repr=False)
    part: int = Field(0, description="0 starts a new file.")
    last: bool = True


class PlayOn(Request):
    """Open a practice room at a step of a replay, with house bots in the other seats."""

    type: Literal["play_on"]
    replay: Hex
    step: Annotated[int, Field(ge=0)]
    seat: int
    level: Level = "normal"


class RoomRequest(Request):
    room: Annotated[str, Field(max_length=MAX_LINK, description="A room's code, or its link.")]


class Join(RoomRequest):
    """Take the lowest free seat, or the one that is already yours."""

    type: Literal["join"]
    pledge: Hex | None = None


class Watch(RoomRequest):
    """Follow a room as a spectator."""

    type: Literal["watch"]


class Leave(RoomRequest):
    """Leave a room. During a game the seat stays yours until the end, and `join` takes it back."""

    type: Literal["leave"]


class Configure(RoomRequest):
    """Host, between games: change the game or some of its options."""

    type: Literal["configure"]
    game: str | None = None
    options: Json | None = None


class AddBot(RoomRequest):
    """Host, between games: seat a house bot."""

    type: Literal["add_bot"]
    level: Level = "normal"


class Remove(RoomRequest):
    """Host: remove a bot or a player. With `ban`, the player cannot come back."""

    type: Literal["remove"]
    seat: int
    ban: bool = False


class StandIn(RoomRequest):
    """Host: have a house bot play for a player who is away or is being waited for, until they come back."""

    type: Literal["stand_in"]
    seat: int


class Start(RoomRequest):
    """Host: deal a game."""

    type: Literal["start"]


class Pledge(RoomRequest):
    """Give the hash of fresh entropy, for the next deal."""

    type: Literal["pledge"]
    pledge: Hex


class Reveal(RoomRequest):
    """Give the entropy whose pledge an open `deal` lists."""

    type: Literal["reveal"]
    entropy: Hex = Field(repr=False)


class Rematch(RoomRequest):
    """Ask for another game. It is dealt once every connected player has asked."""

    type: Literal["rematch"]


class Pause(RoomRequest):
    """Stop the clocks and the game."""

    type: Literal["pause"]


class Resume(RoomRequest):
    """Go on after a pause."""

    type: Literal["resume"]


class GiveUp(RoomRequest):
    """In a team game: offer to give the chapter up, or take the offer back."""

    type: Literal["give_up"]
    agree: bool = True


class Act(RoomRequest):
    """Answer a prompt with one of its `legal` actions."""

    type: Literal["act"]
    prompt: int
    action: Json = Field(repr=False)


class Hint(RoomRequest):
    """In an unrated game against house bots: ask what the best of them would play."""

    type: Literal["hint"]
    prompt: int


class Sync(RoomRequest):
    """Ask for your current `state`."""

    type: Literal["sync"]


class Chat(RoomRequest):
    """Say something to the room."""

    type: Literal["chat"]
    text: str


class Point(RoomRequest):
    """Show the room something on the table: in 4 Royaumes, a card by its id."""

    type: Literal["point"]
    at: Annotated[str, Field(pattern=r"^[a-z0-9_]{1,32}$")]


class Ping(Request):
    """For clients that cannot send a websocket ping, to learn that the connection is alive."""

    type: Literal["ping"]


AnyRequest = (
    Hello
    | Transfer
    | Ladder
    | QuickMatch
    | Lobby
    | Create
    | ReadReplay
    | Upload
    | PlayOn
    | Join
    | Watch
    | Leave
    | Configure
    | AddBot
    | Remove
    | StandIn
    | Start
    | Pledge
    | Reveal
    | Rematch
    | Pause
    | Resume
    | GiveUp
    | Act
    | Hint
    | Sync
    | Chat
    | Point
    | Ping
)
REQUESTS: dict[str, type[AnyRequest]] = {
    get_args(model.model_fields["type"].annotation)[0]: model for model in get_args(AnyRequest)
}


def parse_request(message: Json) -> AnyRequest:
    """Check a map that `Codec.decode_request` gave."""
    kind = message.get("type")
    model = REQUESTS.get(kind) if isinstance(kind, str) else None
    if model is None:
        raise Refusal("bad_message", f"'type' must be one of: {', '.join(REQUESTS)}", message["id"])
    try:
        return model.model_validate(message)
    except ValidationError as error:
        raise Refusal("bad_message", first_problem(error), message["id"]) from None
