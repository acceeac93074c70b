from functools import partial
from typing import NamedTuple

from rich.text import Text
from textual import events
from textual.app import ComposeResult
from textual.widgets import Static

from furtif.protocol.discovery import MAX_SERVER_NAME
from furtif.terminal.app import ThemedApp
from furtif.terminal.discovery.neighbours import Found, Neighbours
from furtif.terminal.widgets.choices import Choices
from furtif.terminal.widgets.commands import Command, CommandBar, key_of
from furtif.terminal.words import GOLD, MUTED, Words, dotted, fit, plain


class Choice(NamedTuple):
    url: str | None
    """None to play alone."""


ALONE = Choice(None)


class ServerList(ThemedApp[Choice]):
    """The app that lists nearby servers, with playing alone last. It returns None if the player quits."""

    def __init__(self, neighbours: Neighbours, words: Words) -> None:
        super().__init__()
        self._neighbours, self._words = neighbours, words
        self._choices: list[Choice] = []

    def compose(self) -> ComposeResult:
        brand = Text.assemble(("FURTIF", f"bold {GOLD}"))
        yield Static(dotted([brand, self._words.say("find.title")]), id="title")
        yield Choices(id="servers")
        yield Static(id="status")
        yield CommandBar("commands")

    def on_mount(self) -> None:
        say = self._words.say
        commands = [
            Command("enter", say("do.choose"), self._choose, primary=True),
            Command("b", say("do.play_alone"), partial(self.exit, ALONE)),
            Command("q", say("do.quit"), self.exit),
        ]
        self.query_one(CommandBar).show(self._words, commands)
        self.run_worker(self._follow())

    def on_key(self, event: events.Key) -> None:
        if self.query_one(CommandBar).press(key_of(event)):
            event.stop()

    def on_option_list_option_selected(self) -> None:
        self._choose()

    def _choose(self) -> None:
        if choice := self._highlighted():
            self.exit(choice)

    def _highlighted(self) -> Choice | None:
        index = self.query_one(Choices).highlighted
        return None if index is None else self._choices[index]

    async def _follow(self) -> None:
        while self.is_running:
            self._redraw(self._neighbours.servers)
            await self._neighbours.changed()

    def _redraw(self, servers: list[Found]) -> None:
        say, listed, before = self._words.say, self.query_one(Choices), self._highlighted()
        self._choices = [*(Choice(server.url) for server in servers), ALONE]
        width = min(MAX_SERVER_NAME, max((plain(server.name).cell_len for server in servers), default=0))
        listed.set_options([*(_row(server, width) for server in servers), say("find.alone")])
        # If the marked server has gone, Enter must not lead to a stranger's that took its line.
        listed.highlighted = (
            self._choices.index(before if before in self._choices else ALONE) if before else 0
        )
        status = [say("find.looking")] if servers else [say("find.none"), say("find.looking")]
        self.query_one("#status", Static).update(Text(" ", MUTED).join(status))


def _row(server: Found, width: int) -> Text:
    name = fit(plain(server.name, f"bold {GOLD}"), max(width, 1))
    return Text.assemble(name, "  ", server.url.removeprefix("http://"))
