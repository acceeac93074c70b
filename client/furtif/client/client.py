import asyncio
import logging
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import asynccontextmanager, suppress
from contextvars import copy_context

from furtif.client.address import Address
from furtif.client.connection import Connection, ConnectionChange
from furtif.client.errors import FurtifError, Refused
from furtif.client.fairness import Entropy
from furtif.client.replays import Replay, fetch_reel
from furtif.client.room import Room
from furtif.protocol.codec import CODECS, Encoding
from furtif.protocol.games import DEFAULT_GAME
from furtif.protocol.invitations import invitation_link, read_digest, replay_link
from furtif.protocol.limits import UPLOAD_PART
from furtif.protocol.messages import (
    ChatLine,
    Committed,
    Deal,
    Error,
    Left,
    Listing,
    Message,
    Offer,
    Ok,
    Pointed,
    PublicRoom,
    Rating,
    RoomInfo,
    State,
)
from furtif.protocol.wire import Json, Level

log = logging.getLogger("furtif.client")

Update = State | Committed | RoomInfo | ChatLine | Pointed | Left | Listing | ConnectionChange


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
) -> AsyncIterator["Client"]:
    """Connect as a new player called `name`, or by `token` or `code` as an earlier one, with their rooms."""
    client = Client(Address.parse(address), encoding)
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
        self._follows_lobby = False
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
        return self._connection.welcome.games or {}

    @property
    def address(self) -> str:
        """Where others reach the server, even when you reach it as `localhost`."""
        address, welcome = self._connection.address, self._connection.welcome
        return welcome.public_url or (welcome.address if address.is_loopback else None) or address.page

    @property
    def online(self) -> bool:
        return self._connection.online

    @property
    def rooms(self) -> dict[str, Room]:
        """The rooms that you sit in or watch, by code."""
        return {code: room for code, room in self._rooms.items() if room._is_loaded() and not room.left}

    def invitation(self, room: Room) -> str:
        return invitation_link(self.address, room.code)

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

    async def join(self, room: str | None = None) -> Room:
        """By code or link; by default, the room of the link that was given to `connect`."""
        code = room or self._connection.address.room or ""
        return await self._enter("join", room=code, pledge=self._entropy.pledge())

    async def watch(self, room: str | None = None) -> Room:
        return await self._enter("watch", room=room or self._connection.address.room or "")

    async def lobby(self, *, follow: bool = True) -> list[PublicRoom]:
        """The public rooms, newest first."""
        self._follows_lobby = follow
        return (await self._connection.request("lobby", follow=follow)).listed or []

    async def quick_match(self, game: str = DEFAULT_GAME) -> Room:
        """A rated duel with whoever is waiting. If nobody is, wait there, or add a bot."""
        return await self._enter("quick_match", game=game, pledge=self._entropy.pledge())

    async def ladder(self, game: str = DEFAULT_GAME) -> list[Rating]:
        """The game's best 50, and you if you are rated."""
        return (await self._connection.insist("ladder", game=game)).ladder or []

    async def transfer(self) -> str:
        """A code with which `connect` becomes this player, once, in the next ten minutes."""
        reply = await self._connection.request("transfer")
        assert reply.code
        return reply.code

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
        reply = await self._connection.request(kind, **fields)
        assert reply.room
        room = self._room(reply.room)
        await room.sync()
        return room

    def _room(self, code: str) -> Room:
        if code not in self._rooms:
            self._rooms[code] = Room(self._connection, code)
        return self._rooms[code]

    def _receive(self, message: Message | ConnectionChange) -> None:
        match message:
            case Ok() | Error():
                if isinstance(message, Ok) and message.listed is not None:
                    self.public_rooms = {entry.room: entry for entry in reversed(message.listed)}
                return
            case Deal():
                room = self._room(message.room)
                if entropy := room._follow_deal(message, self._entropy):
                    self._in_background(room._insist("reveal", entropy=entropy))
                return
            case ConnectionChange():
                self._connection_changed(message)
            case Listing(entry=None):
                self.public_rooms.pop(message.room, None)
            case Listing(entry=PublicRoom() as entry):
                self.public_rooms[message.room] = entry
            case State() | Committed() | RoomInfo() | ChatLine() | Left():
                is_news = self._room(message.room)._take(message)
                if isinstance(message, Left):
                    del self._rooms[message.room]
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

    def _connection_changed(self, change: ConnectionChange) -> None:
        for room in self._rooms.values():
            room._wake()
        if change.status == "online":
            for code in self.rooms.keys() - set(self._connection.welcome.rooms or []):
                self._in_background(self._resync(self._rooms[code]))
            if self._follows_lobby:
                self._in_background(self._follow_lobby_again())

    async def _resync(self, room: Room) -> None:
        """For a room that `hello` did not list: it is an old one, or we were removed while offline."""
        try:
            await room.sync()
        except Refused as refusal:
            if refusal.code in ("not_in_room", "no_room", "room_broken"):
                broken = refusal.code == "room_broken"
                self._receive(Left(type="left", room=room.code, why="broken" if broken else "removed"))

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
