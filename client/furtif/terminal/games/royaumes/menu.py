from collections.abc import Callable, Sequence

from rich.text import Text
from textual import events
from textual.widget import Widget

from furtif.terminal.games.royaumes.offers import MenuItem
from furtif.terminal.words import FAINT, GOLD, MUTED, fit

KEYS = "123456789"


class ActionMenu(Widget):
    """The menu of legal actions. A new prompt starts with none picked, so a held key answers only one."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "ActionMenu { height: 17vh; min-height: 4; max-height: 8; padding: 0 1; }"

    def __init__(self, clicked: Callable[[int], None], scrolled: Callable[[int], None]) -> None:
        super().__init__()
        self._clicked, self._scrolled = clicked, scrolled
        self._offers: Sequence[MenuItem] = ()
        self._picked: int | None = None
        self._top = 0

    def show(self, offers: Sequence[MenuItem], picked: int | None) -> None:
        self._offers, self._picked = offers, picked
        self.refresh()

    def render(self) -> Text:
        rows, picked = max(1, self.size.height), self._picked
        self._top = 0 if picked is None else max(min(self._top, picked), picked - rows + 1)
        lines = []
        for index, offer in list(enumerate(self._offers))[self._top : self._top + rows]:
            hidden = len(self._offers) - index - 1 if index == self._top + rows - 1 else 0
            more = Text(f" +{hidden} ↓" if hidden else "", MUTED)
            key = Text.assemble(
                "▸" if index == picked else " ", (KEYS[index : index + 1] or " ", f"bold {GOLD}"), " "
            )
            line = fit(Text.assemble(key, offer.line), self.size.width - more.cell_len)
            if index == picked:
                line.stylize_before(f"on {FAINT}")
            lines.append(Text.assemble(line, more))
        return Text("\n", no_wrap=True).join(lines)

    def on_click(self, event: events.Click) -> None:
        if self._top + event.y < len(self._offers):
            self._clicked(self._top + event.y)

    def on_mouse_scroll_down(self) -> None:
        self._scrolled(1)

    def on_mouse_scroll_up(self) -> None:
        self._scrolled(-1)
