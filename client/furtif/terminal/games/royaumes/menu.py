from collections.abc import Callable, Sequence

from rich.text import Text
from textual import events
from textual.geometry import Size
from textual.widget import Widget

from furtif.terminal.games.royaumes.wrapping import wrapped
from furtif.terminal.words import FAINT, GOLD, MUTED, fit

KEYS = "123456789"
_IN_VIEW = 4
"""The menu grows to show this many items at once, up to a quarter of the screen."""
_KEY_WIDTH, _MORE_WIDTH = 3, 6


class ActionMenu(Widget):
    """The menu of legal actions. An item takes as many lines as it needs, so that none of it is cut off.

    A new prompt starts with none picked, so a held key answers only one.
    """

    ALLOW_SELECT = False
    DEFAULT_CSS = "ActionMenu { height: auto; padding: 0 1; }"

    def __init__(self, clicked: Callable[[int], None], scrolled: Callable[[int], None]) -> None:
        super().__init__()
        self._clicked, self._scrolled = clicked, scrolled
        self._items: Sequence[Text] = ()
        self._open, self._is_choice = 0, False
        self._picked: int | None = None
        self._top = self._needed = 0
        self._rows: list[int] = []
        """The item that each row in view belongs to."""

    def show(
        self, offers: Sequence[Text], closed: Sequence[Text], picked: int | None, is_choice: bool
    ) -> None:
        """`closed` are listed last, and cannot be picked. A card's choice may take a third of the screen."""
        self._is_choice = is_choice
        self._items, self._open, self._picked = [*offers, *closed], len(offers), picked
        self.refresh(layout=True)

    def get_content_height(self, container: Size, viewport: Size, width: int) -> int:
        if self._items:  # else the table would jump at each of a partner's decisions
            most = viewport.height // (3 if self._is_choice else 4)
            heights = [len(item) for item in self._lines(width)]
            self._needed = max(min(most, sum(heights[:_IN_VIEW])), min(viewport.height // 3, max(heights)))
        return max(_IN_VIEW, min(8, viewport.height // 6), self._needed)

    def _lines(self, width: int) -> list[list[Text]]:
        width -= _KEY_WIDTH + _MORE_WIDTH * (len(self._items) > _IN_VIEW)
        return [wrapped(self.app.console, item, width, indent=2) for item in self._items]

    def render(self) -> Text:
        height, items = max(1, self.size.height), self._lines(self.size.width)
        self._scroll_to_the_pick([len(item) for item in items], height)
        lines: list[Text] = []
        self._rows = []
        for index in range(self._top, len(items)):
            if lines and len(lines) + len(items[index]) > height:
                break
            lines += [self._row(index, line, not number) for number, line in enumerate(items[index][:height])]
            self._rows += [index] * (len(lines) - len(self._rows))
        if lines and (hidden := len(items) - self._rows[-1] - 1):
            self._mark(lines, -1, f"+{hidden} ↓")
        if self._top and len(lines) > 1:
            self._mark(lines, 0, f"+{self._top} ↑")
        return Text("\n", no_wrap=True).join(lines)

    def _scroll_to_the_pick(self, heights: list[int], height: int) -> None:
        """The closed items come into view with the last open one."""
        if (picked := self._picked) is None:
            self._top = 0
            return
        self._top, end = min(self._top, picked), len(heights) if picked == self._open - 1 else picked + 1
        while self._top < picked and sum(heights[self._top : end]) > height:
            self._top += 1

    def _row(self, index: int, line: Text, is_first: bool) -> Text:
        sign = (KEYS[index : index + 1] or " ", f"bold {GOLD}") if index < self._open else ("x", MUTED)
        key = Text.assemble("▸" if index == self._picked else " ", sign, " ")
        row = fit(Text.assemble(key if is_first else " " * _KEY_WIDTH, line), self.size.width)
        if index == self._picked:
            row.stylize_before(f"on {FAINT}")
        return row

    def _mark(self, lines: list[Text], row: int, more: str) -> None:
        """At the end of a row, if that has the space."""
        start = lines[row].copy()
        start.rstrip()
        if start.cell_len + len(more) < self.size.width:
            start = lines[row].copy()
            start.truncate(self.size.width - len(more))
            lines[row] = Text.assemble(start, (more, MUTED))

    def on_click(self, event: events.Click) -> None:
        if event.y < len(self._rows) and self._rows[event.y] < self._open:
            self._clicked(self._rows[event.y])

    def on_mouse_scroll_down(self) -> None:
        self._scrolled(1)

    def on_mouse_scroll_up(self) -> None:
        self._scrolled(-1)
