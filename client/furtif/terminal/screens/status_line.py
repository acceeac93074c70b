"""The line that says what the room is waiting for, and its clock."""

import math

from rich.text import Text

from furtif.client import Room
from furtif.terminal.games.interface import Board
from furtif.terminal.widgets import seats
from furtif.terminal.words import FAINT, GOLD, GREEN, MUTED, RED, SeatNames, Words

_GAUGE = 6
_HURRY = 5


def situation(words: Words, room: Room, board: Board | None) -> Text:
    """`board` is None while the seats are shown instead of the game."""
    state, info = room.state, room.info
    if state.paused:
        return words.say("room.paused", style=f"bold {GOLD}")
    if any(seat.ready and seat.seat == room.seat for seat in info.seats):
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


def clock(words: Words, room: Room) -> Text:
    left = room.seconds_left
    if left is None or room.prompt is None:
        return Text()
    full = min(_GAUGE, math.ceil(_GAUGE * left / room.info.options["timer"]))
    colour = RED if left <= _HURRY else GREEN
    seconds = words.say("seconds", style=f"bold {colour}", count=f"{math.ceil(left):>3}")
    return Text.assemble(" ", ("━" * full, colour), ("┄" * (_GAUGE - full), FAINT), seconds)
