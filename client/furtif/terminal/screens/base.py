from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from rich.text import Text
from textual import events
from textual.message import Message
from textual.screen import Screen

from furtif.client import Broadcast, Client, FurtifError, Room, Update
from furtif.terminal.entering import Entry
from furtif.terminal.preferences import Preferences
from furtif.terminal.widgets.commands import Command, CommandBar, key_of
from furtif.terminal.words import GOLD, Words, dotted


@dataclass
class Hosting:
    """The server that this terminal runs for others. The command keeps it up to date."""

    carrier: Text = field(default_factory=Text)
    """Who carries the tunnel's traffic."""
    trouble: Text = field(default_factory=Text)
    """What is wrong with the tunnel, and the next step."""
    has_guests: Callable[[], bool] = lambda: False
    needs_a_room: bool = False
    """Whether the lobby should offer at once to open one."""


@dataclass
class AppContext:
    """What every screen shares: the client, the language, and whether the server is a private one."""

    client: Client
    words: Words
    solo: bool = False
    muted: set[str] = field(default_factory=set)
    """The ids of the players whose chat is hidden."""
    preferences: Preferences = field(default_factory=Preferences)
    has_menu: bool = False
    """Whether the player came from the start menu, and so can go back to it."""
    hosting: Hosting | None = None


@dataclass
class GoTo(Message):
    """Open a room, or with None the lobby, and show `news` there."""

    entry: Entry | None
    news: Sequence[Text] = ()


@dataclass
class Quit(Message):
    """Quit, after a confirmation if a rated game is at stake, and print `news`."""

    news: Sequence[Text] = ()


class AskWhomToChallenge(Message):
    """The app sends challenges, since their answers may come on any screen."""


class BackToMenu(Message):
    """Close a game played alone, which is kept, and show the start menu again."""


class BaseScreen(Screen[None]):
    """The base of the screens: it follows the client's updates, and turns keys into commands."""

    AUTO_FOCUS = ""

    def __init__(self, visit: AppContext) -> None:
        super().__init__()
        self.visit = visit
        self._rooms_left: set[Room] = set()

    @property
    def words(self) -> Words:
        return self.visit.words

    def on_mount(self) -> None:
        self._stop_listening = self.visit.client.listen(self.take)

    def on_unmount(self) -> None:
        self._stop_listening()

    def take(self, update: Update) -> None:
        raise NotImplementedError

    def show_error(self, why: Text) -> None:
        raise NotImplementedError

    def redraw(self) -> None:
        raise NotImplementedError

    @contextmanager
    def leaving(self, room: Room) -> Iterator[None]:
        """Around a request to leave whose sender opens the next screen: the server's `left` must not."""
        self._rooms_left.add(room)
        try:
            yield
        except BaseException:
            self._rooms_left.discard(room)
            raise

    def attempt(self, request: Callable[[], Awaitable[object]]) -> None:
        """Make a request without holding the screen up. A refusal is shown as a sentence."""

        async def work() -> None:
            try:
                await request()
            except FurtifError as error:
                self.show_error(self.words.failure(error))

        self.run_worker(work)  # type: ignore[arg-type]

    def command(
        self, key: str, label: str, run: Callable[[], object] | None, primary: bool = False
    ) -> Command:
        return Command(key, self.words.say(label), run, primary)

    def line_of(self, broadcast: Broadcast) -> Text:
        return Text.assemble(self.words.say("broadcast", text=broadcast.text), style=f"bold {GOLD}")

    def title_of(self, *facts: Text) -> Text:
        return dotted([Text.assemble(("FURTIF", f"bold {GOLD}")), *facts])

    def on_key(self, event: events.Key) -> None:
        if self.press(key_of(event)):
            event.stop()

    def press(self, key: str) -> bool:
        return any(bar.press(key) for bar in self.query(CommandBar))
