from collections import deque
from collections.abc import Iterable

from rich.text import Text
from textual.containers import VerticalScroll
from textual.widgets import Static

LINES_KEPT = 150


class ScrollingLog(VerticalScroll, can_focus=False):
    """A scrolling column of lines: the log, or the chat."""

    def __init__(self, id: str) -> None:
        self._body = Static()
        super().__init__(self._body, id=id)
        self.lines: deque[Text] = deque(maxlen=LINES_KEPT)

    def on_mount(self) -> None:
        self.anchor()  # follows the newest line, until the reader scrolls back

    def replace(self, lines: Iterable[Text]) -> None:
        self.lines.clear()
        self._body.update("")
        self.add(lines)
        self.anchor()

    def add(self, lines: Iterable[Text]) -> None:
        if lines := list(lines):
            self.lines.extend(lines)
            self._body.update(Text("\n").join(self.lines))
