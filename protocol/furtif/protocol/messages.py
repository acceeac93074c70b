"""What a server sends. It builds plain maps for speed, and the tests hold them to these models."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import Field, SerializeAsAny, TypeAdapter, ValidationInfo, WrapValidator, create_model

from furtif.protocol.events import CallOffCause, RoomEvent
from furtif.protocol.games import (
    GAME_MODELS,
    Action,
    Event,
    PackOffer,
    PackPreview,
    PackProblem,
    PromptFields,
    View,
)
from furtif.protocol.options import GameModels
from furtif.protocol.wire import (
    BY_TYPE,
    KNOWN_FIRST,
    Json,
    Level,
    Outgoing,
    TunnelStatus,
    Unknown,
    UnknownView,
)

Status = Literal["waiting", "playing", "over"]
OnLeaving = Literal["free", "stand_in", "ends", "kept", "void", "forfeit"]
Outcome = Literal["won", "lost", "drawn", "forfeited", "left", "called_off"]


def parse_field(game: str, field: str | None, value: object) -> Any:
    """Parse a `view`, `events`, `prompt`, `legal` or `action` with one game's models."""
    return _adapter(GAME_MODELS.get(game), field).validate_python(value, context={"game": game})


@cache
def _adapter(game: GameModels | None, field: str) -> TypeAdapter[Any]:
    view: Any = Annotated[game.view | UnknownView, KNOWN_FIRST] if game else UnknownView
    action: Any = Annotated[Annotated[game.action, BY_TYPE] | Unknown, KNOWN_FIRST] if game else Unknown
    known: Any = game.event | RoomEvent if game else RoomEvent
    event: Any = Annotated[Annotated[known, BY_TYPE] | Unknown, KNOWN_FIRST]
    own = game.prompt_fields if game else PromptFields
    prompt = Prompt if issubclass(Prompt, own) else create_model("Prompt", __base__=(Prompt, own))
    kinds = {"view": view, "events": list[event], "prompt": prompt, "legal": list[action], "action": action}
    return TypeAdapter(kinds[field])


def _parse_by_game(value: Any, parse_as_any_game: Callable[[Any], Any], info: ValidationInfo) -> Any:
    """Two games may each have a `move`. A message or its view names its game; a prompt gets it as context."""
    view = value if info.field_name == "view" else info.data.get("view", info.context or info.data)
    game = view.get("game") if isinstance(view, dict) else getattr(view, "game", None)
    if value is None or not isinstance(game, str):
        return parse_as_any_game(value)
    return parse_field(game, info.field_name, value)


_T = TypeVar("_T")
_OfItsGame = Annotated[_T, WrapValidator(_parse_by_game), SerializeAsAny()]


class Advice(Outgoing):
    """What the guided game teaches now."""

    step: str
    action: _OfItsGame[Action]


class Prompt(PromptFields):
    """A decision that you must make."""

    id: int
    kind: str
    legal: _OfItsGame[list[Action]]
    ms_left: int | None = Field(description="Null when there is no timer.")
    starts_in: int = Field(description="Milliseconds before the clock starts, or before a race's go.")
    race: bool = Field(description="Whether the earliest answer after the go wins.")
    advice: Advice | None = None


class Result(Outgoing):
    winners: list[int]
    forfeits: list[int] = Field([], description="The seats that forfeited, which are not among the winners.")
    called_off: CallOffCause | None = Field(None, description="Why the game ended with no winner, if it did.")


class Proof(Outgoing):
    """The values with which a client checks a finished game's deal."""

    digest: str = Field(description="Of its replay, which it also names.")
    seed: str
    secret: str | None = Field(description="Null for a game that was played on from a replay.")
    entropy: list[str | None] = Field(description="By seat.")


class Intent(Outgoing):
    """What a house bot means to do, as of its last action."""

    seat: int
    what: str = Field(description="Such as `revive` or `fetch`. Show nothing for one that you do not know.")
    at: str | None = Field(description="4 Royaumes: the card that it is heading for, or waits on.")


class State(Outgoing):
    """A room's game, as you may see it."""

    type: Literal["state"]
    re: int | None = None
    room: str
    seq: int
    seat: int | None
    view: _OfItsGame[View | None]
    events: _OfItsGame[list[Event]]
    prompt: _OfItsGame[Prompt | None]
    waiting: list[int] = Field(description="The seats that have a decision to make.")
    paused: bool
    result: Result | None
    proof: Proof | None = None
    can_take_back: bool = Field(False, description="Whether you may send `take_back`. Sent only when true.")
    intent: Intent | None = Field(None, description="Sent only while a house bot has one.")


class Patch(Outgoing):
    """After a `hello` with `light`: a `state` or a `room`, as a change to that room's last one."""

    type: Literal["patch"]
    room: str
    state: Any = Field(None, description="The patch, if it is of a `state`.")
    info: Any = Field(None, description="The patch, if it is of a `room`.")


class Deal(Outgoing):
    """What a game's seed is bound to, published before anybody reveals their entropy."""

    type: Literal["deal"]
    room: str
    open: bool = Field(description="Whether the server is waiting for reveals.")
    commitment: str = Field(description="The hash of the server's secret.")
    pledges: list[str | None] = Field(description="By seat.")
    lineup: list[str]
    game: str
    options: Json
    material: str | None = Field(description="The hash of the pack, if the game has one.")


class Committed(Outgoing):
    """Another seat made a secret choice: it leaves `waiting`, and its `committed` turns true."""

    type: Literal["committed"]
    room: str
    seq: int
    seat: int
    timeout: bool


class Seat(Outgoing):
    seat: int
    name: str
    player: str | None = Field(description="Null for a house bot.")
    bot: Level | None
    program: bool = Field(description="The player said that they are a bot.")
    online: bool
    stand_in: bool = Field(description="A house bot plays until the player comes back.")
    ready: bool = Field(description="Has asked for a rematch.")
    gives_up: bool = Field(description="Has offered to give the chapter up.")
    pledged: bool = Field(description="The server holds a pledge of theirs for the next deal.")
    wins: int
    agreed: bool = Field(False, description="In a rated room: has agreed to play the next game.")
    forfeited: bool = Field(False, description="Has forfeited the current game, or the last one.")
    forfeits_in: int | None = Field(None, description="Milliseconds before this absent player forfeits.")
    timeouts: int = Field(0, description="In a rated game: how many in a row. The third is a forfeit.")
    on_leaving: OnLeaving = Field("free", description="What follows if this player leaves now.")
    claimable: bool = Field(False, description="Its player has no connection, and it can be claimed.")


class Watcher(Outgoing):
    player: str
    name: str
    queued: bool = Field(description="Waits for a seat.")


class SeatClaim(Outgoing):
    """A spectator says that a seat is theirs, and waits for the host's answer."""

    player: str
    name: str
    seat: int
    number: str = Field(description="Four digits for both screens to show, which tell two askers apart.")


class ClaimableSeat(Outgoing):
    seat: int
    name: str
    yours: bool = Field(description="Whether you would get it at once, without asking the host.")


class Notice(Outgoing):
    """What just happened in a room, and to whom."""

    what: str
    name: str


class RoomInfo(Outgoing):
    """Who is in a room, and how it is set."""

    type: Literal["room"]
    room: str
    game: str
    options: Json
    status: Status
    paused: bool
    quick_match: bool = Field(description="It deals by itself once two are seated, and cannot be configured.")
    host: int | None
    seats: list[Seat] = Field(description="The taken seats, in order.")
    min_seats: int
    max_seats: int
    lineup: list[str] = Field(description="The names of the seats that the current view shows.")
    spectators: int
    games: int = Field(description="How many were finished, apart from lessons.")
    notices: list[Notice]
    rated: bool = Field(
        False, description="Whether the current game, or the last one, counts for the ladder."
    )
    winners: list[str] = Field([], description="The names of the last game's winners, once it is over.")
    watchers: list[Watcher] = Field([], description="The queue in order, then other spectators: 30 at most.")
    pack: PackOffer | None = Field(None, description="The one that was brought to this room, if any.")
    claims: list[SeatClaim] = Field([], description="Those that the host can grant now, oldest first.")
    awaited: str | None = Field(None, description="After a challenge: the name of whom the deal waits for.")


class ChatLine(Outgoing):
    type: Literal["chat"]
    room: str
    line: int = Field(description="Counts up, so that lines sent again on return can be skipped.")
    player: str
    name: str
    seat: int | None
    text: str


class Pointed(Outgoing):
    """A player points at something on the table. It is not kept."""

    type: Literal["pointed"]
    room: str
    seat: int
    at: str


class Broadcast(Outgoing):
    """The server's operator speaks to everybody who is connected. It is not kept."""

    type: Literal["broadcast"]
    text: str


class Left(Outgoing):
    """You are no longer in a room."""

    type: Literal["left"]
    room: str
    why: Literal["left", "removed", "broken", "closed"]
    to: str | None = Field(None, description="The quick match that you were moved to, whose pushes follow.")
    cause: str | None = Field(None, description="With `removed`: `refused` or `replaced`, as in an exit.")


class Exit(Outgoing):
    """A room that you were put out of."""

    room: str
    why: Literal["removed", "banned", "closed", "refused", "replaced"]


class StoryStep(Outgoing):
    """The events of one past `state`, as your seat saw them."""

    seq: int
    game: str
    events: _OfItsGame[list[Event]]
    stand_in: int | None = Field(description="The player's seat that a house bot played for in this step.")


class PublicRoom(Outgoing):
    room: str
    game: str
    status: Status
    host: str
    players: int
    bots: int = Field(0, description="How many of the players are bots, the house's or others'.")
    max_seats: int
    pack: PackOffer | None = Field(None, description="In an invitation: the brought pack that it plays.")


class Listing(Outgoing):
    """A change to the lobby's list."""

    type: Literal["listing"]
    room: str
    entry: PublicRoom | None = Field(description="Null when the room leaves the list.")


class Offer(Outgoing):
    """A game that a server hosts."""

    levels: list[Level] = Field(description="The house bots that a host can choose from.")
    packs: list[PackOffer]
    choices: dict[str, list[bool | int | float | str]] = Field({}, description="By option: values to offer.")


class Frame(Outgoing):
    """A replay after one of its steps. Step 0 is the deal."""

    view: _OfItsGame[View]
    events: _OfItsGame[list[Event]]
    waiting: list[int]
    private: list[Json] = Field(description="With all hands open: each seat's own fields of the view.")


class Reel(Outgoing):
    """One page of a replay's frames."""

    game: str
    options: Json
    lineup: list[str]
    result: Result
    steps: int = Field(description="The number of the last frame.")
    start: int = Field(description="The number of the first of these.")
    frames: list[Frame]
    patches: list[Any] = Field([], description="If `light` was asked for: the frames, each as a patch.")


class Rating(Outgoing):
    rank: int
    player: str | None = Field(description="Null for a house bot, whose `name` is its level.")
    name: str
    program: bool
    rating: int
    change: int = Field(description="By the last game.")
    games: int
    wins: int
    provisional: bool = Field(False, description="Too few quick matches lie behind it for it to be trusted.")


class LadderChanged(Outgoing):
    """A rated game has ended since you asked to `follow` a ladder. Ask again to see it, and to go on."""

    type: Literal["ladder_changed"]


class Rival(Outgoing):
    """One side of a challenge."""

    player: str
    name: str
    program: bool
    rating: int | None = Field(description="Null for a player who has none yet.")
    provisional: bool


class Challenge(Outgoing):
    """How a challenge stands. Both sides are sent it at each change, and after a `hello`."""

    type: Literal["challenge"]
    challenge: str = Field(description="Its id.")
    game: str
    challenger: Rival
    opponent: Rival
    status: Literal["open", "accepted", "declined", "withdrawn", "expired"]
    ms_left: int = Field(description="Before it expires.")
    room: str | None = Field(None, description="Once it is accepted: the room for the challenger to join.")


class PastSeat(Outgoing):
    name: str
    player: str | None = Field(description="Null for a house bot.")
    bot: Level | None
    won: bool
    left: bool = Field(description="They left before the end, and the game went on without them.")


class PastGame(Outgoing):
    """A game that you finished."""

    digest: str = Field(description="Of its replay.")
    game: str
    ended: float = Field(description="In seconds since 1970.")
    seat: int
    seats: list[PastSeat]
    outcome: Outcome
    rated: bool
    change: int | None = Field(description="Of your rating. Null if it is unrated, or if that was not kept.")


class HeadToHead(Outgoing):
    """Your record in one game against another player, or beside them."""

    player: str
    name: str
    game: str
    games: int
    won: int = Field(description="By you and not by them.")
    lost: int = Field(description="Won by them and not by you.")
    shared: int = Field(description="Won by both.")


class SavedGame(Outgoing):
    """A game in progress on this server."""

    room: str
    names: list[str] = Field(description="Of its members.")
    played: float = Field(description="When it last changed other than by a move, in seconds since 1970.")


class Links(Outgoing):
    """Where a shared server is reached, whenever that changes. It amends `hello`'s reply."""

    type: Literal["links"]
    address: str | None
    public_url: str | None
    lan_url: str | None
    tunnel: TunnelStatus | None


class Ok(Outgoing):
    """A request was served. Which fields it has depends on the request."""

    type: Literal["ok"]
    re: int
    player: str | None = None
    token: str | None = Field(None, repr=False)
    name: str | None = None
    games: dict[str, Offer] | list[PastGame] | None = Field(
        None, description="For `hello`, those that this server hosts; for `history`, a page of yours."
    )
    records: list[HeadToHead] | None = Field(None, description="With the first page of your history.")
    partial: bool | None = Field(None, description="Whether older games are still being added to histories.")
    has_key: bool | None = Field(None, description="Whether you have a personal key.")
    saved: list[SavedGame] | None = Field(None, description="Only for the operator's own browser.")
    claimable: list[ClaimableSeat] | None = Field(None, description="With an `invitation`.")
    address: str | None = Field(None, description="Where others reach this server, if it knows.")
    rooms: list[str] | None = Field(None, description="Your rooms, whose states follow.")
    listed: list[PublicRoom] | None = None
    invitation: PublicRoom | None = Field(None, description="The room that was asked about, public or not.")
    room: str | None = None
    seat: int | None = None
    seq: int | None = None
    replay: str | None = None
    reel: Reel | None = None
    public_url: str | None = Field(None, description="What links must start with, if the server knows.")
    lan_url: str | None = Field(None, description="Where a shared server is reached on its own network.")
    tunnel: TunnelStatus | None = Field(None, description="Only if the server is shared.")
    code: str | None = Field(None, repr=False)
    seconds: int | None = Field(None, description="For how long `code` works.")
    ladder: list[Rating] | None = None
    online: list[str] | None = Field(None, description="The players of `ladder` who are connected.")
    challenge: str | None = Field(None, description="Its id.")
    exits: list[Exit] | None = Field(None, description="Those since your last `hello`.")
    story: list[StoryStep] | None = None
    more: bool | None = Field(None, description="Whether the story, or the history, has another page.")
    brought_packs: bool | None = Field(None, description="Whether this server serves `play_pack`.")
    problems: list[PackProblem] | None = None
    preview: PackPreview | None = None
    draft: Json | None = Field(None, description="A pack file's tables.")
    file: str | None = Field(None, description="A pack, as TOML.")
    # Left unparsed, as an `Unknown`: only the room that asked for the hint knows its game.
    action: Annotated[Action, WrapValidator(lambda action, _: Unknown.model_validate(action))] | None = None


class Error(Outgoing):
    type: Literal["error"]
    re: int | None
    code: str
    message: str
    node: str | None = Field(None, description="With `elsewhere`: the node to connect to.")


Message = (
    (Ok | Error | State | Committed | Deal | RoomInfo | ChatLine | Pointed | Left | Listing)
    | (Links | Patch | Broadcast | Challenge | LadderChanged)
)  # fmt: skip
MESSAGES: dict[str, type[Message]] = {
    get_args(model.model_fields["type"].annotation)[0]: model for model in get_args(Message)
}


def parse_message(message: object) -> Message | None:
    """A server's message as its model, or None for a type that this version does not know."""
    model = MESSAGES.get(str(message.get("type"))) if isinstance(message, dict) else None
    return model.model_validate(message) if model else None
