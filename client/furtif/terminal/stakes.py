"""What a player holds in a room, and stands to lose by going."""

from furtif.client import Client, Room
from furtif.protocol.messages import Seat

RATED_STAKES = ("void", "forfeit")


def own_seat(room: Room) -> Seat | None:
    return next((seat for seat in room.info.seats if seat.seat == room.seat), None)


def place_in_queue(room: Room, player: str) -> int | None:
    queue = [each.player for each in room.info.watchers if each.queued]
    return queue.index(player) + 1 if player in queue else None


def stake(room: Room) -> str:
    """Your seat's `on_leaving`, or `watching` if you have no seat."""
    seat = own_seat(room)
    if seat is None:
        return "watching"
    if "on_leaving" not in seat.model_fields_set and room.info.status == "playing":  # an older server
        return "forfeit" if room.is_rated else "stand_in"
    return seat.on_leaving


def rooms_at_stake(client: Client) -> list[Room]:
    """Those whose rated game is lost or called off if you stay away."""
    return [room for room in client.rooms.values() if stake(room) in RATED_STAKES]
