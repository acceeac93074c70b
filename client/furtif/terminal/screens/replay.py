from dataclasses import dataclass
from functools import partial
from pathlib import Path

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.containers import Horizontal
from textual.message import Message
from textual.timer import Timer
from textual.widget import Widget
from textual.widgets import Static

from furtif.client import Broadcast, Frame, Replay, Result, State, Update
from furtif.terminal.entering import Entry
from furtif.terminal.screens.base import AppContext, BaseScreen, GoTo
from furtif.terminal.screens.transcript import Narrator
from furtif.terminal.widgets import endings
from furtif.terminal.widgets.bot_notes import BotNotes
from furtif.terminal.widgets.commands import Command, CommandBar
from furtif.terminal.widgets.dialogs import Item, Menu, Page
from furtif.terminal.widgets.log import ScrollingLog
from furtif.terminal.words import FAINT, GOLD, GREEN, MUTED, RED

_STEPS = {"left": -1, "right": 1, "pageup": -10, "pagedown": 10, "home": -(10**9), "end": 10**9}
_STEPS_IN_THE_LOG = 40
_SECONDS_A_STEP = 1.0


class Scrubber(Widget):
    """A bar to click on or drag along."""

    ALLOW_SELECT = False
    DEFAULT_CSS = "Scrubber { height: 1; padding: 0 1; }"
    share = 0.0

    @dataclass
    class Moved(Message):
        share: float

    def render(self) -> Text:
        before = round(self.share * (self.size.width - 1))
        return Text.assemble(("━" * before + "●", GOLD), ("─" * (self.size.width - 1 - before), FAINT))

    def on_mouse_down(self, event: events.MouseEvent) -> None:
        if event.button == 1:
            self.post_message(self.Moved((event.x - self.gutter.left) / max(1, self.size.width - 1)))

    on_mouse_move = on_mouse_down


class ReplayScreen(BaseScreen):
    """Steps through a replay. With `over_a_room`, closing it returns to the room instead of quitting."""

    def __init__(
        self,
        visit: AppContext,
        replay: Replay,
        frames: list[Frame],
        over_a_room: bool,
        notes: BotNotes | None = None,
    ) -> None:
        super().__init__(visit)
        self.replay, self.step = replay, 0
        self.seat: int | None = None
        self.story = ScrollingLog("log")
        self._frames, self._over_a_room = frames, over_a_room
        happened = [event for frame in frames for event in frame.events]
        self._result = endings.with_interruptions(replay.result, happened)
        self._timer: Timer | None = None
        self._narrator = Narrator(
            visit.words, replay.game, replay.lineup, self.attempt, self.redraw, self._note
        )
        self._narrator.tell(0, frames[0])
        self._board, self._cast = self._narrator.board, self._narrator.names
        self._notes = notes or {}

    def compose(self) -> ComposeResult:
        yield Static(id="title")
        yield self._board.above
        yield Static(id="hands")
        yield Horizontal(self.story, *([Static(id="notes")] if self._notes else []), id="feeds")
        if self._notes:
            yield CommandBar("note-keys")
        yield Horizontal(Static(id="question"), Static(id="clock"), id="status")
        yield Scrubber()
        yield CommandBar("choices")
        yield CommandBar("commands")

    def on_mount(self) -> None:
        self.story.border_title = self.words("room.log")
        self._go_to(0)

    def on_resize(self) -> None:
        self.redraw()

    def take(self, update: Update) -> None:
        """A rematch must not run unseen behind a replay."""
        if isinstance(update, State) and update.prompt and self._over_a_room and self.is_active:
            self._close()
        elif isinstance(update, Broadcast) and self.is_running:
            self._note(self.line_of(update))

    def show_error(self, why: Text) -> None:
        self._note(Text.assemble(why, style=f"bold {RED}"))

    def redraw(self) -> None:
        words, board, result = self.words, self._board, self._result_at(self.step)
        board.redraw()
        if self._notes:
            self._show_notes()
        hands = board.hands(self._frames[self.step])
        self.query_one("#hands", Static).update(hands or "")
        self.query_one("#hands").display = hands is not None
        title = self.title_of(words.game(self.replay.game), words.say("do.replay"), *board.facts())
        self.query_one("#title", Static).update(title)
        situation = board.verdict(result) if result else words.say("replay.keys", style=MUTED)
        self.query_one("#question", Static).update(situation)
        progress = words.say("replay.step", step=self.step, steps=self.replay.steps)
        self.query_one("#clock", Static).update(progress)
        scrubber = self.query_one(Scrubber)
        scrubber.share = self.step / max(1, self.replay.steps)
        scrubber.refresh()
        self.query_one("#choices", CommandBar).show(words, self._choices(hands is not None))
        commands = [
            *board.commands(),
            self.command("s", "replay.save", partial(self.attempt, self._save)),
            self.command("escape", "do.back" if self._over_a_room else "do.quit", self._close),
        ]
        self.query_one("#commands", CommandBar).show(words, commands)

    def press(self, key: str) -> bool:
        if key in _STEPS:
            self._stop()
            self._go_to(self.step + _STEPS[key])
        elif key in ("up", "down"):
            self.story.scroll_relative(y=-1 if key == "up" else 1, animate=False)
        return key in (*_STEPS, "up", "down") or super().press(key) or self._board.press(key)

    def on_scrubber_moved(self, moved: Scrubber.Moved) -> None:
        self._stop()
        self._go_to(round(moved.share * self.replay.steps))

    def _choices(self, has_hands: bool) -> list[Command]:
        choices = [self.command("space", "do.pause" if self._timer else "replay.play", self._play_or_stop)]
        if has_hands:
            whose = self.words.say("replay.all_hands") if self.seat is None else self._cast.name(self.seat)
            label = Text.assemble(self.words("replay.eyes"), " ", whose) if self.seat is not None else whose
            choices.append(Command("e", label, partial(self.attempt, self._next_eyes)))
        if self.step < self.replay.steps:
            choices.append(self.command("p", "replay.play_on", self._ask_as_whom, True))
        return choices

    def _note_commands(self) -> list[Command]:
        """Both go round, from the last to the first."""
        faults = [step for step, notes in self._notes.items() if any(note.fault for note in notes)]
        commands = [
            self.command(key, label, partial(self._go_to_the_next, sorted(steps)))
            for key, label, steps in (("n", "notes.next", self._notes), ("f", "notes.next_fault", faults))
            if steps
        ]
        if self._noted_step is not None:
            commands.append(self.command("o", "notes.open", self._open_notes))
        return commands

    @property
    def _noted_step(self) -> int | None:
        """A decision's notes stay in view while it is played out."""
        return max((step for step in self._notes if step <= self.step), default=None)

    def _notes_title(self, step: int) -> Text:
        names = self._cast.all_of(note.seat for note in self._notes[step])
        return self.words.say("notes.title", name=names, step=step)

    def _show_notes(self) -> None:
        panel, step = self.query_one("#notes", Static), self._noted_step
        panel.border_subtitle = self.words("notes.private")
        self.query_one("#note-keys", CommandBar).show(self.words, self._note_commands())
        if step is None:
            panel.border_title = ""
            panel.update(self.words.say("notes.none_yet", style=MUTED))
        else:
            panel.border_title = self._notes_title(step)
            text = Text("\n").join(line for note in self._notes[step] for line in note.summary(self.words))
            text.stylize("" if step == self.step else MUTED)
            panel.update(text)

    def _go_to_the_next(self, steps: list[int]) -> None:
        self._stop()
        self._go_to(next((step for step in steps if step > self.step), steps[0]))

    def _open_notes(self) -> None:
        self._stop()
        self.redraw()
        if (step := self._noted_step) is not None:
            text = Text("\n").join(line for note in self._notes[step] for line in note.whole(self.words))
            self.app.push_screen(Page(self.words, self._notes_title(step), text))

    def _result_at(self, step: int) -> Result | None:
        return self._result if step == self.replay.steps else None

    def _go_to(self, step: int) -> None:
        self.step = max(0, min(step, self.replay.steps))
        lines = []
        for number in range(max(0, self.step - _STEPS_IN_THE_LOG), self.step + 1):
            lines += self._narrator.tell(number, self._frames[number], self._result_at(number))
        self.story.replace(lines)
        if self.step == self.replay.steps:
            self._stop()
        self.redraw()

    def _play_or_stop(self) -> None:
        if self._timer:
            self._stop()
            self.redraw()
        else:
            self._timer = self.set_interval(_SECONDS_A_STEP, lambda: self._go_to(self.step + 1))
            self._go_to(0 if self.step == self.replay.steps else self.step + 1)

    def _stop(self) -> None:
        if self._timer:
            self._timer.stop()
            self._timer = None

    async def _next_eyes(self) -> None:
        eyes = [None, *range(len(self.replay.lineup))]
        seat = self.seat = eyes[(eyes.index(self.seat) + 1) % len(eyes)]
        frames = await self.replay.frames(seat)
        if seat == self.seat:
            self._frames = frames
            self._go_to(self.step)

    def _ask_as_whom(self) -> None:
        async def play_on(seat: int) -> None:
            self.post_message(GoTo(Entry(await self.visit.client.play_on(self.replay, self.step, seat))))

        self._stop()
        seats = range(len(self.replay.lineup)) if self.seat is None else [self.seat]
        items: list[Item] = [
            (self._cast.name(seat), partial(self.attempt, partial(play_on, seat))) for seat in seats
        ]
        if len(items) == 1:
            self.attempt(partial(play_on, seats[0]))
        else:
            self.app.push_screen(Menu(self.words, self.words.say("replay.as_whom"), items))

    async def _save(self) -> None:
        path = Path(f"furtif-{self.replay.game}-{self.replay.digest[:8]}.json").absolute()
        try:
            path.write_bytes(await self.replay.file())
        except OSError as error:
            self.show_error(self.words.say("replay.unsaved", path=path, cause=error.strerror))
        else:
            self._note(self.words.say("replay.saved", style=GREEN, path=path))

    def _note(self, line: Text) -> None:
        self.story.add([line])

    def _close(self) -> None:
        if self._over_a_room:
            self.dismiss()
        else:
            self.app.exit()
