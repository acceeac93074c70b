"""The ways into a room."""

from typing import NamedTuple

from furtif.client import Client, Refused, Room


class Entry(NamedTuple):
    room: Room
    wants_seat: bool = False
    """Watching only until a seat is free."""
    was_seated: bool = False


async def by_code(client: Client, code: str | None, watch: bool = False) -> Entry:
    """A latecomer watches the game in progress, and sits down after it."""
    if watch:
        return Entry(await client.watch(code))
    seated = {code for code, room in client.rooms.items() if room.seat is not None}
    try:
        room = await client.join(code)
    except Refused as refusal:
        if refusal.code not in ("room_full", "in_progress"):
            raise
        return Entry(await client.watch(code), wants_seat=True)
    return Entry(room, was_seated=room.code in seated)


def unfinished(client: Client) -> Entry | None:
    rooms = (room for room in client.rooms.values() if room.seat is not None)
    return next((Entry(room) for room in rooms if room.info.status == "playing"), None)


async def against_a_bot(client: Client, room: Room | None = None) -> Entry:
    """No clock, so that a newcomer can read the rules."""
    room = room or await client.create("rest", timer=0)
    while len(room.info.seats) < room.info.min_seats:
        await room.add_bot("normal")
    await room.start()
    return Entry(room)


async def practice(client: Client) -> Entry:
    """Go on with the last practice game, or deal another at the same table."""
    return unfinished(client) or await against_a_bot(client, next(iter(client.rooms.values()), None))
