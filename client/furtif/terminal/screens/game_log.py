"""A room's log: the game's steps, as pushed or as the server tells them again, among the client's notes."""

from collections import deque
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from rich.text import Text

from furtif.client import Event, Refused, Room, StoryStep
from furtif.terminal.games.interface import Board
from furtif.terminal.widgets import endings
from furtif.terminal.widgets.log import LINES_KEPT, ScrollingLog
from furtif.terminal.words import GOLD, SeatNames, Words

_ENTRIES_KEPT = 2 * LINES_KEPT


class _Entry(NamedTuple):
    seq: int
    """A note has that of the step that it follows."""
    is_note: bool
    lines: list[Text]


class GameLog(ScrollingLog):
    """The log of a room's screen. `board` gives the board of the room's current view, if it has one."""

    def __init__(self, words: Words, room: Room, board: Callable[[], Board | None]) -> None:
        super().__init__("log")
        self._words, self._room, self._board = words, room, board
        self._entries: deque[_Entry] = deque(maxlen=_ENTRIES_KEPT)
        self._retold: set[int] = set()
        """The steps that came with the last story, whose pushes may still be on their way."""

    @property
    def _cast(self) -> SeatNames:
        return SeatNames(self._words, self._room.info.lineup, self._room.seat)

    def introduce(self, line: Text) -> None:
        """A note that stays ahead of the whole game."""
        self._keep(_Entry(-1, True, [line]))

    def note(self, *lines: Text) -> None:
        self._keep(_Entry(self._room.state.seq, True, list(lines)))

    def tell(self, seq: int, events: Sequence[Event]) -> None:
        if seq not in self._retold and (board := self._board()):
            self._keep(_Entry(seq, False, self._lines(board, events)))

    async def catch_up(self) -> None:
        """Tells the game again from its start: a restored backup may even have taken steps back."""
        self._retold = set()
        known = {id(entry): entry for entry in self._entries}
        try:
            story = await self._room.story()
        except Refused:  # an older server has no story
            return
        board, state = self._board(), self._room.state
        if not (story and board and state.view and state.view.game == story[0].game):
            return
        first, last = story[0].seq, story[-1].seq
        entries = [
            entry._replace(seq=min(entry.seq, max(last, state.seq)))
            for entry in self._entries
            if entry.is_note or entry.seq < first or (entry.seq > last and id(entry) not in known)
        ]
        entries += self._retell(board, story[-_ENTRIES_KEPT:])
        self._retold = {step.seq for step in story}
        self._entries.clear()
        self._entries.extend(sorted(entries, key=lambda entry: (entry.seq, entry.is_note)))
        self.replace(line for entry in self._entries for line in entry.lines)

    def _retell(self, board: Board, steps: Iterable[StoryStep]) -> list[_Entry]:
        """Each move that the house made for the reader is marked. For another player, the first is."""
        cast, entries, marked = self._cast, [], set()
        for step in steps:
            lines = [*self._lines(board, step.events), *board.missed(step.events)]
            if step.stand_in is not None and (step.stand_in == cast.me or step.stand_in not in marked):
                marked.add(step.stand_in)
                lines.insert(0, cast.does("room.house_played", step.stand_in, GOLD))
            if lines:
                entries.append(_Entry(step.seq, False, lines))
        return entries

    def _lines(self, board: Board, events: Sequence[Event]) -> list[Text]:
        return [*board.narrate(events), *endings.told(self._words, self._cast, events)] if events else []

    def _keep(self, entry: _Entry) -> None:
        if entry.lines:
            self._entries.append(entry)
            self.add(entry.lines)
