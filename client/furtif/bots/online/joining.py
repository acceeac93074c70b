"""How a bot comes to be in a game. Each `RoomSource` yields a room whenever a game is dealt there."""

import asyncio
import sys
import time
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial

from furtif.bots.online import challenges
from furtif.client import Client, ConnectionFailed, FurtifError, Refused, Room
from furtif.protocol.messages import Seat
from furtif.protocol.wire import Json, Level

RoomSource = Callable[[Client], AsyncGenerator[Room]]

_LEAVE_WITHIN = 2.0
_BETWEEN_MATCHES = 1.0
"""The least seconds from one quick match to the next. All at one address share a rate of new rooms."""
_ASK_AGAIN_AFTER = 30.0
"""Seconds, when the server makes the bot wait for its next rated game."""
_STALE_REFUSALS = ("in_progress", "not_playing", "not_host", "too_few_players", "not_agreed")
"""Refusals which mean that the room changed while the request was on its way."""


async def invited(client: Client) -> AsyncGenerator[Room]:
    """Joins the room of the client's link, and stays until everyone else has left."""
    async with _attending(client, await _sit_or_queue(client)) as room:
        if room.seat is None:
            print(f"No seat can be had now; {client.name} waits in the queue of room {room.code}.")
            await room.until(lambda: room.seat is not None)
        print(f"{client.name} sits in room {room.code}. Ctrl+C leaves it.")
        while True:
            await room.until(lambda: _is_dealt(room) or _owes_rematch(room) or not _people(room))
            if _is_dealt(room):
                yield room
            elif _people(room):
                await _ask_for_a_deal(room, start=False)
            else:
                print("Everyone else has left.")
                return


@dataclass(frozen=True)
class Hosting:
    """Opens a room, seats house bots, and starts a game whenever the table is full."""

    game: str
    options: Json
    against: Sequence[Level]
    seats: int

    @property
    def awaits_people(self) -> bool:
        return self.seats > 1 + len(self.against)

    async def __call__(self, client: Client) -> AsyncGenerator[Room]:
        await _delete_abandoned_adventures(client)
        async with _attending(client, self._interrupted(client) or await self._open(client)) as room:
            if self.awaits_people:
                print(f"{client.name} waits for players at {client.invitation(room)}")
                print(f"A game starts once {self.seats} seats are taken. Ctrl+C leaves the room.")
            while True:
                await room.until(lambda: _is_dealt(room) or self._can_start(room) or _owes_rematch(room))
                if _is_dealt(room):
                    yield room
                else:
                    await _ask_for_a_deal(room, start=self._can_start(room))

    def _interrupted(self, client: Client) -> Room | None:
        """A game of an earlier run that was killed, in which people may still be waiting."""
        rooms = client.rooms.values() if self.awaits_people else ()
        hosted = (room for room in rooms if room.is_host and room.info.game == self.game)
        return next((room for room in hosted if _is_dealt(room) and _people(room)), None)

    async def _open(self, client: Client) -> Room:
        pace = {} if self.awaits_people else {"pace": "instant"}
        room = await client.create(self.game, **(pace | self.options))
        for level in self.against:
            await room.add_bot(level)
        return room

    def _can_start(self, room: Room) -> bool:
        """People who have just played are not dealt in again until they ask."""
        info = room.info
        is_new_table = info.status == "waiting" or [seat.name for seat in info.seats] != info.lineup
        is_full = len(info.seats) >= self.seats and all(seat.online for seat in info.seats)
        all_agree = not any(_must_agree(room, seat) for seat in info.seats if seat.seat != room.seat)
        is_ready = is_full and all_agree and (is_new_table or not _people(room))
        return room.is_host and info.status != "playing" and is_ready


@dataclass(frozen=True)
class QuickMatches:
    """Plays rated quick matches, one after another. Every other game may be a challenger's."""

    otherwise: Level | None
    """Who is played if nobody is waiting."""

    async def __call__(self, client: Client) -> AsyncGenerator[Room]:
        print(f"{client.name} plays for the ladder. Ctrl+C stops it, and loses a game in progress.")
        advice = "" if self.otherwise else " To play a house bot instead, add --against normal."
        was_challenged = False
        while True:
            began = time.monotonic()
            found, was_challenged = await _next_match(client, may_accept=not was_challenged)
            if found:
                async with _attending(client, found) as room:
                    if _is_alone(room) and not (self.otherwise or was_challenged):
                        print(f"Waiting for an opponent.{advice}")
                        advice = ""
                    if was_challenged:
                        await challenges.until_challenger_sits(room, partial(_has_begun, room))
                    else:
                        await self._until_paired(client, room)
                    while _is_dealt(room):  # a host may deal again, and to leave that game would lose it
                        print(f"Playing {_opponent(room)}, in room {room.code}.")
                        yield room
            await asyncio.sleep(began + _BETWEEN_MATCHES - time.monotonic())

    async def _until_paired(self, client: Client, room: Room) -> None:
        """Or until the house bot has been refused, and the match is to be tried again."""
        if self.otherwise and _is_alone(room):
            async with _ignoring_transient_errors():
                await room.add_bot(self.otherwise)
        if not (self.otherwise and _is_alone(room)):
            await challenges.until_paired_or_challenged(client, room, partial(_has_begun, room))


@dataclass(frozen=True)
class Challenging:
    """Challenges one player to a rated duel, and again after each."""

    name: str

    async def __call__(self, client: Client) -> AsyncGenerator[Room]:
        while True:
            print(f"{client.name} challenges {self.name}, who has a minute to answer.")
            async with _attending(client, await client.challenge(self.name)) as room:
                await challenges.until_challenger_sits(room, partial(_has_begun, room))
                if not _has_begun(room):
                    raise Refused("no_challenge", f"{self.name} accepted, but did not stay")
                while _is_dealt(room):
                    print(f"Playing {_opponent(room)}, in room {room.code}.")
                    yield room


async def _next_match(client: Client, may_accept: bool) -> tuple[Room | None, bool]:
    """First any that a killed run or a lost connection left unfinished. None if it is to be tried again.

    Also gives whether it is a challenge that has just been accepted.
    """
    async with _ignoring_transient_errors():
        for room in [each for each in client.rooms.values() if each.info.quick_match]:
            if room.info.status != "over" and not _is_alone(room):
                return room, False
            await room.leave()
        if may_accept and (accepted := await challenges.accept_any(client)):
            return accepted, True
        return await client.quick_match(), False
    return None, False


@asynccontextmanager
async def _ignoring_transient_errors() -> AsyncIterator[None]:
    """A reply that was lost, a rate that was passed, a seat that somebody took first, or a wait."""
    try:
        yield
    except ConnectionFailed as failure:
        if failure.cause != "lost":
            raise
    except Refused as refusal:
        if refusal.code == "must_wait":
            _tell_of_the_wait(refusal)
            await asyncio.sleep(_ASK_AGAIN_AFTER)
        elif refusal.code not in ("rate_limited", "room_full"):
            raise


def _tell_of_the_wait(refusal: Refused) -> None:
    print(f"No rated game yet: {refusal.message}. It will ask again.", file=sys.stderr)


def _is_alone(room: Room) -> bool:
    return len(room.info.seats) < 2


def _opponent(room: Room) -> str:
    other = next(seat for seat in room.info.seats if seat.seat != room.seat)
    return f"the {other.bot} house bot" if other.bot else other.name


async def _sit_or_queue(client: Client) -> Room:
    """Unasked, since whatever restarts a bot that the host has removed must not seat it again."""
    while True:
        try:
            return await client.join(queue=True, unasked=True)
        except Refused as refusal:
            if refusal.code != "in_progress":  # only an older server, which has no queue, says so
                raise
        print("A game is in progress; waiting for its end.")
        await _until_over(await client.watch())


async def _until_over(room: Room) -> None:
    await room.until(lambda: room.info.status != "playing")


@asynccontextmanager
async def _attending(client: Client, room: Room) -> AsyncIterator[Room]:
    """Leaves afterwards, and for good, so that nobody is kept waiting and no adventure is kept for ever."""
    try:
        await client.look([room.code])
        yield room
    finally:
        with suppress(FurtifError, TimeoutError):
            async with asyncio.timeout(_LEAVE_WITHIN):
                if not room.left:
                    await room.leave(delete=True)


async def _delete_abandoned_adventures(client: Client) -> None:
    """Those that a killed run played with no person. A seat that is online is another run's."""
    for room in client.rooms.values():
        mine = _my_seat(room)
        if mine and mine.on_leaving == "kept" and not mine.online and not _people(room):
            await room.leave(delete=True)


async def _ask_for_a_deal(room: Room, start: bool) -> None:
    try:
        await (room.start() if start else room.rematch())
        return
    except ConnectionFailed as failure:
        if failure.cause != "lost":
            raise
    except Refused as refusal:
        if refusal.code == "must_wait":
            _tell_of_the_wait(refusal)
            with suppress(TimeoutError):
                await asyncio.wait_for(room.until(lambda: _is_dealt(room)), _ASK_AGAIN_AFTER)
        elif refusal.code not in _STALE_REFUSALS:
            raise
    await room.sync()


def _is_dealt(room: Room) -> bool:
    state = room.state
    return not room.left and room.info.status == "playing" and state.view is not None and not state.result


def _has_begun(room: Room) -> bool:
    return _is_dealt(room) or room.info.status == "over"


def _people(room: Room) -> list[bool]:
    """Whether each of the others who are no house bots is connected."""
    return [seat.online for seat in room.info.seats if seat.seat != room.seat and not seat.bot]


def _my_seat(room: Room) -> Seat | None:
    return next((seat for seat in room.info.seats if seat.seat == room.seat), None)


def _must_agree(room: Room, seat: Seat) -> bool:
    """An older server asks for no agreement, and sends none."""
    return bool(room.info.options.get("rated")) and "agreed" in seat.model_fields_set and not seat.agreed


def _owes_rematch(room: Room) -> bool:
    """Or its agreement to a first rated game. Not with nobody there: it would play stand-ins for ever."""
    info, mine = room.info, _my_seat(room)
    if mine is None or not any(_people(room)):
        return False
    if info.status == "waiting":
        return _must_agree(room, mine)
    return info.status == "over" and len(info.seats) >= info.min_seats and not mine.ready
