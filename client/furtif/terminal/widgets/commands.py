from collections.abc import Awaitable, Callable, Sequence
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.widget import Widget

from furtif.terminal.words import GOLD, INK, Words, fit

Attempt = Callable[[Callable[[], Awaitable[object]]], None]
"""Makes a request, and shows its refusal."""

_SIGNS = {"question_mark": "?", "up": "↑↓"}
_AZERTY_DIGITS = dict(zip("&é\"'(-è_çà", "1234567890", strict=True))


def key_of(event: events.Key) -> str:
    """Digits work without Shift on a French keyboard, and letters with Caps Lock on."""
    if event.character in _AZERTY_DIGITS:
        return _AZERTY_DIGITS[event.character or ""]
    return event.key.lower()


class Command(NamedTuple):
    key: str
    label: Text
    run: Callable[[], object] | None
    """None for a key that a widget handles itself."""
    primary: bool = False


class CommandBar(Widget):
    """A row of commands. One list gives the labels, the keys and the mouse targets, so they agree."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "CommandBar { height: 1; }"

    def __init__(self, id: str | None = None) -> None:
        super().__init__(id=id)
        self.commands: Sequence[Command] = ()
        self._lead = Text()
        self._chips: list[Text] = []
        self._columns: list[range] = []

    def show(self, words: Words, commands: Sequence[Command], lead: Text | None = None) -> None:
        """`lead` is shown before the commands, and gives way to them."""
        self.commands, self._lead = commands, lead or Text()
        self._chips = [_chip(words, command) for command in commands]
        self.refresh()

    def press(self, key: str) -> bool:
        run = next((command.run for command in self.commands if command.key == key), None)
        if run:
            run()
        return run is not None

    def render(self) -> Text:
        width = self.size.width
        needed = sum(chip.cell_len for chip in self._chips)
        gap = 2 if needed + 2 * len(self._chips) <= width else 1
        line = Text(no_wrap=True, overflow="ellipsis")
        if self._lead:
            free = width - needed - gap * len(self._chips)
            line.append(fit(self._lead, max(1, min(self._lead.cell_len, free))))
        self._columns = []
        for chip in self._chips:
            line.append(" " * gap if line else "")
            self._columns.append(range(line.cell_len, line.cell_len + chip.cell_len))
            line.append(chip)
        return line

    def on_click(self, event: events.Click) -> None:
        # A double click's second half would land on whatever the first has put there.
        if event.chain == 1 and (offset := event.get_content_offset(self)) is not None:
            for command, columns in zip(self.commands, self._columns, strict=False):
                if offset.x in columns and command.run:
                    event.stop()
                    command.run()


def _chip(words: Words, command: Command) -> Text:
    key = words.catalogue.get(f"key.{command.key}") or _SIGNS.get(command.key, command.key)
    if command.primary:
        return Text.assemble((f" {key} ▸ {command.label.plain} ", f"bold reverse {GOLD} on {INK}"))
    return Text.assemble((key, f"bold {GOLD}"), " ", command.label)
