"""A room's options: their summary, and the host's dialog."""

from collections.abc import Callable, Sequence

from rich.text import Text
from textual.widgets import OptionList

from furtif.client import Room, RoomInfo
from furtif.terminal.choices import Choices
from furtif.terminal.dialogs import Dialog
from furtif.terminal.words import GOLD, MUTED, Words, fit

_OFFERED: dict[str, Sequence[object]] = {
    "timer": (0, 10, 20, 30, 60, 120),
    "public": (False, True),
    "showdown": (0, 4, 8, 12),
    "open": (False, True),
    "brawl": (False, True),
    "quick": ("race", "draw"),
}


def _shown(words: Words, name: str, value: object) -> Text:
    if isinstance(value, bool):
        return words.say("value.yes" if value else "value.no")
    if isinstance(value, int | float):
        if value and name == "timer":
            return words.say("seconds", count=f"{value:g}")
        return Text(f"{value:g}") if value else words.say("value.none")
    return words.named(f"{'game' if name == 'game' else 'value'}.{value}", str(value))


def summary(words: Words, info: RoomInfo) -> Text:
    cells = [
        fit(
            Text.assemble((f"{words(f'option.{name}')} ", MUTED), _shown(words, name, info.options[name])), 24
        )
        for name in _OFFERED
        if name in info.options
    ]
    return Text("\n").join(Text().join(cells[first : first + 3]) for first in range(0, len(cells), 3))


class OptionsDialog(Dialog):
    HINT = ("enter", "do.change")

    def __init__(
        self, words: Words, room: Room, games: Sequence[str], change: Callable[[str, object], object]
    ) -> None:
        self._list = Choices()
        super().__init__(words, words.say("do.options"), self._list)
        self._room, self._change = room, change
        self._offered = {"game": games, **_OFFERED} if len(games) > 1 else _OFFERED

    def on_mount(self) -> None:
        self.redraw()

    def redraw(self) -> None:
        words, highlighted = self.words, self._list.highlighted or 0
        rows = [
            Text.assemble(
                fit(words.say(f"option.{name}"), 15),
                fit(Text.assemble((_shown(words, name, value).plain, f"bold {GOLD}")), 12),
                (words(f"option.{name}.help"), MUTED),
            )
            for name, value in self._values().items()
        ]
        self._list.set_options(rows)
        self._list.highlighted = min(highlighted, len(rows) - 1)

    def on_option_list_option_selected(self, event: OptionList.OptionSelected) -> None:
        name, value = list(self._values().items())[event.option_index]
        offered = list(self._offered[name])
        self._change(name, offered[(offered.index(value) + 1) % len(offered) if value in offered else 0])

    def _values(self) -> dict[str, object]:
        current = {"game": self._room.info.game, **self._room.info.options}
        return {name: current[name] for name in self._offered if name in current}
