"""Who may ask for what. Each function gives the record that a request calls for, or refuses."""

from collections.abc import Collection, Mapping
from itertools import count

from pydantic import ValidationError

from furtif.games.interface import Game
from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal, first_problem
from furtif.protocol.options import RoomOptions
from furtif.protocol.text import checked_chat
from furtif.protocol.wire import Json
from furtif.server.room import records as r
from furtif.server.room.effects import Caller
from furtif.server.room.state import Occupant, Table

BOT_NAMES = ("Lynx", "Cobra", "Gecko", "Puma", "Ibis")


def configuration(games: Mapping[str, Game], name: str, options: Json) -> r.Configured:
    if name not in games:
        raise Refusal("unknown_game", f"this server hosts: {', '.join(games)}")
    try:
        checked = games[name].options.model_validate(options)
    except ValidationError as error:
        raise Refusal("bad_options", first_problem(error)) from None
    games[name].material(checked)
    return r.Configured(name, checked.model_dump())


def configure(table: Table, caller: Caller, request: q.Configure) -> r.Configured:
    _need_host(table, caller)
    _need_no_game(table)
    if table.is_quick_match:
        raise Refusal("rated", "a quick match has its own options")
    name = request.game or table.game.name
    if name == table.game.name:
        kept = table.options.model_dump()
    else:
        kept = table.options.model_dump(include=set(RoomOptions.model_fields) - {"timer"})
    record = configuration(table.games, name, kept | (request.options or {}))
    if len(table.seats) > (most := table.games[name].seats[-1]):
        raise Refusal("too_many_players", f"{name} seats at most {most}")
    return record


def join(table: Table, caller: Caller) -> r.Sat | None:
    _need_welcome(table, caller)
    for seat, occupant in table.seats.items():
        if occupant.id == caller.player:
            return r.Sat(seat, occupant.id, occupant.name) if occupant.left else None
    return r.Sat(_free_seat(table), caller.player, caller.name, caller.program)


def watch(table: Table, caller: Caller) -> r.Watched | None:
    _need_welcome(table, caller)
    return None if table.is_member(caller.player) else r.Watched(caller.player, caller.name)


def leave(table: Table, caller: Caller) -> r.Vacated | r.Unwatched | None:
    if (seat := table.people().get(caller.player)) is not None:
        return r.Vacated(seat, "left")
    return r.Unwatched(caller.player) if caller.player in table.watchers else None


def add_bot(table: Table, caller: Caller, request: q.AddBot) -> r.BotAdded:
    _need_host(table, caller)
    seat = _free_seat(table)
    taken = {occupant.name for occupant in table.seats.values()}
    return r.BotAdded(seat, next(name for name in BOT_NAMES if name not in taken), request.level)


def remove(table: Table, caller: Caller, request: q.Remove) -> r.Vacated:
    _need_host(table, caller)
    _need_no_rating(table)
    if _somebody_else(table, request.seat).bot:
        _need_no_game(table)
    return r.Vacated(request.seat, "banned" if request.ban else "removed")


def stand_in(table: Table, caller: Caller, request: q.StandIn, present: Collection[str]) -> r.StoodIn | None:
    _need_host(table, caller)
    _need_game(table)
    _need_no_rating(table)
    occupant = _somebody_else(table, request.seat)
    awaited = occupant.left or occupant.id not in present or request.seat in table.prompts.open
    if occupant.bot or not awaited:
        raise Refusal("bad_seat", "a bot stands in only for a player who is away, or is being waited for")
    return None if occupant.stand_in else r.StoodIn(request.seat)


def may_start(table: Table, caller: Caller) -> None:
    _need_host(table, caller)
    _need_no_game(table)
    _need_enough_players(table)


def rematch(table: Table, caller: Caller) -> r.Readied | None:
    seat = own_seat(table, caller)
    _need_no_game(table)
    if table.status == "waiting":
        raise Refusal("not_playing", "no game has been played yet: the host starts the first")
    _need_enough_players(table)
    table.game.material(table.options)
    return None if table.seats[seat].ready else r.Readied(seat)


def pause(table: Table, caller: Caller, paused: bool) -> r.Paused | None:
    seat = own_seat(table, caller)
    _need_game(table)
    _need_no_rating(table)
    return None if table.paused == paused else r.Paused(seat, paused)


def give_up(table: Table, caller: Caller, request: q.GiveUp) -> r.Offered | None:
    seat = own_seat(table, caller)
    _need_game(table)
    if not table.game.can_give_up:
        raise Refusal("cannot_give_up", f"{table.game.name} is not given up; leave instead")
    return None if table.seats[seat].gives_up == request.agree else r.Offered(seat, request.agree)


def chat(table: Table, caller: Caller, request: q.Chat) -> r.Said:
    need_member(table, caller)
    seat = table.people().get(caller.player)
    name = table.watchers[caller.player] if seat is None else table.seats[seat].name
    return r.Said(caller.player, name, seat, checked_chat(request.text))


def need_member(table: Table, caller: Caller) -> None:
    if not table.is_member(caller.player):
        raise Refusal("not_in_room", "join or watch the room first")


def own_seat(table: Table, caller: Caller) -> int:
    seat = table.people().get(caller.player)
    if seat is None:
        raise Refusal("not_seated", "only a seated player can do that")
    return seat


def _somebody_else(table: Table, seat: int) -> Occupant:
    occupant = table.seats.get(seat)
    if occupant is None or occupant is table.host:
        raise Refusal("bad_seat", "that seat is empty, or your own")
    return occupant


def _free_seat(table: Table) -> int:
    if len(table.seats) >= table.max_seats:
        raise Refusal("room_full", "every seat is taken; you can watch")
    _need_no_game(table)
    return next(seat for seat in count() if seat not in table.seats)


def _need_welcome(table: Table, caller: Caller) -> None:
    if caller.player in table.banned:
        raise Refusal("banned", "the host has barred you from this room")


def _need_host(table: Table, caller: Caller) -> None:
    if table.host is None or table.host.id != caller.player:
        raise Refusal("not_host", "only the host can do that")


def _need_no_rating(table: Table) -> None:
    if table.awaits_rating:
        raise Refusal("rated", "a rated game cannot be paused, and its players cannot be replaced")


def _need_game(table: Table) -> None:
    if table.status != "playing":
        raise Refusal("not_playing", "no game is in progress")


def _need_no_game(table: Table) -> None:
    if table.is_busy:
        raise Refusal("in_progress", "a game is in progress; wait for its end")


def _need_enough_players(table: Table) -> None:
    if len(table.seats) < table.game.seats[0]:
        raise Refusal("too_few_players", f"{table.game.name} needs {table.game.seats[0]} players")
