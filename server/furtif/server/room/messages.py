"""The messages that describe a room, built field by field from what their reader may know."""

from collections.abc import Collection, Sequence
from operator import attrgetter

from furtif.games.interface import Event, prompt_of
from furtif.protocol.wire import Json
from furtif.server.room import records as r
from furtif.server.room.match_log import Deal
from furtif.server.room.state import Table
from furtif.server.room.timing import Timing

_SECRET = attrgetter("secret")


class States:
    """One moment's `state` for any seat. The public part is built once."""

    def __init__(
        self, code: str, table: Table, timings: dict[int, Timing], now: float, events: Sequence[Event] = ()
    ) -> None:
        self._table, self._timings, self._now, self._events = table, timings, now, events
        match = table.match
        self._view = match.public_view() if match else {}
        self._has_secrets = any(map(_SECRET, events))
        self._state: Json = {
            "type": "state",
            "room": code,
            "seq": table.seq,
            "seat": None,
            "view": None,
            "events": [event.public for event in events],
            "prompt": None,
            "waiting": list(table.prompts.open),
            "paused": table.paused,
            "result": None,
        }

    def of(self, seat: int | None) -> Json:
        table, state = self._table, self._state.copy()
        state["seat"] = seat
        if self._has_secrets:
            state["events"] = [event.seen_by(seat) for event in self._events]
        # Whoever sits down after a game must not be shown the hand that was played from that seat.
        if (match := table.match) and (seat is None or table.seats[seat] in table.lineup):
            state["view"] = self._view | match.private_view(seat)
            if seat in table.prompts.open:
                prompt = table.prompts.open[seat].id
                state["prompt"] = {
                    "id": prompt,
                    **prompt_of(match, seat),
                    **self._timings[prompt].shown(self._now),
                }
            elif not table.prompts.open and (winners := match.winners) is not None:
                state |= {"result": {"winners": winners}, "proof": table.chronicle.proof(winners)}
        return state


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
    code: str, table: Table, present: Collection[str], pledged: Collection[str], notices: Sequence[Json] = ()
) -> Json:
    seats = sorted(table.seats.items())
    return {
        "type": "room",
        "room": code,
        "game": table.game.name,
        "options": table.options.model_dump(),
        "status": table.status,
        "paused": table.paused,
        "quick_match": table.is_quick_match,
        "host": next((seat for seat, occupant in seats if occupant is table.host), None),
        "seats": [
            {
                "seat": seat,
                "name": occupant.name,
                "player": None if occupant.bot else occupant.id,
                "bot": occupant.bot,
                "program": occupant.program,
                "online": bool(occupant.bot) or (occupant.id in present and not occupant.left),
                "stand_in": occupant.stand_in,
                "ready": occupant.ready,
                "gives_up": occupant.gives_up,
                "pledged": occupant.id in pledged,
                "wins": table.wins[table.game.name, occupant.id],
            }
            for seat, occupant in seats
        ],
        "min_seats": table.game.seats[0],
        "max_seats": table.max_seats,
        "lineup": [occupant.name for occupant in table.lineup],
        "spectators": len(table.watchers.keys() & present),
        "games": table.finished[table.game.name],
        "notices": list(notices),
    }


def listing(code: str, table: Table, present: Collection[str]) -> Json | None:
    """The lobby's entry. A room with no player connected is not worth showing."""
    if not (table.options.public and table.host and any(player in present for player in table.people())):
        return None
    return {
        "room": code,
        "game": table.game.name,
        "status": table.status,
        "host": table.host.name,
        "players": len(table.seats),
        "bots": sum(bool(each.bot) or each.program for each in table.seats.values()),
        "max_seats": table.max_seats,
    }


def scene(code: str, table: Table, events: Sequence[Event]) -> Json:
    """A spectator's state, for those outside the server. It has no `proof`, whose seed opens every hand."""
    state = States(code, table, {}, 0, events).of(None)
    seats = [
        {
            "seat": seat,
            "name": each.name,
            "bot": bool(each.bot) or each.program,
            "wins": table.wins[table.game.name, each.id],
        }
        for seat, each in sorted(table.seats.items())
    ]
    return {
        "game": table.game.name,
        "status": table.status,
        "seats": seats,
        "lineup": [each.name for each in table.lineup],
        **{key: state[key] for key in ("room", "seq", "view", "events", "waiting", "paused", "result")},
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


def notices(table: Table, record: r.Record) -> list[Json]:
    """What to announce of a record that is about to be applied."""
    match record:
        case r.Sat() | r.BotAdded():
            what, name = "joined", record.name
        case r.Watched():
            what, name = "watching", record.name
        case r.Vacated():
            what, name = "left" if record.why == "left" else "removed", table.seats[record.seat].name
        case r.Paused():
            what, name = "paused" if record.paused else "resumed", table.seats[record.seat].name
        case r.Offered():
            what, name = "gives_up" if record.gives_up else "goes_on", table.seats[record.seat].name
        case r.StoodIn() | r.Returned() | r.HostPassed() | r.Readied():
            what, name = _SEAT_NOTICES[type(record)], table.seats[record.seat].name
        case r.Configured() if table.host:
            what, name = "configured", table.host.name
        case r.Started() if table.deal and table.deal.open:
            return [
                {"what": "left_out", "name": table.deal.names[place]} for place in table.deal.unrevealed()
            ]
        case _:
            return []
    return [{"what": what, "name": name}]
