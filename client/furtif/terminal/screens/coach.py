from textual.widgets import Static

from furtif.client import Room
from furtif.terminal.entering import is_lesson
from furtif.terminal.words import MUTED, Words


class Coach(Static):
    """The lesson's sentence for the current step. It stays, dimmed, while the opponent plays."""

    def __init__(self, words: Words, room: Room) -> None:
        super().__init__(id="coach")
        self._words, self._room = words, room
        self._step: str | None = None

    def redraw(self, at_the_table: bool) -> None:
        room, state = self._room, self._room.state
        if state.result:
            self._step = "done" if room.seat in state.result.winners else None
        elif state.prompt:
            self._step = state.prompt.advice.step if state.prompt.advice else None
        key = f"lesson.{self._step}"
        self.display = at_the_table and is_lesson(room) and key in self._words.catalogue
        if self.display:
            self.update(self._words.say(key, style="" if room.prompt or state.result else MUTED))
