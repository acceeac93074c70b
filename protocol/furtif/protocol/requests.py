"""What a client may ask. A request's model is its whole description. Each gets exactly one reply."""

from typing import Annotated, ClassVar, Literal, NamedTuple, get_args

from pydantic import Field, ValidationError

from furtif.protocol.deals import Hex
from furtif.protocol.errors import Refusal, first_problem
from furtif.protocol.games import DEFAULT_GAME
from furtif.protocol.limits import MAX_LINK, MAX_PACK_PARTS
from furtif.protocol.wire import Entrants, Incoming, Json, Level

Sender = Literal["anyone", "player", "member", "seated", "host"]
"""A `player` has said hello. The last three are of the request's room."""
Quota = Literal["rooms", "claims", "bots", "games"]


class Policy(NamedTuple):
    """How the server and the clients treat a kind of request, whatever it does."""

    sender: Sender = "player"
    repeatable: bool = False
    """Whether it may be sent again when its reply was lost."""
    rate: Literal["requests", "acts", "chat"] = "requests"
    """The limit that it counts against. `acts` is for what a busy moment must not refuse."""
    quota: Quota | None = None
    """What it may add to, in an existing room. `claims` is `rooms`, and costs a guess too."""
    role: Literal["player", "spectator"] | None = None
    """What it shows its sender to be. Players are written to before spectators."""
    when_full: bool = False
    """Whether it is served when the room's journal is full, since a game may need it to reach its end."""


class Request(Incoming):
    policy: ClassVar[Policy] = Policy()
    id: int


_Code = Annotated[str, Field(max_length=MAX_LINK, description="A room's code, or its link.")]
_Redirect = Annotated[bool, Field(description="You would change sockets, to be on the node of your room.")]


class Hello(Request):
    """Comes first. With a `token`, comes back as the same player, and `name` may be left out."""

    policy = Policy("anyone")
    type: Literal["hello"]
    name: str | None = None
    token: str | None = Field(None, repr=False)
    code: str | None = Field(None, repr=False, description="A transfer's or a key, in place of a token.")
    password: str | None = Field(None, repr=False)
    bot: bool | None = Field(None, description="Whether a program plays. It is remembered.")
    looking: list[_Code] | None = Field(None, description="As the `rooms` of a first `look`.")
    light: bool = Field(False, description="Have each pushed `state` and `room` sent as a `patch`.")
    redirect: _Redirect = False


class Look(Request):
    """Say which rooms this connection shows. You are away from a room that none of yours shows."""

    policy = Policy(repeatable=True)
    type: Literal["look"]
    rooms: list[_Code] | None = Field(description="Null for all of yours, as at first.")


class Transfer(Request):
    """Ask for a code with which another device becomes this player too."""

    type: Literal["transfer"]


class MakeKey(Request):
    """Ask for a personal key, with which any device becomes this player. It replaces your last one."""

    type: Literal["make_key"]


class RevokeKey(Request):
    """End your personal key, and sign out every device but this one."""

    policy = Policy(repeatable=True)
    type: Literal["revoke_key"]


class History(Request):
    """List your finished games, newest first."""

    policy = Policy(repeatable=True)
    type: Literal["history"]
    before: Hex | None = Field(None, description="For the next page: the `digest` of the last game so far.")


class Ladder(Request):
    """List a game's best rated players, and your own rating."""

    policy = Policy(repeatable=True)
    type: Literal["ladder"]
    game: str = Field(DEFAULT_GAME, pattern=r"^\w{1,32}$")
    only: Entrants | None = Field(None, description="Rank them apart. Null for everybody together.")
    follow: bool = Field(False, description="Be sent one `ladder_changed`, after the next rated game.")


class QuickMatch(Request):
    """Sit down to a rated duel with whoever is waiting, or wait for the next who asks."""

    policy = Policy(role="player")
    type: Literal["quick_match"]
    game: str = DEFAULT_GAME
    pledge: Hex | None = None
    movable: bool = Field(False, description="You follow `left.to`, so you can be moved to another's room.")
    redirect: _Redirect = False


class ChallengePlayer(Request):
    """Offer a rated duel to a player who is connected. A `challenge` tells both of you how it stands."""

    type: Literal["challenge"]
    name: str | None = Field(None, max_length=100, description="In any case; with its tag, if it has one.")
    player: str | None = Field(None, max_length=100, description="Their id, in place of `name`.")
    game: str = DEFAULT_GAME


class AcceptChallenge(Request):
    """Open the duel's room. The challenger is told to join it."""

    policy = Policy(role="player")
    type: Literal["accept_challenge"]
    challenge: str = Field(max_length=100)
    pledge: Hex | None = None


class DeclineChallenge(Request):
    """Decline a challenge, or withdraw your own."""

    type: Literal["decline_challenge"]
    challenge: str = Field(max_length=100)


class Lobby(Request):
    """List the public rooms, and follow the list or stop following it."""

    policy = Policy(repeatable=True, role="spectator")
    type: Literal["lobby"]
    follow: bool = True


class Create(Request):
    """Open a room, as its host, in seat 0."""

    policy = Policy(role="player")
    type: Literal["create"]
    game: str
    options: Json | None = None
    pledge: Hex | None = None


class ReadReplay(Request):
    """Some steps of a finished game, as a seat saw them; with no seat, with all hands open."""

    policy = Policy(repeatable=True)
    type: Literal["replay"]
    replay: Hex
    seat: int | None = None
    start: Annotated[int, Field(ge=0)] = 0
    light: bool = Field(False, description="Have the reel's `frames` sent as `patches`.")


class Upload(Request):
    """Hand the server a replay file, part by part."""

    policy = Policy(rate="acts")
    type: Literal["upload"]
    text: str = Field(repr=False)
    part: int = Field(0, description="0 starts a new file.")
    last: bool = True


class PlayOn(Request):
    """Open a practice room at a step of a replay, with house bots in the other seats."""

    policy = Policy(role="player")
    type: Literal["play_on"]
    replay: Hex
    step: Annotated[int, Field(ge=0)]
    seat: int
    level: Level = "normal"


class PackParts(Request):
    """A request whose text may not fit a frame. It is served with its last part."""

    policy = Policy(rate="acts")
    game: str
    text: str = Field(repr=False)
    part: int = Field(0, ge=0, lt=MAX_PACK_PARTS, description="0 starts a new text.")
    last: bool = True


class CheckPack(PackParts):
    """List a draft's problems, and fill its cards in. The text is the draft, as JSON."""

    type: Literal["check_pack"]


class ReadPack(PackParts):
    """Turn a pack's file into a draft. The text is the file's bytes, in base64."""

    type: Literal["read_pack"]


class WritePack(PackParts):
    """Turn a draft into a pack's file."""

    type: Literal["write_pack"]


class PlayPack(PackParts):
    """As `create`, for a room that plays this draft and is never public."""

    policy = Policy(rate="acts", role="player")
    type: Literal["play_pack"]
    options: Json | None = None
    pledge: Hex | None = None


class SamplePack(Request):
    """Ask for the game's own pack, as a draft."""

    policy = Policy(repeatable=True)
    type: Literal["sample_pack"]
    game: str


class RoomRequest(Request):
    room: _Code


class Invitation(RoomRequest):
    """Ask what a room is, before joining it. Its code is enough, and the room is not told."""

    policy = Policy(repeatable=True)
    type: Literal["invitation"]


class Join(RoomRequest):
    """Take the lowest free seat, or the one that is already yours."""

    policy = Policy(repeatable=True, quota="rooms", role="player")
    type: Literal["join"]
    pledge: Hex | None = None
    queue: bool = Field(False, description="If no seat can be had now, watch, and wait for one.")
    unasked: bool = Field(False, description="The client does it by itself, so a removal must refuse it.")
    redirect: _Redirect = False


class Watch(RoomRequest):
    """Follow a room as a spectator."""

    policy = Policy(repeatable=True, quota="rooms", role="spectator")
    type: Literal["watch"]
    unasked: bool = Field(False, description="As in `join`.")
    redirect: _Redirect = False


class Claim(RoomRequest):
    """Ask the host for the seat of a player who has no connection. Meanwhile you watch."""

    policy = Policy(repeatable=True, quota="claims", role="player")
    type: Literal["claim"]
    seat: int


class LetIn(RoomRequest):
    """Host: give a `player` the seat that they have claimed. `remove` refuses them."""

    policy = Policy("host")
    type: Literal["let_in"]
    player: str
    seat: int


class Leave(RoomRequest):
    """Leave a room. During a game, your seat's `on_leaving` says what follows."""

    policy = Policy(repeatable=True, when_full=True)
    type: Literal["leave"]
    delete: bool = Field(
        False, description="Also give up your seat in an unfinished game that would be kept."
    )


class Configure(RoomRequest):
    """Host, between games: change the game or some of its options."""

    policy = Policy("host", repeatable=True)
    type: Literal["configure"]
    game: str | None = None
    options: Json | None = None


class AddBot(RoomRequest):
    """Host, between games: seat a house bot."""

    policy = Policy("host", quota="bots")
    type: Literal["add_bot"]
    level: Level = "normal"


class Remove(RoomRequest):
    """Host: remove a seat's occupant, or a `player` such as a spectator. With `ban`, they cannot return."""

    policy = Policy("host")
    type: Literal["remove"]
    seat: int | None = None
    player: str | None = None
    ban: bool = False


class StandIn(RoomRequest):
    """Host: have a house bot play for a player who is away or is being waited for, until they come back."""

    policy = Policy("host", repeatable=True, when_full=True)
    type: Literal["stand_in"]
    seat: int


class Start(RoomRequest):
    """Host: deal a game."""

    policy = Policy("host", quota="games")
    type: Literal["start"]


class Pledge(RoomRequest):
    """Give the hash of fresh entropy, for the next deal."""

    policy = Policy("seated", repeatable=True, rate="acts")
    type: Literal["pledge"]
    pledge: Hex


class Reveal(RoomRequest):
    """Give the entropy whose pledge an open `deal` lists."""

    policy = Policy(repeatable=True, rate="acts", when_full=True)
    type: Literal["reveal"]
    entropy: Hex = Field(repr=False)


class Rematch(RoomRequest):
    """Ask for another game, or agree to a rated room's first. A rematch is dealt once all have asked."""

    policy = Policy("seated", quota="games")
    type: Literal["rematch"]


class Pause(RoomRequest):
    """Stop the clocks and the game."""

    policy = Policy("seated")
    type: Literal["pause"]


class Resume(RoomRequest):
    """Go on after a pause."""

    policy = Policy("seated", when_full=True)
    type: Literal["resume"]


class GiveUp(RoomRequest):
    """In a team game: offer to give the chapter up, or take the offer back."""

    policy = Policy("seated", when_full=True)  # sent again, it could give up the next try too
    type: Literal["give_up"]
    agree: bool = True


class Act(RoomRequest):
    """Answer a prompt with one of its `legal` actions."""

    policy = Policy(repeatable=True, rate="acts", role="player", when_full=True)
    type: Literal["act"]
    prompt: int
    action: Json = Field(repr=False)


class TakeBack(RoomRequest):
    """Undo your hidden move before it is revealed. You get a new prompt, with the time that you had left."""

    policy = Policy("seated", role="player")  # sent again, it could undo a later move
    type: Literal["take_back"]


class Hint(RoomRequest):
    """In an unrated game against house bots: ask what the best of them would play."""

    policy = Policy("seated", repeatable=True)
    type: Literal["hint"]
    prompt: int


class Sync(RoomRequest):
    """Ask for your current `state`."""

    policy = Policy("member", repeatable=True)
    type: Literal["sync"]


class ReadStory(RoomRequest):
    """Ask for the events of the current game, or of the last one, as your seat saw them."""

    policy = Policy("member", repeatable=True)
    type: Literal["story"]
    after: int = Field(0, description="A `seq`: only later steps are sent.")


class Chat(RoomRequest):
    """Say something to the room."""

    policy = Policy("member", rate="chat")
    type: Literal["chat"]
    text: str


class Point(RoomRequest):
    """Show the room something on the table: in 4 Royaumes, a card by its id."""

    policy = Policy("seated", repeatable=True)
    type: Literal["point"]
    at: Annotated[str, Field(pattern=r"^[a-z0-9_]{1,32}$")]


class Ping(Request):
    """For clients that cannot send a websocket ping, to learn that the connection is alive."""

    type: Literal["ping"]


AnyRoomRequest = (
    (Join | Watch | Leave | Configure | AddBot | Remove | StandIn | Start | Pledge | Reveal | Rematch)
    | (Pause | Resume | GiveUp | Act | Hint | Sync | Chat | Point | ReadStory | TakeBack | Invitation)
    | (Claim | LetIn)
)  # fmt: skip
AnyChallengeRequest = ChallengePlayer | AcceptChallenge | DeclineChallenge
AnyRequest = (
    (Hello | Transfer | Ladder | QuickMatch | Lobby | Create | ReadReplay | Upload | PlayOn)
    | (MakeKey | RevokeKey | History)
    | AnyChallengeRequest
    | AnyRoomRequest
    | Ping
    | Look
    | (CheckPack | ReadPack | WritePack | PlayPack | SamplePack)
)
REQUESTS: dict[str, type[AnyRequest]] = {
    get_args(model.model_fields["type"].annotation)[0]: model for model in get_args(AnyRequest)
}
REPEATABLE = [name for name, model in REQUESTS.items() if model.policy.repeatable]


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
