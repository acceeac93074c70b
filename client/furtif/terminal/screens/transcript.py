"""A replay in the log's own sentences: for its screen, and whole as text."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from types import SimpleNamespace
from typing import cast

from rich.text import Text

from furtif.client import Event, Frame, Result, Room, State
from furtif.terminal.games import BOARDS
from furtif.terminal.games.interface import BoardContext
from furtif.terminal.widgets import endings
from furtif.terminal.widgets.bot_notes import BotNotes
from furtif.terminal.widgets.commands import Attempt
from furtif.terminal.words import FAINT, GOLD, MUTED, SeatNames, Words, dotted


def _nothing(*_: object) -> None:
    pass


class Narrator:
    """A game's board, with a replay's frames where it would have a room."""

    def __init__(
        self,
        words: Words,
        game: str,
        lineup: Sequence[str],
        attempt: Attempt = _nothing,
        redraw: Callable[[], None] = _nothing,
        note: Callable[[Text], None] = _nothing,
    ) -> None:
        self._words, self.names = words, SeatNames(words, lineup, None)
        # All that a board reads of a room with no prompt.
        info = SimpleNamespace(lineup=lineup, seats=[], games=0, options={})
        self._room = SimpleNamespace(info=info, state=None, seat=None, prompt=None)
        self.board = BOARDS[game](BoardContext(cast(Room, self._room), words, None, attempt, redraw, note))

    def tell(self, step: int, frame: Frame, result: Result | None = None) -> list[Text]:
        """Puts the board at a step, and returns that step's lines."""
        fields = {"type": "state", "room": "", "seq": step, "seat": None, "prompt": None, "paused": False}
        state = self._room.state = State.model_validate(fields | dict(frame, result=result))
        lines = self.board.narrate(state.events) if state.events else []
        return lines + endings.told(self._words, self.names, state.events)


def transcript(
    words: Words,
    game: str,
    lineup: Sequence[str],
    frames: Iterable[Frame],
    winners: list[int],
    notes: BotNotes,
) -> Iterator[Text]:
    """Each step's number stands in the margin. Hands are shown whenever all have to choose from them."""
    narrator, happened = Narrator(words, game, lineup), list[Event]()
    board, names = narrator.board, narrator.names
    yield dotted([Text.assemble(words.game(game), style=f"bold {GOLD}"), names.all_of(range(len(lineup)))])
    for step, frame in enumerate(frames):
        happened += frame.events
        lines = [*narrator.tell(step, frame), *board.missed(frame.events)]
        if (step == 0 or (lines and len(frame.waiting) > 1)) and (hands := board.hands(frame)):
            lines += hands.split()
        for note in notes.get(step, ()):
            lines.append(words.say("notes.decides", style=MUTED, name=names.name(note.seat), step=step))
            lines += [Text.assemble(("│ ", FAINT), line) for line in note.whole(words)]
        for number, line in enumerate(lines):
            row = Text.assemble((f"{'' if number else step:>4}  ", MUTED), line)
            row.rstrip()
            yield row
    verdict = board.verdict(endings.with_interruptions(Result(winners=winners), happened))
    if verdict.plain not in [line.plain for line in lines]:
        yield Text.assemble(" " * 6, verdict)
