"""A scrolling column of lines: the log, or the chat."""

from collections import deque
from collections.abc import Iterable

from rich.text import Text
from textual.containers import VerticalScroll
from textual.widgets import Static

LINES_KEPT = 150


class Feed(VerticalScroll, can_focus=False):
    def __init__(self, id: str) -> None:
        self._body = Static()
        super().__init__(self._body, id=id)
        self.lines: deque[Text] = deque(maxlen=LINES_KEPT)

    def add(self, lines: Iterable[Text]) -> None:
        if lines := list(lines):
            # Someone who has scrolled back to read is left there.
            if self.is_vertical_scroll_end or self.max_scroll_y == 0:
                self.call_after_refresh(self.scroll_end, animate=False, immediate=True)
            self.lines.extend(lines)
            self._body.update(Text("\n").join(self.lines))

    def on_resize(self) -> None:
        self.scroll_end(animate=False)
