"""The ways into a room."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from furtif.client import Client, Refused, Room
from furtif.protocol.games import DEFAULT_GAME
from furtif.protocol.wire import Level
from furtif.terminal import stakes


class Entry(NamedTuple):
    """A room that the player has entered, and how."""

    room: Room
    wants_seat: bool = False
    """Watching only until a seat is free."""
    was_seated: bool = False


async def by_code(client: Client, code: str | None, watch: bool = False, unasked: bool = False) -> Entry:
    """A latecomer watches the game in progress from the queue, and is seated after it."""
    if watch:
        return Entry(await client.watch(code, unasked=unasked))
    seated = {code for code, room in client.rooms.items() if room.seat is not None}
    try:
        room = await client.join(code, queue=True, unasked=unasked)
    except Refused as refusal:
        if refusal.code not in ("room_full", "in_progress"):  # which only a server with no queue answers
            raise
        return Entry(await client.watch(code), wants_seat=True)
    return Entry(room, wants_seat=room.seat is None, was_seated=room.code in seated)


async def quick_match(client: Client, game: str = DEFAULT_GAME) -> Entry:
    return Entry(await client.quick_match(game))


def has_company(room: Room) -> bool:
    """Whether you sit there, and another person is connected who may be waiting for you."""
    others = (seat for seat in room.info.seats if seat.seat != room.seat)
    return room.seat is not None and any(seat.online and not seat.bot for seat in others)


def awaited(client: Client) -> Entry | None:
    """The room to open at start-up: one where people wait, or a clock runs. The lobby lists the others."""
    for room in [*stakes.rooms_at_stake(client), *client.rooms.values()]:
        ticking = room.seat is not None and room.info.status == "playing" and room.info.options["timer"]
        if has_company(room) or ticking or stakes.place_in_queue(room, client.player):
            return Entry(room)
    return None


async def leave_the_others(client: Client, entry: Entry) -> list[str]:
    """A terminal shows one room, so it must not hold a seat in another that could be dealt in.

    Returns the codes of the rooms where that freed a seat or a place in the queue.
    """
    freed = []
    for code, room in client.rooms.items():
        if room is not entry.room and (room.seat is None or room.info.status != "playing"):
            if room.seat is not None or stakes.place_in_queue(room, client.player):
                freed.append(code)
            await room.leave()
    return freed


@dataclass(frozen=True)
class Practice:
    """The game that a player asks to play alone."""

    game: str = DEFAULT_GAME
    options: Mapping[str, object] = field(default_factory=dict)
    bot: bool | None = None
    """Whether a house bot plays too; None for only if the game needs one."""
    afresh: bool = False
    level: Level = "normal"
    opponents: int = 1
    """How many bots, when any play."""

    def is_played_in(self, room: Room) -> bool:
        info = room.info
        bots = [seat.bot for seat in info.seats if seat.bot]
        seated = bots == [self.level] * self.opponents and self.bot is not False if bots else not self.bot
        alike = self.options.items() <= info.options.items() and is_lesson(room) == ("lesson" in self.options)
        return info.game == self.game and seated and alike


LESSON = Practice("rest", {"lesson": True})


def is_lesson(room: Room) -> bool:
    return bool(room.info.options.get("lesson"))


async def practise(client: Client, practice: Practice) -> Entry:
    """Go on with the last such game, or deal another at the same table."""
    room = next(filter(practice.is_played_in, client.rooms.values()), None)
    if room and practice.afresh:
        await room.leave(delete=True)
    return await deal(client, practice, None if practice.afresh else room)


async def deal(client: Client, practice: Practice, room: Room | None = None) -> Entry:
    """With no clock, so that a newcomer can read the rules."""
    room = room or await client.create(practice.game, timer=0, **practice.options)
    while len(room.info.seats) < max(room.info.min_seats, 1 + practice.opponents if practice.bot else 1):
        await room.add_bot(practice.level)
    if room.info.status != "playing":
        await room.start()
    return Entry(room)
