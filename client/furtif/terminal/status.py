"""The line that says what the room is waiting for, and its clock."""

import math

from rich.text import Text

from furtif.client import Room
from furtif.terminal import seats
from furtif.terminal.board import Board
from furtif.terminal.words import FAINT, GOLD, GREEN, MUTED, RED, Cast, Words

_GAUGE = 6
_HURRY = 5


def situation(words: Words, room: Room, board: Board | None) -> Text:
    """`board` is None while the seats are shown instead of the game."""
    state, info = room.state, room.info
    if state.paused:
        return words.say("room.paused", style=f"bold {GOLD}")
    if board is None:
        return seats.what_next(words, room)
    if room.prompt:
        return Text.assemble(board.question(room.prompt), style="bold")
    cast = Cast(words, info.lineup, room.seat)
    if not state.result:
        others = [seat for seat in state.waiting if seat != room.seat]
        return words.say("room.waiting_for", style=MUTED, names=cast.all_of(others)) if others else Text()
    if any(seat.ready and seat.seat == room.seat for seat in info.seats):
        late = [seats.name_of(seat) for seat in info.seats if not (seat.ready or seat.bot or seat.stand_in)]
        return words.say("room.asked_rematch", names=words.listed(late))
    style = f"bold {GREEN if room.seat in state.result.winners else GOLD}"
    won = [cast.does("room.won", seat, style) for seat in state.result.winners]
    return Text("  ").join([*won, seats.score(words, info)])


def clock(words: Words, room: Room) -> Text:
    left = room.seconds_left
    if left is None or room.prompt is None:
        return Text()
    full = min(_GAUGE, math.ceil(_GAUGE * left / room.info.options["timer"]))
    colour = RED if left <= _HURRY else GREEN
    seconds = words.say("seconds", style=f"bold {colour}", count=f"{math.ceil(left):>3}")
    return Text.assemble(" ", ("━" * full, colour), ("┄" * (_GAUGE - full), FAINT), seconds)
