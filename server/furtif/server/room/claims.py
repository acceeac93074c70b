"""A player whom the server no longer knows asks for their seat, and the host lets them in.

They get that seat, with its hand, and nothing else of whoever had it. So it is never done in a rated game,
the table is told, and the player who first sat there can take it back without asking.
"""

from collections.abc import Collection

from furtif.protocol import requests as q
from furtif.protocol.deals import hash_of
from furtif.protocol.errors import Refusal
from furtif.protocol.wire import Json
from furtif.server.room import commands
from furtif.server.room import records as r
from furtif.server.room.effects import Caller
from furtif.server.room.state import Occupant, RoomState

MOST_CLAIMS = 10


def is_claimable(state: RoomState, occupant: Occupant, connected: Collection[str]) -> bool:
    return occupant.id not in connected and _can_change_hands(state, occupant)


def offered_to(state: RoomState, caller: Caller, connected: Collection[str]) -> list[Json]:
    """The seats that a `claim` of theirs would not be refused."""
    if _has_a_seat(state, caller.player):
        return []
    return [
        {"seat": seat, "name": each.name, "yours": caller.is_operator or each.first_id == caller.player}
        for seat, each in sorted(state.seats.items())
        if not _knows_another_hand(state, caller.player, each)
        and (
            is_claimable(state, each, connected)
            or (each.first_id == caller.player and _can_change_hands(state, each))
        )
    ]


def waiting(state: RoomState, connected: Collection[str]) -> list[Json]:
    """The claims that the host can grant now. The others last, and come back with their player."""
    return [
        {"player": player, "name": state.watchers[player], "seat": seat, "number": _number(player)}
        for player, (claimed, _) in state.claims.items()
        for seat, occupant in state.seats.items()
        if occupant is claimed and player in connected and is_claimable(state, occupant, connected)
    ]


def claim(
    state: RoomState, caller: Caller, request: q.Claim, connected: Collection[str]
) -> r.Watched | r.HandedOver | None:
    commands.check_invitation(state, caller)
    if state.people().get(caller.player) == request.seat:
        return None
    offers = (each for each in offered_to(state, caller, connected) if each["seat"] == request.seat)
    if not (offer := next(offers, None)):
        raise Refusal("cannot_claim", "its player is connected, the game is rated, or you had another seat")
    if offer["yours"]:
        return r.HandedOver(request.seat, caller.player, caller.program)
    if (earlier := state.claims.get(caller.player)) and earlier.occupant is state.seats[request.seat]:
        return None
    if len(waiting(state, connected)) >= MOST_CLAIMS:
        raise Refusal("rate_limited", f"{MOST_CLAIMS} claims already wait for this room's host")
    name = state.watchers.get(caller.player) or commands.name_for(state, caller)
    return r.Watched(caller.player, name, caller.program, claims=request.seat)


def let_in(state: RoomState, request: q.LetIn, connected: Collection[str]) -> r.HandedOver | None:
    if state.people().get(request.player) == request.seat and state.seats[request.seat].first_id:
        return None  # a second tap, or the same answer from another tab
    seats = {each["player"]: each["seat"] for each in waiting(state, connected)}
    if seats.get(request.player) != request.seat:
        raise Refusal("no_claim", "they no longer ask for that seat, or its player is back")
    return r.HandedOver(request.seat, request.player, state.claims[request.player].is_program)


def _number(player: str) -> str:
    return f"{int(hash_of(player), 16) % 10_000:04}"


def _can_change_hands(state: RoomState, occupant: Occupant) -> bool:
    """An open deal waits for the entropy of those who pledged."""
    is_rated = state.awaits_rating or state.is_quick_match
    return not (occupant.bot or occupant.left or is_rated or state.open_deal)


def _has_a_seat(state: RoomState, player: str) -> bool:
    """Or has left one in this game, and so knows its hand."""
    return any(each.id == player for each in state.seats.values())


def _knows_another_hand(state: RoomState, player: str, wanted: Occupant) -> bool:
    return any(player in each.former_ids for each in state.seats.values() if each is not wanted)
