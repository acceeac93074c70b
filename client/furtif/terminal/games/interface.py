from collections.abc import Callable, Sequence
from typing import NamedTuple, Protocol

from rich.text import Text
from textual.widget import Widget

from furtif.client import Action, Event, Frame, Prompt, Result, Room
from furtif.terminal.widgets.commands import Attempt, Command
from furtif.terminal.words import Words


class BoardContext(NamedTuple):
    """What a screen gives to a board."""

    room: Room
    words: Words
    act: Callable[[Action, Prompt], None] | None
    """None in a replay."""
    attempt: Attempt
    redraw: Callable[[], None]
    note: Callable[[Text], None]
    """Writes a line in the log."""


class Board(Protocol):
    """One game in the terminal: all that the room and replay screens know of it."""

    @property
    def above(self) -> Widget:
        """Goes over the log."""

    @property
    def below(self) -> Widget:
        """Goes under the choices."""

    def open(self) -> None:
        """The screen has opened on a game in progress."""

    def hands(self, frame: Frame) -> Text | None:
        """The open hands of a replay, if the game has any."""

    def redraw(self) -> None: ...

    def facts(self) -> list[Text]:
        """For the title bar."""

    def question(self, prompt: Prompt) -> Text: ...

    def choices(self, prompt: Prompt) -> tuple[Text, list[Command]]:
        """A hint, and the commands that answer."""

    def verdict(self, result: Result) -> Text: ...

    def commands(self) -> list[Command]:
        """The game's own, whoever is to decide."""

    def press(self, key: str) -> bool:
        """Whether the board used a key."""

    def narrate(self, events: Sequence[Event]) -> list[Text]:
        """The log's lines for one step's events."""

    def announce(self, events: Sequence[Event]) -> None:
        """These events have just happened, and the board may stop the player to show them."""

    def missed(self, events: Sequence[Event]) -> list[Text]:
        """What `announce` shows of them, for the log of a player who may not have been there."""
