from functools import partial

from furtif.client import Room
from furtif.terminal.screens.base import BaseScreen
from furtif.terminal.widgets import seats
from furtif.terminal.widgets.commands import Command
from furtif.terminal.widgets.dialogs import Item, Menu
from furtif.terminal.widgets.options import OptionsDialog


class HostCommands:
    """The host's commands and their menus."""

    def __init__(self, screen: BaseScreen, room: Room) -> None:
        self._screen, self._room = screen, room

    def commands(self) -> list[Command]:
        info, command = self._room.info, self._screen.command
        between = info.status != "playing"
        start = partial(self._screen.attempt, self._room.start)
        add_bot = command("b", "match.bot" if info.quick_match else "do.add_bot", self._ask_level)
        offered = [
            (between and len(info.seats) >= info.min_seats, command("s", "do.start", start, True)),
            (between and len(info.seats) < info.max_seats, add_bot),
            (bool(self._removals()), command("x", "do.remove" if between else "do.replace", self._ask_whom)),
            (between and not info.quick_match, command("o", "do.options", self._ask_options)),
        ]
        return [each for possible, each in offered if possible and self._room.is_host]

    def _ask_level(self) -> None:
        screen = self._screen
        levels = screen.visit.client.games[self._room.info.game].levels
        if len(levels) == 1:
            screen.attempt(partial(self._room.add_bot, levels[0]))
            return
        items: list[Item] = [
            (screen.words.say(f"level.{level}"), partial(screen.attempt, partial(self._room.add_bot, level)))
            for level in levels
        ]
        screen.app.push_screen(Menu(screen.words, screen.words.say("ask.level"), items, first=1))

    def _ask_whom(self) -> None:
        words = self._screen.words
        self._screen.app.push_screen(Menu(words, words.say("ask.remove"), self._removals()))

    def _removals(self) -> list[Item]:
        screen, room = self._screen, self._room
        playing = room.info.status == "playing"
        items: list[Item] = []
        for seat in [] if playing and room.info.options.get("rated") else room.info.seats:
            awaited = playing and (not seat.online or seat.seat in room.state.waiting)
            offered = [
                ("stand_in", awaited and not (seat.bot or seat.stand_in), partial(room.stand_in, seat.seat)),
                ("one_seat", not (playing and seat.bot), partial(room.remove, seat.seat)),
                ("ban", not seat.bot, partial(room.remove, seat.seat, ban=True)),
            ]
            for how, possible, request in offered:
                if possible and seat.seat != room.seat:
                    label = screen.words.say("ask.remove", how, name=seats.name_of(seat, room.info))
                    items.append((label, partial(screen.attempt, request)))
        return items

    def _ask_options(self) -> None:
        screen = self._screen
        dialog = OptionsDialog(screen.words, self._room, screen.visit.client.games, screen.attempt)
        screen.app.push_screen(dialog)
