"""What requests change in a room. Each function returns the record to add, or None, or raises `Refusal`."""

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
from furtif.server.room.names import looks_taken, told_apart
from furtif.server.room.state import Occupant, RoomState
from furtif.server.room.take_backs import MOST_TAKE_BACKS


def bot_name(number: int) -> str:
    lap, index = divmod(number, 5)
    return ("Lynx", "Cobra", "Gecko", "Puma", "Ibis")[index] + (f" {lap + 1}" if lap else "")


def check_sender(state: RoomState, caller: Caller, sender: q.Sender) -> None:
    if sender == "member" and not state.is_member(caller.player):
        raise Refusal("not_in_room", "join or watch the room first")
    if sender == "seated" and caller.player not in state.people():
        raise Refusal("not_seated", "only a seated player can do that")
    is_operator = caller.is_operator and state.is_member(caller.player)
    if sender == "host" and not (is_operator or (state.host and state.host.id == caller.player)):
        raise Refusal("not_host", "only the host can do that")


def configuration(
    games: Mapping[str, Game], name: str, options: Json, brought: r.Brought | None = None
) -> r.Configured:
    if name not in games:
        raise Refusal("unknown_game", f"this server hosts: {', '.join(games)}")
    try:
        checked = games[name].options.model_validate(options)
    except ValidationError as error:
        raise Refusal("bad_options", first_problem(error)) from None
    if brought and checked.public:
        raise Refusal("bad_options", "'public': a room with a brought pack is private")
    if not (brought and brought.is_chosen_by(name, checked.model_dump())):
        games[name].material(checked)
    return r.Configured(name, checked.model_dump())


def configure(state: RoomState, request: q.Configure) -> r.Configured:
    _need_no_game(state)
    if state.is_quick_match:
        raise Refusal("rated", "a quick match has its own options")
    name = request.game or state.game.name
    if name == state.game.name:
        kept = state.options.model_dump()
    else:
        kept = state.options.model_dump(include=set(RoomOptions.model_fields) - {"timer"})
    record = configuration(state.games, name, kept | (request.options or {}), state.brought)
    if len(state.seats) > (most := state.games[name].seats[-1]):
        raise Refusal("too_many_players", f"{name} seats at most {most}")
    return record


def check_invitation(state: RoomState, caller: Caller) -> None:
    _need_welcome(state, caller, unasked=False)


def join(state: RoomState, caller: Caller, request: q.Join) -> r.Sat | r.Watched | None:
    _need_welcome(state, caller, request.unasked)
    for seat, occupant in state.seats.items():
        if occupant.id == caller.player:
            return r.Sat(seat, occupant.id, occupant.name) if occupant.left else None
    if state.challenger and not state.seats:
        raise Refusal("no_challenge", "the player who accepted that challenge has left")
    if request.queue and (state.is_busy or len(state.seats) >= state.max_seats):
        name = state.watchers.get(caller.player) or name_for(state, caller)
        return None if caller.player in state.queue else r.Watched(caller.player, name, caller.program, True)
    return r.Sat(free_seat(state), caller.player, name_for(state, caller), caller.program)


def watch(state: RoomState, caller: Caller, request: q.Watch) -> r.Watched | None:
    _need_welcome(state, caller, request.unasked)
    return None if state.is_member(caller.player) else r.Watched(caller.player, name_for(state, caller))


def leave(state: RoomState, caller: Caller) -> r.Vacated | r.Unwatched | None:
    if (seat := state.people().get(caller.player)) is not None:
        return r.Vacated(seat, "left")
    return r.Unwatched(caller.player) if caller.player in state.watchers else None


def add_bot(state: RoomState, request: q.AddBot) -> r.BotAdded:
    seat = free_seat(state)
    taken = [*(occupant.name for occupant in state.seats.values()), *state.watchers.values()]
    name = next(name for name in map(bot_name, count()) if not looks_taken(name, taken))
    return r.BotAdded(seat, name, request.level)


def remove(state: RoomState, request: q.Remove) -> r.Vacated | r.Unwatched:
    why: r.Departure = "banned" if request.ban else "removed"
    if (request.seat is None) == (request.player is None):
        raise Refusal("bad_message", "give either 'seat' or 'player'")
    if request.player in state.watchers:
        return r.Unwatched(request.player, why)
    _need_no_rating(state)
    seat = state.people().get(request.player or "", -1) if request.seat is None else request.seat
    if _somebody_else(state, seat).bot:
        _need_no_game(state)
    return r.Vacated(seat, why)


def stand_in(state: RoomState, request: q.StandIn, attending: Collection[str]) -> r.StoodIn | None:
    _need_game(state)
    _need_no_rating(state)
    occupant = _somebody_else(state, request.seat)
    awaited = occupant.left or occupant.id not in attending or request.seat in state.prompts.open
    if occupant.bot or not awaited:
        raise Refusal("bad_seat", "a bot stands in only for a player who is away, or is being waited for")
    return None if occupant.stand_in else r.StoodIn(request.seat)


def check_start(state: RoomState, caller: Caller, attending: Collection[str]) -> None:
    _need_no_game(state)
    _need_enough_players(state)
    asks_now = caller.player if caller.player in attending else None
    if missing := [each.name for each in not_agreed(state, attending) if each.id != asks_now]:
        raise Refusal("not_agreed", f"a rated game needs the presence and the word of: {', '.join(missing)}")


def not_agreed(state: RoomState, attending: Collection[str]) -> list[Occupant]:
    """The players who keep a rated game from starting."""
    people = [state.seats[seat] for seat in state.people().values()] if state.options.is_rated else []
    return [each for each in people if not (each.agreed and each.id in attending)]


def rematch(state: RoomState, caller: Caller) -> r.Readied | None:
    seat = state.people()[caller.player]
    _need_no_game(state)
    if state.status == "waiting" and state.options.is_rated:
        return None if state.seats[seat].agreed else r.Readied(seat)
    if state.status == "waiting":
        raise Refusal("not_playing", "no game has been played yet: the host starts the first")
    _need_enough_players(state)
    state.next_material()
    return None if state.seats[seat].ready else r.Readied(seat)


def pause(state: RoomState, caller: Caller, paused: bool) -> r.Paused | None:
    seat = state.people()[caller.player]
    _need_game(state)
    _need_no_rating(state)
    return None if state.paused == paused else r.Paused(seat, paused)


def give_up(state: RoomState, caller: Caller, request: q.GiveUp) -> r.Offered | None:
    seat = state.people()[caller.player]
    _need_game(state)
    if not state.game.can_give_up:
        raise Refusal("cannot_give_up", f"{state.game.name} is not given up; leave instead")
    return None if state.seats[seat].gives_up == request.agree else r.Offered(seat, request.agree)


def take_back(state: RoomState, caller: Caller) -> r.TakenBack:
    seat = state.people()[caller.player]
    _need_game(state)
    if state.seats[seat].forfeited:
        raise Refusal("not_seated", "you have forfeited this game")
    if not state.can_take_back(seat):
        raise Refusal("cannot_take_back", "you have no hidden move of your own that waits for the reveal")
    if state.take_backs.is_spent(seat):
        raise Refusal("cannot_take_back", f"a move is taken back {MOST_TAKE_BACKS} times a turn at most")
    if state.paused:
        raise Refusal("paused", "the game is paused")
    return r.TakenBack(seat)


def chat(state: RoomState, caller: Caller, request: q.Chat) -> r.Said:
    seat = state.people().get(caller.player)
    name = state.watchers[caller.player] if seat is None else state.seats[seat].name
    return r.Said(caller.player, name, seat, checked_chat(request.text))


def name_for(state: RoomState, caller: Caller) -> str:
    """Unlike any other that the room shows: in a seat, among spectators, in the last game or in the chat."""
    shown = [(each.id, each.name) for each in (*state.seats.values(), *state.lineup)]
    shown += [*state.watchers.items(), *((said.player, said.name) for _, said in state.chat)]
    return told_apart(caller.name, caller.player, (name for player, name in shown if player != caller.player))


def _somebody_else(state: RoomState, seat: int) -> Occupant:
    occupant = state.seats.get(seat)
    if occupant is None or occupant is state.host:
        raise Refusal("bad_seat", "that seat is empty, or your own")
    return occupant


def free_seat(state: RoomState) -> int:
    if len(state.seats) >= state.max_seats:
        raise Refusal("room_full", "every seat is taken; you can watch")
    _need_no_game(state)
    return next(seat for seat in count() if seat not in state.seats)


def _need_welcome(state: RoomState, caller: Caller, unasked: bool) -> None:
    if caller.player in state.banned:
        raise Refusal("banned", "the host has barred you from this room")
    if unasked and caller.player in state.removed:
        raise Refusal("removed", "the host has removed you from this room")


def _need_no_rating(state: RoomState) -> None:
    if state.awaits_rating:
        raise Refusal("rated", "a rated game cannot be paused, and its players cannot be replaced")


def _need_game(state: RoomState) -> None:
    if state.status != "playing":
        raise Refusal("not_playing", "no game is in progress")


def _need_no_game(state: RoomState) -> None:
    if state.is_busy:
        raise Refusal("in_progress", "a game is in progress; wait for its end")


def _need_enough_players(state: RoomState) -> None:
    if len(state.seats) < state.game.seats[0]:
        raise Refusal("too_few_players", f"{state.game.name} needs {state.game.seats[0]} players")
