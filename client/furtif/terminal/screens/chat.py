"""A room's chat, without the people whom the player has muted."""

from functools import partial

from rich.text import Text

from furtif.client import ChatLine, Room
from furtif.terminal.screens.base import AppContext
from furtif.terminal.widgets.dialogs import ExplainedItem, ExplainedMenu
from furtif.terminal.widgets.log import ScrollingLog
from furtif.terminal.words import MUTED, plain, seat_style


class ChatLog(ScrollingLog):
    """The chat's lines, and the menu that mutes their writers."""

    def __init__(self, visit: AppContext, room: Room) -> None:
        super().__init__("chat")
        self._visit, self._room = visit, room

    def take(self, line: ChatLine) -> None:
        if line.player not in self._visit.muted:
            self.add([_written(line)])

    def refill(self) -> None:
        self.replace(_written(line) for line in self._room.chat if line.player not in self._visit.muted)

    def others(self) -> dict[str, str]:
        """The names of those who can be muted, by their ids, starting with whoever wrote last."""
        room, me = self._room, self._visit.client.player
        people = [
            *((line.player, line.name) for line in reversed(room.chat)),
            *((seat.player, seat.name) for seat in room.info.seats),
            *((watcher.player, watcher.name) for watcher in room.info.watchers),
        ]
        return {player: name for player, name in people if player and player != me}

    def ask_whom_to_mute(self) -> None:
        words, items = self._visit.words, []
        for player, name in self.others().items():
            label = words.say("people.unmute" if player in self._visit.muted else "people.mute", name=name)
            items.append(ExplainedItem(label, partial(self._toggle, player), words.say("people.mute.help")))
        if items:
            self.app.push_screen(ExplainedMenu(words, words.say("people.mute_somebody"), items))

    def _toggle(self, player: str) -> None:
        self._visit.muted ^= {player}
        self.refill()


def _written(line: ChatLine) -> Text:
    return Text.assemble(plain(line.name, seat_style(line.seat)), (" › ", MUTED), plain(line.text))
