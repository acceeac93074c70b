"""The line that says what the room is waiting for, its clock, and the warning above it."""

import math

from rich.text import Text

from furtif.client import Room
from furtif.terminal import stakes
from furtif.terminal.games.interface import Board
from furtif.terminal.widgets import seats
from furtif.terminal.words import FAINT, GOLD, GREEN, MUTED, RED, SeatNames, Words, fit_name

_GAUGE = 6
_HURRY = 5
_TIMEOUTS_TO_FORFEIT = 3
_NAME = 24


def situation(words: Words, room: Room, board: Board | None) -> Text:
    """`board` is None while the seats are shown instead of the game."""
    state, info = room.state, room.info
    if state.paused:
        return words.say("room.paused", style=f"bold {GOLD}")
    if info.status == "over" and any(seat.ready and seat.seat == room.seat for seat in info.seats):
        if holding_up := seats.holding_up(room):
            return seats.waiting_for(words, info, holding_up)
        if len(info.seats) < info.min_seats:
            return words.say("room.alone")
        late = (seat for seat in info.seats if not (seat.ready or seat.bot or seat.stand_in))
        names = words.listed([seats.name_of(seat, info) for seat in late])
        return words.say("room.asked_rematch", names=names)
    if board is None:
        return seats.what_next(words, room)
    if room.prompt:
        return Text.assemble(board.question(room.prompt), style="bold")
    if state.result:
        return board.verdict(state.result)
    cast, others = (
        SeatNames(words, info.lineup, room.seat),
        [seat for seat in state.waiting if seat != room.seat],
    )
    away = all(not seat.online and not seat.stand_in for seat in info.seats if seat.seat in others)
    waiting = words.say("room.waiting_for", "away" if away else None, MUTED, names=cast.all_of(others))
    return waiting if others else Text()


def alert(words: Words, room: Room, player: str, wants_seat: bool) -> Text:
    """What must be seen even while a question is asked. It is usually empty."""
    info, mine = room.info, stakes.own_seat(room)
    if mine and mine.timeouts and info.status == "playing":
        own = words.counted("room.timeouts", _TIMEOUTS_TO_FORFEIT - mine.timeouts, f"bold {RED}")
    elif mine and mine.forfeited and info.status == "playing":
        own = words.say("room.seat_forfeited", style=RED)
    elif place := stakes.place_in_queue(room, player):
        own = words.say("room.queued", style=GOLD, place=place)
    elif wants_seat:
        own = words.say("room.will_sit", style=GOLD)
    elif info.options.get("rated") and info.status != "playing" and not info.quick_match:
        own = Text() if seats.must_agree(room) else words.say("room.is_rated", style=GOLD)
    else:
        own = Text()
    is_urgent = mine and mine.timeouts and room.prompt
    return own if is_urgent else _countdown(words, room) or own


def _countdown(words: Words, room: Room) -> Text | None:
    """Of the absent player who forfeits first."""
    absent = [seat for seat in room.info.seats if seat.forfeits_in is not None and seat.seat != room.seat]
    if not absent:
        return None
    seat = min(absent, key=lambda each: each.forfeits_in or 0)
    key = "room.void_in" if seat.on_leaving == "void" else "room.forfeits_in"
    name, seconds = seats.name_of(seat, room.info), math.ceil(room.forfeits_in(seat.seat) or 0)
    return words.say(key, style=f"bold {GOLD}", name=fit_name(name, min(_NAME, name.cell_len)), count=seconds)


def clock(words: Words, room: Room) -> Text:
    left = room.seconds_left
    if left is None or room.prompt is None:
        return Text()
    full = min(_GAUGE, math.ceil(_GAUGE * left / room.info.options["timer"]))
    colour = RED if left <= _HURRY else GREEN
    seconds = words.say("seconds", style=f"bold {colour}", count=f"{math.ceil(left):>3}")
    return Text.assemble(" ", ("━" * full, colour), ("┄" * (_GAUGE - full), FAINT), seconds)
