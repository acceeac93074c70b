from collections.abc import Awaitable, Callable
from functools import partial

from rich.text import Text

from furtif.client import Refused, Room
from furtif.protocol.messages import Seat
from furtif.terminal.screens.base import BaseScreen
from furtif.terminal.widgets import seats
from furtif.terminal.widgets.commands import Command
from furtif.terminal.widgets.dialogs import ExplainedItem, ExplainedMenu, Item, Menu
from furtif.terminal.widgets.options import OptionsDialog
from furtif.terminal.words import plain

_EFFECTS = {"one_seat": "people.remove.help", "ban": "people.ban.help"}


class HostCommands:
    """The host's commands and their menus."""

    def __init__(self, screen: BaseScreen, room: Room) -> None:
        self._screen, self._room = screen, room

    def commands(self) -> list[Command]:
        info, command = self._room.info, self._screen.command
        between = info.status != "playing"
        start = partial(self._screen.attempt, self._room.start)
        add_bot = command("b", "match.bot" if info.quick_match else "do.add_bot", self._ask_level)
        can_start = between and len(info.seats) >= info.min_seats and not seats.holding_up(self._room)
        removal = "do.replace" if not between and self._seat_removals() else "do.remove"
        offered = [
            (can_start, command("s", "do.start", start, True)),
            (between and len(info.seats) < info.max_seats, add_bot),
            (bool(self._removals()), command("x", removal, self._ask_whom)),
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
        self._screen.app.push_screen(ExplainedMenu(words, words.say("ask.whom"), self._removals()))

    def _removals(self) -> list[ExplainedItem]:
        items, room = self._seat_removals(), self._room
        for watcher in room.info.watchers:
            name = self._screen.words.say("ask.spectator", name=plain(watcher.name))
            items.append(self._item("one_seat", name, partial(room.remove, player=watcher.player)))
            items.append(self._item("ban", name, partial(room.remove, player=watcher.player, ban=True)))
        return items

    def _seat_removals(self) -> list[ExplainedItem]:
        room = self._room
        playing = room.info.status == "playing"
        items = []
        for seat in [] if playing and room.is_rated else room.info.seats:
            awaited = playing and (not seat.online or seat.seat in room.state.waiting)
            offered = [
                ("stand_in", awaited and not (seat.bot or seat.stand_in), partial(room.stand_in, seat.seat)),
                ("one_seat", not (playing and seat.bot), partial(self._remove, seat, ban=False)),
                ("ban", not seat.bot, partial(self._remove, seat, ban=True)),
            ]
            for how, possible, request in offered:
                if possible and seat.seat != room.seat:
                    item = self._item(how, seats.name_of(seat, room.info), request)
                    items.append(item._replace(effect=Text()) if seat.bot else item)
        return items

    def _item(self, how: str, name: Text, request: Callable[[], Awaitable[object]]) -> ExplainedItem:
        say = self._screen.words.say
        effect = say(_EFFECTS[how]) if how in _EFFECTS else Text()
        return ExplainedItem(
            say("ask.remove", how, name=name), partial(self._screen.attempt, request), effect
        )

    async def _remove(self, seat: Seat, ban: bool) -> None:
        if not any((now.seat, now.player) == (seat.seat, seat.player) for now in self._room.info.seats):
            raise Refused("bad_seat", "the seat changed hands while the menu was open")
        await self._room.remove(seat.seat, ban=ban)

    def _ask_options(self) -> None:
        screen = self._screen
        dialog = OptionsDialog(screen.words, self._room, screen.visit.client.games, screen.attempt)
        screen.app.push_screen(dialog)
