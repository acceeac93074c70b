"""The messages that describe a room, built field by field from what their reader may know."""

import math
from collections.abc import Collection, Sequence
from itertools import chain, islice
from operator import attrgetter

from furtif.games.interface import Event, prompt_of
from furtif.protocol.messages import OnLeaving
from furtif.protocol.wire import Json
from furtif.server.room import claims
from furtif.server.room import records as r
from furtif.server.room.match_log import Deal
from furtif.server.room.presence import Presence
from furtif.server.room.state import RoomState
from furtif.server.room.timing import Timing

WATCHERS_LISTED = 30
_SECRET = attrgetter("secret")


class States:
    """One moment's `state` for any seat. The public part is built once."""

    def __init__(
        self,
        code: str,
        state: RoomState,
        timings: dict[int, Timing],
        now: float,
        events: Sequence[Event] = (),
        is_journal_full: bool = False,
        intent: Json | None = None,
    ) -> None:
        self._allows_take_backs = not (state.paused or is_journal_full)
        self._state, self._timings, self._now, self._events = state, timings, now, events
        match = state.match
        self._view = match.public_view() if match else {}
        self._has_secrets = any(map(_SECRET, events))
        self._message: Json = {
            "type": "state",
            "room": code,
            "seq": state.seq,
            "seat": None,
            "view": None,
            "events": [event.public for event in events],
            "prompt": None,
            "waiting": list(state.prompts.open),
            "paused": state.paused,
            "result": None,
        }
        if intent and match:
            self._message["intent"] = intent

    def of(self, seat: int | None) -> Json:
        state, message = self._state, self._message.copy()
        message["seat"] = seat
        if self._has_secrets:
            message["events"] = [event.seen_by(seat) for event in self._events]
        # Whoever sits down after a game must not be shown the hand that was played from that seat.
        if (match := state.match) and (seat is None or state.seats[seat] in state.lineup):
            message["view"] = self._view | match.private_view(seat)
            if seat in state.prompts.open and not state.seats[seat].forfeited:
                prompt = state.prompts.open[seat].id
                message["prompt"] = {
                    "id": prompt,
                    **prompt_of(match, seat),
                    **self._timings[prompt].shown(self._now),
                }
            elif not state.prompts.open and (winners := match.winners) is not None:
                message |= {
                    "result": state.match_log.result(winners),
                    "proof": state.match_log.proof(winners),
                }
            elif seat is not None and self._allows_take_backs and _has_a_take_back(state, seat):
                message["can_take_back"] = True
        return message


def _has_a_take_back(state: RoomState, seat: int) -> bool:
    return state.can_take_back(seat) and not state.take_backs.is_spent(seat)


def deal(code: str, deal: Deal) -> Json:
    return {
        "type": "deal",
        "room": code,
        "open": deal.open,
        "commitment": deal.commitment,
        "pledges": deal.announced.pledges,
        "lineup": deal.names,
        "game": deal.game,
        "options": deal.options,
        "material": deal.announced.material,
    }


def room_info(
    code: str,
    state: RoomState,
    presence: Presence,
    pledged: Collection[str],
    now: float,
    notices: Sequence[Json],
) -> Json:
    seats, at_stake = sorted(state.seats.items()), state.at_stake()
    deadlines = {seat: presence.forfeits_at(state.seats[seat].id) for seat in at_stake}
    others = (each for each in state.watchers if each in presence.connected and each not in state.queue)
    return {
        "type": "room",
        "room": code,
        "game": state.game.name,
        "options": state.options.model_dump(),
        "status": state.status,
        "paused": state.paused,
        "quick_match": state.is_quick_match,
        "host": next((seat for seat, occupant in seats if occupant is state.host), None),
        "seats": [
            {
                "seat": seat,
                "name": occupant.name,
                "player": None if occupant.bot else occupant.id,
                "bot": occupant.bot,
                "program": occupant.program,
                "online": bool(occupant.bot) or (occupant.id in presence.attending and not occupant.left),
                "stand_in": occupant.stand_in,
                "ready": occupant.ready,
                "gives_up": occupant.gives_up,
                "pledged": occupant.id in pledged,
                "wins": state.wins[state.game.name, occupant.id],
                "agreed": state.options.is_rated and (occupant.agreed or bool(occupant.bot)),
                "forfeited": occupant.forfeited,
                "forfeits_in": _milliseconds(deadlines.get(seat, math.inf) - now),
                "timeouts": occupant.timeouts if seat in at_stake else 0,
                "on_leaving": _on_leaving(state, seat in at_stake),
                "claimable": claims.is_claimable(state, occupant, presence.connected),
            }
            for seat, occupant in seats
        ],
        "min_seats": state.game.seats[0],
        "max_seats": state.max_seats,
        "lineup": [occupant.name for occupant in state.lineup],
        "spectators": len(state.watchers.keys() & presence.connected),
        "games": state.finished[state.game.name],
        "notices": list(notices),
        "rated": state.is_rated,
        "winners": [each.name for each in state.winners()],
        "watchers": [
            {"player": each, "name": state.watchers[each], "queued": each in state.queue}
            for each in islice(chain(state.queue, others), WATCHERS_LISTED)
        ],
        **({"pack": state.brought.offer} if state.brought else {}),
        **({"claims": claims.waiting(state, presence.connected)} if state.claims else {}),
        **({"awaited": _awaited(state, presence)} if state.challenger and not state.deal else {}),
    }


def _awaited(state: RoomState, presence: Presence) -> str | None:
    """In a challenge's room: the challenger until they sit down, and then whoever is away."""
    if len(state.seats) < 2:
        return state.challenger
    return next(
        (each.name for each in state.in_order() if each.id not in presence.attending), state.challenger
    )


def _milliseconds(seconds: float) -> int | None:
    return round(1000 * max(0, seconds)) if seconds < math.inf else None


def _on_leaving(state: RoomState, is_at_stake: bool) -> OnLeaving:
    if is_at_stake:
        return "forfeit" if state.has_everybody_moved() else "void"
    if state.status != "playing" or state.awaits_rating:
        return "free"
    if state.game.is_kept:
        return "kept"
    return "stand_in" if len(state.people()) > 1 else "ends"


def listing(code: str, state: RoomState, present: Collection[str]) -> Json | None:
    """The lobby's entry. A room with no player connected is not worth showing."""
    if not (state.options.public and state.host and any(player in present for player in state.people())):
        return None
    return summary(code, state)


def summary(code: str, state: RoomState) -> Json:
    """What the lobby, or an invitation, says of a room. One that everybody has left has no host to name."""
    return {
        "room": code,
        "game": state.game.name,
        "status": state.status,
        "host": state.host.name if state.host else "",
        "players": len(state.seats),
        "bots": sum(bool(each.bot) or each.program for each in state.seats.values()),
        "max_seats": state.max_seats,
        **({"pack": state.brought.offer} if state.brought and state.plays_brought else {}),
    }


def scene(code: str, state: RoomState, events: Sequence[Event]) -> Json:
    """A spectator's state, for those outside the server. It has no `proof`, whose seed opens every hand."""
    message = States(code, state, {}, 0, events).of(None)
    seats = [
        {
            "seat": seat,
            "name": each.name,
            "bot": bool(each.bot) or each.program,
            "wins": state.wins[state.game.name, each.id],
        }
        for seat, each in sorted(state.seats.items())
    ]
    return {
        "game": state.game.name,
        "status": state.status,
        "seats": seats,
        "lineup": [each.name for each in state.lineup],
        **{key: message[key] for key in ("room", "seq", "view", "events", "waiting", "paused", "result")},
    }


def chat_line(code: str, line: int, said: r.Said) -> Json:
    return {
        "type": "chat",
        "room": code,
        "line": line,
        "player": said.player,
        "name": said.name,
        "seat": said.seat,
        "text": said.text,
    }


_SEAT_NOTICES = {r.StoodIn: "stand_in", r.Returned: "back", r.HostPassed: "host", r.Readied: "ready"}


def notices(state: RoomState, record: r.Record) -> list[Json]:
    """What to announce of a record that is about to be applied."""
    match record:
        case r.Sat() | r.BotAdded():
            what, name = "joined", record.name
        case r.Watched(claims=int(seat)):
            what, name = "claims", state.seats[seat].name
        case r.HandedOver():
            what, name = "handed_over", state.seats[record.seat].name
        case r.Watched():
            what, name = "queued" if record.queued else "watching", record.name
        case r.Vacated():
            what, name = "left" if record.why == "left" else "removed", state.seats[record.seat].name
        case r.Unwatched(why="removed") if claim := state.claims.get(record.player):
            what, name = "refused", claim.occupant.name
        case r.Unwatched() if record.why != "left":
            what, name = "removed", state.watchers.get(record.player, "")
        case r.Forfeited():
            what, name = "forfeited", state.seats[record.seat].name
        case r.FellBack():
            what, name = "fell_back", state.seats[record.seat].name
        case r.Paused():
            what, name = "paused" if record.paused else "resumed", state.seats[record.seat].name
        case r.Offered():
            what, name = "gives_up" if record.gives_up else "goes_on", state.seats[record.seat].name
        case r.StoodIn() | r.Returned() | r.HostPassed() | r.Readied():
            what, name = _SEAT_NOTICES[type(record)], state.seats[record.seat].name
        case r.Configured() if state.host:
            what, name = "configured", state.host.name
        case r.Started() if state.deal and state.deal.open:
            return [
                {"what": "left_out", "name": state.deal.names[place]} for place in state.deal.unrevealed()
            ]
        case _:
            return []
    return [{"what": what, "name": name}]
