from functools import partial

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.widgets import Static
from textual.widgets.option_list import Option

from furtif.terminal.app import ThemedApp
from furtif.terminal.discovery.neighbours import Neighbours
from furtif.terminal.preferences import Preferences
from furtif.terminal.start import lines
from furtif.terminal.start.lines import ADDRESS, SETTINGS, Choice, Line
from furtif.terminal.widgets.choices import Choices
from furtif.terminal.widgets.commands import Command, CommandBar, key_of
from furtif.terminal.widgets.dialogs import InputDialog, rules
from furtif.terminal.words import GOLD, RED, Words, dotted, plain

SEARCH_SECONDS = 3.5
"""After this long, the menu says that it has found no server. It goes on looking."""


class StartMenu(ThemedApp[Choice]):
    """The app that asks what to play, and where. It returns None if the player quits.

    `failure` says why the last choice led nowhere, and `typed` is the address to mend, if it was one.
    """

    def __init__(
        self,
        neighbours: Neighbours,
        words: Words,
        preferences: Preferences,
        failure: str = "",
        typed: str = "",
    ) -> None:
        super().__init__()
        self._neighbours, self._words, self._preferences = neighbours, words, preferences
        self._failure, self._typed = failure, typed
        self._lines: list[Line] = []
        self._has_waited = False
        self._list, self._help, self._bar = Choices(id="start"), Static(id="help"), CommandBar("commands")

    def compose(self) -> ComposeResult:
        brand = Text.assemble(("FURTIF", f"bold {GOLD}"))
        yield Static(dotted([brand, self._words.say("start.title")]), id="title")
        yield self._list
        if self._failure:
            yield Static(plain(self._failure, f"bold {RED}"), id="news")
        yield self._help
        yield self._bar

    def on_mount(self) -> None:
        self._redraw()
        self.run_worker(self._follow())
        self.set_timer(SEARCH_SECONDS, self._end_the_wait)

    def on_key(self, event: events.Key) -> None:
        if self.screen is not self._list.screen:
            return
        key = key_of(event)
        if key in ("left", "right"):
            self._change(1 if key == "right" else -1)
        elif key == "b":
            self.exit(self._preferences.duel())
        elif key != "enter":  # which the list handles
            self._bar.press(key)

    def on_option_list_option_selected(self) -> None:
        self._choose()

    def on_option_list_option_highlighted(self) -> None:
        say, line = self._words.say, self._marked()
        if line is None:
            return
        self._help.update(say(line.help))
        game = "royaumes" if line.id in ("royaumes", "difficulty", "hero", "partner") else "rest"
        commands = [
            Command("enter", say("do.change" if line.id in SETTINGS else "do.choose"), self._choose, True),
            Command("up", say("start.move"), None),
            Command("question_mark", say("do.rules"), partial(self._show_rules, game)),
            Command("q", say("do.quit"), self.exit),
        ]
        self._bar.show(self._words, commands)

    def _marked(self) -> Line | None:
        return None if self._list.highlighted is None else self._lines[self._list.highlighted]

    def _choose(self) -> None:
        line, words = self._marked(), self._words
        if line and line.choice:
            self.exit(line.choice)
        elif line and line.id == ADDRESS:
            self.push_screen(InputDialog(words, words.say("start.ask_address"), self.exit, self._typed))
        else:
            self._change(1)

    def _change(self, by: int) -> None:
        if (line := self._marked()) and line.id in SETTINGS:
            values = SETTINGS[line.id]
            index = values.index(getattr(self._preferences, line.id))
            self._preferences.change(line.id, values[(index + by) % len(values)])
            self._redraw()

    def _show_rules(self, game: str) -> None:
        self.push_screen(rules(self._words, game))

    def _end_the_wait(self) -> None:
        self._has_waited = True
        self._redraw()

    async def _follow(self) -> None:
        while self.is_running:
            self._redraw()
            await self._neighbours.changed()

    def _redraw(self) -> None:
        before = self._marked()
        self._lines = [
            *lines.games_alone(self._words, self._preferences),
            *lines.servers(self._words, self._neighbours.servers, self._has_waited),
        ]
        self._list.set_options(Option(line.text, disabled=line.id is None) for line in self._lines)
        # If the marked server has gone, Enter must not lead to a stranger's that took its line.
        ids, wanted = [line.id for line in self._lines], before.id if before else self._typed and ADDRESS
        self._list.highlighted = ids.index(wanted if wanted in ids else "rest")
