import os
from pathlib import Path
from typing import ClassVar, TypeVar

from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.theme import Theme

from furtif.client import ConnectionChange, Frame, FurtifError, Replay, Update
from furtif.terminal.entering import Entry
from furtif.terminal.screens.base import AppContext, GoTo
from furtif.terminal.screens.lobby import LobbyScreen
from furtif.terminal.screens.replay import ReplayScreen
from furtif.terminal.screens.room import RoomScreen
from furtif.terminal.words import FAINT, GOLD, INK, MUTED, PAPER

_THEME = Theme(
    "furtif",
    primary=GOLD,
    secondary=MUTED,
    accent=FAINT,
    foreground=PAPER,
    background=INK,
    surface=INK,
    panel="#232735",
)

_Result = TypeVar("_Result")


class ThemedApp(App[_Result]):
    TITLE = "Furtif"
    CSS_PATH = Path(__file__).with_name("app.tcss")
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c", "quit", priority=True)]

    def __init__(self) -> None:
        # Left alone, Textual answers NO_COLOR with shades of grey, which are colours all the same.
        colourless = "NO_COLOR" in os.environ
        super().__init__(ansi_color=colourless)
        self.register_theme(_THEME)
        self.theme = "ansi-dark" if colourless else _THEME.name


class FurtifApp(ThemedApp[FurtifError | None]):
    """The terminal client. It returns the error that ended the connection for good, if one did."""

    def __init__(
        self, visit: AppContext, entry: Entry | None, replay: tuple[Replay, list[Frame]] | None = None
    ) -> None:
        super().__init__()
        self.visit = visit
        self._first, self._replay = GoTo(entry), replay

    def on_mount(self) -> None:
        self._stop_listening = self.visit.client.listen(self._take)
        replay = self._replay and ReplayScreen(self.visit, *self._replay, over_a_room=False)
        self.push_screen(replay or self._screen_for(self._first))

    def on_unmount(self) -> None:
        self._stop_listening()

    async def on_go_to(self, message: GoTo) -> None:
        while len(self.screen_stack) > 2:
            await self.pop_screen()
        await self.switch_screen(self._screen_for(message))

    def _screen_for(self, where: GoTo) -> Screen[None]:
        return RoomScreen(self.visit, where.entry) if where.entry else LobbyScreen(self.visit, where.why)

    def _take(self, update: Update) -> None:
        if isinstance(update, ConnectionChange) and update.status == "closed":
            self.exit(update.error)
