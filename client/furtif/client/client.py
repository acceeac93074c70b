import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine, Iterable
from contextlib import asynccontextmanager, suppress
from contextvars import copy_context
from typing import Literal, overload

from furtif.client.address import Address
from furtif.client.challenges import Challenges
from furtif.client.connection import Connection, ConnectionChange, Redirected
from furtif.client.errors import FurtifError, Refused
from furtif.client.fairness import Entropy
from furtif.client.history import HistoryPage
from furtif.client.replays import Replay, fetch_reel
from furtif.client.room import Room
from furtif.protocol.codec import CODECS, Encoding
from furtif.protocol.games import DEFAULT_GAME
from furtif.protocol.invitations import invitation_link, read_digest, replay_link
from furtif.protocol.limits import UPLOAD_PART
from furtif.protocol.messages import (
    Broadcast,
    Challenge,
    ChatLine,
    ClaimableSeat,
    Committed,
    Deal,
    Error,
    Exit,
    LadderChanged,
    Left,
    Links,
    Listing,
    Message,
    Offer,
    Ok,
    Patch,
    Pointed,
    PublicRoom,
    Rating,
    RoomInfo,
    State,
)
from furtif.protocol.wire import Entrants, Json, Level

log = logging.getLogger("furtif.client")

Update = (
    (State | Committed | RoomInfo | ChatLine | Pointed | Left | Listing | Links | Broadcast)
    | (Challenge | LadderChanged | ConnectionChange)
)  # fmt: skip

_LEFT_BY_CAUSE: dict[str, Literal["removed", "broken", "closed"]] = {
    "removed": "removed",
    "banned": "removed",
    "refused": "removed",
    "replaced": "removed",
    "not_in_room": "removed",
    "closed": "closed",
    "no_room": "closed",
    "room_broken": "broken",
}
"""By an exit's `why`, or by the code of a refused `sync`."""
_REDIRECTED = ("join", "watch", "quick_match")
_MOST_ROOMS_MOVED = 20
"""A new socket is sent each of them again."""


@asynccontextmanager
async def connect(
    address: str,
    name: str | None = None,
    *,
    token: str | None = None,
    encoding: Encoding = "msgpack",
    bot: bool | None = None,
    password: str | None = None,
    code: str | None = None,
    looking: Iterable[str] | None = None,
) -> AsyncIterator["Client"]:
    """Connect as a new player called `name`, or by `token` or `code` as an earlier one, with their rooms."""
    client = Client(Address.parse(address), encoding)
    client._connection.looking = None if looking is None else frozenset(looking)
    try:
        await client._open({"name": name, "token": token, "code": code, "password": password, "bot": bot})
        yield client
    finally:
        await client._close()


class Client:
    """One player on a server, made by `connect`. It reconnects by itself for as long as it is open."""

    def __init__(self, address: Address, encoding: Encoding) -> None:
        self.public_rooms: dict[str, PublicRoom] = {}
        """By code. Kept up to date once `lobby` has been called."""
        self._connection = Connection(address, CODECS[encoding], self._receive)
        self._rooms: dict[str, Room] = {}
        self._listeners: list[Callable[[Update], None]] = []
        self._entropy = Entropy()
        self._follows_lobby = self._follows_ladder = False
        self._challenges = Challenges()
        self._moves: dict[str, str] = {}
        """The new codes of the quick matches that were moved, by their old ones."""
        self._background: set[asyncio.Task[None]] = set()

    @property
    def player(self) -> str:
        """Your public id."""
        return self._connection.welcome.player or ""

    @property
    def token(self) -> str:
        """Your secret. Whoever has it can see your cards."""
        return self._connection.welcome.token or ""

    @property
    def name(self) -> str:
        return self._connection.welcome.name or ""

    @property
    def games(self) -> dict[str, Offer]:
        """What the server hosts, by name."""
        games = self._connection.welcome.games
        return games if isinstance(games, dict) else {}

    @property
    def address(self) -> str:
        """Where others reach the server, even when you reach it as `localhost`."""
        address, welcome = self._connection.address, self._connection.welcome
        return welcome.public_url or (welcome.address if address.is_loopback else None) or address.page

    @property
    def links(self) -> Links:
        """What the server has last said of its addresses, and of its tunnel."""
        said = self._connection.welcome
        return Links(
            type="links",
            address=said.address,
            public_url=said.public_url,
            lan_url=said.lan_url,
            tunnel=said.tunnel,
        )

    @property
    def is_tunnelled(self) -> bool:
        """Whether you reach the server through the tunnel of `furtif serve --share`."""
        return self._connection.is_tunnelled

    @property
    def online(self) -> bool:
        return self._connection.online

    @property
    def rooms(self) -> dict[str, Room]:
        """The rooms that you sit in or watch, by code."""
        return {code: room for code, room in self._rooms.items() if room._is_loaded() and not room.left}

    @property
    def exits(self) -> list[Exit]:
        """The rooms that you were put out of, as the server told them when this client last connected."""
        return self._connection.welcome.exits or []

    @overload
    def invitation(self, room: Room) -> str: ...

    @overload
    def invitation(self, room: str) -> Coroutine[None, None, PublicRoom]: ...

    def invitation(self, room: Room | str) -> str | Coroutine[None, None, PublicRoom]:
        """Of a `Room`, the link to share. Of a code or a link, once awaited, the room that it leads to."""
        if isinstance(room, str):
            return self._read_invitation(room)
        return invitation_link(self.address, room.code)

    async def _read_invitation(self, room: str) -> PublicRoom:
        reply = await self._connection.insist("invitation", room=room)
        assert reply.invitation
        return reply.invitation

    def replay_link(self, digest: str) -> str:
        return replay_link(self.address, digest)

    def listen(self, listener: Callable[[Update], None]) -> Callable[[], None]:
        """Call `listener` with each update, after the rooms have taken it. Returns what stops that.

        As with asyncio's callbacks, it runs in the context that is current now.
        """
        context = copy_context()

        def in_context(update: Update) -> None:
            context.run(listener, update)

        self._listeners.append(in_context)
        return lambda: self._listeners.remove(in_context)

    async def create(self, game: str = DEFAULT_GAME, **options: object) -> Room:
        return await self._enter("create", game=game, options=options, pledge=self._entropy.pledge())

    async def join(self, room: str | None = None, *, queue: bool = False, unasked: bool = False) -> Room:
        """By code or link; by default, the room of the link that was given to `connect`.

        With `queue`, if no seat can be had, you watch until the server seats you.
        With `unasked`, it is refused if the host has removed you.
        """
        code = room or self._connection.address.room or ""
        return await self._enter(
            "join", room=code, pledge=self._entropy.pledge(), queue=queue, unasked=unasked
        )

    async def watch(self, room: str | None = None, *, unasked: bool = False) -> Room:
        return await self._enter("watch", room=room or self._connection.address.room or "", unasked=unasked)

    async def claimable(self, room: str | None = None) -> list[ClaimableSeat]:
        """The seats that you could `claim` in a room, by its code or link."""
        code = room or self._connection.address.room or ""
        return (await self._connection.insist_if_known("invitation", room=code)).claimable or []

    async def claim(self, room: str, seat: int) -> Room:
        """Say that an absent player's seat is yours. You watch until the host lets you in, or removes you."""
        return await self._enter("claim", room=room, seat=seat)

    async def look(self, rooms: Iterable[str] | None) -> None:
        """Say, by their codes, which rooms you attend to: you are away from your others. None for all."""
        connection = self._connection
        connection.looking = None if rooms is None else frozenset(rooms)
        while True:
            sent = connection.looking
            try:
                await connection.insist_if_known("look", rooms=None if sent is None else sorted(sent))
            except Refused as refusal:
                if refusal.code != "bad_message":  # to an older server, whoever is connected is there
                    raise
            if sent == connection.looking:  # or else a retry may have undone a later change
                return

    async def lobby(self, *, follow: bool = True) -> list[PublicRoom]:
        """The public rooms, newest first."""
        self._follows_lobby = follow
        return (await self._connection.request("lobby", follow=follow)).listed or []

    async def quick_match(self, game: str = DEFAULT_GAME) -> Room:
        """A rated duel with whoever is waiting. If nobody is, wait there, or add a bot."""
        return await self._enter("quick_match", game=game, pledge=self._entropy.pledge(), movable=True)

    async def ladder(
        self, game: str = DEFAULT_GAME, *, only: Entrants | None = None, follow: bool = False
    ) -> list[Rating]:
        """The game's best 50, and you if you are rated. With `follow`, one `LadderChanged` comes later."""
        self._follows_ladder |= follow
        return (await self._connection.insist("ladder", game=game, only=only, follow=follow)).ladder or []

    @property
    def challenges(self) -> list[Challenge]:
        """Those that wait for your answer."""
        return self._challenges.open_to(self.player)

    async def challenge(
        self, name: str | None = None, game: str = DEFAULT_GAME, *, player: str | None = None
    ) -> Room:
        """Offer a rated duel to a player who is connected, and sit down once they accept.

        Raises `Refused` as `declined`, `expired` or `withdrawn` if they do not. Cancelling it withdraws it.
        """
        id = (await self._connection.request("challenge", name=name, player=player, game=game)).challenge
        assert id
        try:
            code = await self._challenges.room_of(id)
        except asyncio.CancelledError:
            with suppress(FurtifError, TimeoutError):
                await asyncio.wait_for(self._connection.request("decline_challenge", challenge=id), 2)
            raise
        return await self.join(code)

    async def accept(self, challenge: Challenge) -> Room:
        """The room deals by itself once the challenger has sat down."""
        pledge = self._entropy.pledge()
        return await self._enter("accept_challenge", challenge=challenge.challenge, pledge=pledge)

    async def decline(self, challenge: Challenge) -> None:
        await self._connection.request("decline_challenge", challenge=challenge.challenge)

    async def transfer(self) -> str:
        """A code with which `connect` becomes this player, once, in the next ten minutes."""
        reply = await self._connection.request("transfer")
        assert reply.code
        return reply.code

    async def make_key(self) -> str:
        """A `code` with which `connect` becomes this player, until you revoke it or make another."""
        reply = await self._connection.request("make_key")
        assert reply.code
        return reply.code

    async def revoke_key(self) -> None:
        """It also ends every token of yours but this client's."""
        await self._connection.insist("revoke_key")

    async def history(self, before: str | None = None) -> HistoryPage:
        """Your last finished games, or those that came before the one with that digest."""
        reply = await self._connection.insist("history", before=before)
        games = reply.games if isinstance(reply.games, list) else []
        return HistoryPage(games, bool(reply.more), reply.records or [], bool(reply.partial))

    async def replay(self, replay: str) -> Replay:
        """A finished game, by its digest or its link."""
        if (digest := read_digest(replay)) is None:
            raise Refused("no_replay", "that is neither a replay's digest nor its link")
        return Replay(self._connection, digest, await fetch_reel(self._connection, digest, None, 0))

    async def upload(self, text: str) -> Replay:
        """Hand the server a replay file, which it verifies and keeps."""
        for part, start in enumerate(range(0, len(text) or 1, UPLOAD_PART)):
            end = start + UPLOAD_PART
            reply = await self._connection.request(
                "upload", text=text[start:end], part=part, last=end >= len(text)
            )
        assert reply.replay
        return await self.replay(reply.replay)

    async def play_on(self, replay: Replay, step: int, seat: int, level: Level = "normal") -> Room:
        """A practice room at that step, with house bots in the other seats."""
        return await self._enter("play_on", replay=replay.digest, step=step, seat=seat, level=level)

    async def _open(self, hello: Json) -> None:
        await self._connection.open(hello)
        for room in [self._room(code) for code in self._connection.welcome.rooms or []]:
            with suppress(Refused):
                await room.sync()
                if room.seat is not None:
                    await self._pledge(room)  # an earlier run's pledge cannot be revealed

    async def _pledge(self, room: Room) -> None:
        await room._ask("pledge", pledge=self._entropy.pledge())

    async def _close(self) -> None:
        await self._connection.close()
        await asyncio.gather(*self._background)

    async def _enter(self, kind: str, **fields: object) -> Room:
        connection = self._connection
        try:
            asks = {"redirect": True} if kind in _REDIRECTED and self._may_move() else {}
            reply = await connection.request(kind, **fields, **asks)
        except Redirected as redirected:
            if await connection.move(redirected.node, self._may_move):
                self._connection_changed(ConnectionChange("online"))  # listeners are not told
                if self._follows_ladder:  # the old socket did
                    self._receive(LadderChanged(type="ladder_changed"))
            reply = await connection.request(kind, **fields)
        assert reply.room
        room = self._room(self._moves.get(reply.room, reply.room))
        await room.sync()
        return room

    def _may_move(self) -> bool:
        """To another node of a cluster. One socket serves all our rooms, so they must be at rest."""
        looking = self._connection.looking
        attended = (room for code, room in self.rooms.items() if looking is None or code in looking)
        return len(self._rooms) <= _MOST_ROOMS_MOVED and all(room.info.status == "over" for room in attended)

    def _room(self, code: str) -> Room:
        if code not in self._rooms:
            self._rooms[code] = Room(self._connection, code)
        return self._rooms[code]

    def _receive(self, message: Message | ConnectionChange) -> None:
        match message:
            case Ok() | Error():
                if isinstance(message, Ok) and message.listed is not None:
                    self.public_rooms = {entry.room: entry for entry in reversed(message.listed)}
                if isinstance(message, Ok) and message.room:
                    self._moves.pop(message.room, None)
                    self._change_looking(add=message.room)
                return
            case Left(to=str(to)):
                self._follow_move(message.room, to)
                return
            case Deal():
                room = self._room(message.room)
                if entropy := room._follow_deal(message, self._entropy):
                    self._in_background(room._insist("reveal", entropy=entropy))
                return
            case Patch():  # only for those who ask for light states
                return
            case ConnectionChange():
                self._connection_changed(message)
            case Challenge():
                self._challenges.take(message)
            case LadderChanged():
                self._follows_ladder = False
            case Links():
                self._connection.take_links(message)
            case Listing(entry=None):
                self.public_rooms.pop(message.room, None)
            case Listing(entry=PublicRoom() as entry):
                self.public_rooms[message.room] = entry
            case State() | Committed() | RoomInfo() | ChatLine() | Left():
                is_news = self._room(message.room)._take(message)
                if isinstance(message, Left):
                    del self._rooms[message.room]
                    self._change_looking(drop=message.room)
                elif isinstance(message, RoomInfo) and any(
                    seat.player == self.player and seat.online and not seat.pledged for seat in message.seats
                ):
                    self._in_background(self._pledge(self._rooms[message.room]))
                if not is_news:
                    return
        for listener in list(self._listeners):
            try:
                listener(message)
            except Exception:
                log.exception("a listener failed")

    def _change_looking(self, add: str | None = None, drop: str | None = None) -> None:
        """As the server does by itself, so that the next `hello` says the same."""
        if (looking := self._connection.looking) is not None:
            self._connection.looking = frozenset(code for code in (*looking, add) if code and code != drop)

    def _follow_move(self, old: str, new: str) -> None:
        """The same `Room` goes on under the new code, so to a program nothing was left."""
        self._moves[old] = new
        if old in (self._connection.looking or ()):
            self._change_looking(add=new, drop=old)
        if room := self._rooms.pop(old, None):
            self._rooms[new] = room
            room._move_to(new)

    def _connection_changed(self, change: ConnectionChange) -> None:
        for room in self._rooms.values():
            room._wake()
        if change.status != "online":
            self._challenges.forget()
            return
        listed, exits = self._connection.welcome.rooms or [], {each.room: each.why for each in self.exits}
        for code, room in self.rooms.items():
            room._chat.reconnected()
            if code in exits and code not in listed:
                cause = exits[code] if exits[code] in ("refused", "replaced") else None
                self._receive(Left(type="left", room=code, why=_LEFT_BY_CAUSE[exits[code]], cause=cause))
            elif room.chat or code not in listed:
                self._in_background(self._resync(room))
        if self._follows_lobby:
            self._in_background(self._follow_lobby_again())

    async def _resync(self, room: Room) -> None:
        """Its reply follows the chat that is sent again. It also brings back a room that `hello` left out."""
        try:
            await room.sync()
            room._chat.caught_up()
        except Refused as refusal:
            if refusal.code in _LEFT_BY_CAUSE and not room.left:
                self._receive(Left(type="left", room=room.code, why=_LEFT_BY_CAUSE[refusal.code]))

    async def _follow_lobby_again(self) -> None:
        before = self.public_rooms.keys()
        await self.lobby()
        for code in before | self.public_rooms.keys():
            self._receive(Listing(type="listing", room=code, entry=self.public_rooms.get(code)))

    def _in_background(self, work: Coroutine[None, None, object]) -> None:
        async def quietly() -> None:
            with suppress(FurtifError):
                await work

        task = asyncio.create_task(quietly())
        self._background.add(task)
        task.add_done_callback(self._background.discard)
