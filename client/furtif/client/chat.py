"""A room's chat lines, which the server sends again on each return."""

from collections import deque

from furtif.protocol.messages import ChatLine

_KEPT = 200


class Chat:
    """Keeps each line once. A number alone proves nothing, since a restored backup uses numbers again."""

    def __init__(self) -> None:
        self.lines: deque[ChatLine] = deque(maxlen=_KEPT)
        self._last_heard = 0

    def add(self, line: ChatLine) -> bool:
        """Returns whether it is news."""
        self._last_heard = max(self._last_heard, line.line)
        if self.lines and line.line <= self.lines[-1].line and line in self.lines:
            return False
        self._drop_after(line.line - 1)
        self.lines.append(line)
        return True

    def reconnected(self) -> None:
        self._last_heard = 0

    def caught_up(self) -> None:
        """The server has sent its last lines again, so it has lost any that come after them."""
        self._drop_after(self._last_heard)

    def _drop_after(self, number: int) -> None:
        while self.lines and self.lines[-1].line > number:
            self.lines.pop()
