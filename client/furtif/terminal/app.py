import os
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import ClassVar, TypeVar

from rich.text import Text
from textual.app import App
from textual.binding import Binding, BindingType
from textual.screen import Screen
from textual.theme import Theme

from furtif.client import ConnectionChange, Frame, FurtifError, Replay, Update
from furtif.terminal import stakes
from furtif.terminal.entering import Entry
from furtif.terminal.screens.base import AppContext, AskWhomToChallenge, BackToMenu, GoTo, Quit
from furtif.terminal.screens.challenges import Challenges
from furtif.terminal.screens.lobby import LobbyScreen
from furtif.terminal.screens.replay import ReplayScreen
from furtif.terminal.screens.room import RoomScreen
from furtif.terminal.widgets import absence
from furtif.terminal.widgets.bot_notes import BotNotes
from furtif.terminal.widgets.dialogs import Confirmation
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
        self,
        visit: AppContext,
        entry: Entry | None,
        replay: tuple[Replay, list[Frame]] | None = None,
        news: Sequence[Text] = (),
    ) -> None:
        super().__init__()
        self.visit = visit
        self.parting: list[Text] = []
        """What follows from having quit, to print once the screen is gone."""
        self.wants_menu = False
        self.bot_notes: BotNotes = {}
        """Of the replay that it opens on."""
        self._first, self._replay = GoTo(entry, news), replay
        self._challenges = Challenges(self, visit)
        self._quit_question: Confirmation | None = None

    def on_mount(self) -> None:
        self._stop_listening = self.visit.client.listen(self._take)
        replay = self._replay and ReplayScreen(
            self.visit, *self._replay, over_a_room=False, notes=self.bot_notes
        )
        self.push_screen(replay or self._screen_for(self._first))
        self.set_interval(0.5, self._challenges.offer)

    def on_unmount(self) -> None:
        self._stop_listening()

    async def on_go_to(self, message: GoTo) -> None:
        while len(self.screen_stack) > 2:
            await self.pop_screen()
        await self.switch_screen(self._screen_for(message))

    async def action_quit(self) -> None:
        """A second Ctrl+C answers the question that the first one asked."""
        if self.screen is self._quit_question:
            self._quit(())
        else:
            self.on_quit(Quit())

    def on_ask_whom_to_challenge(self, _: AskWhomToChallenge) -> None:
        self._challenges.ask_whom()

    def on_back_to_menu(self, _: BackToMenu) -> None:
        self.wants_menu = True
        self.exit()

    def on_quit(self, message: Quit) -> None:
        words, client = self.visit.words, self.visit.client
        warning = None
        if self.visit.hosting and self.visit.hosting.has_guests():
            warning = words.say("host.quit")
        elif at_stake := stakes.rooms_at_stake(client):
            warning = absence.in_room(at_stake[0], absence.if_away(words, at_stake[0], client.player))
        if warning:
            stay, quit_ = words.say("ask.leave.stay"), words.say("do.quit")
            self._quit_question = Confirmation(words, warning, stay, quit_, partial(self._quit, message.news))
            self.push_screen(self._quit_question)
        else:
            self._quit(message.news)

    def _quit(self, news: Sequence[Text]) -> None:
        words, client = self.visit.words, self.visit.client
        shown = [screen.room for screen in self.screen_stack if isinstance(screen, RoomScreen)]
        self.parting = list(news)
        if self.visit.hosting:
            self.parting.append(words.say("host.stopped"))
            return self.exit()
        for room in dict.fromkeys([*stakes.rooms_at_stake(client), *shown]):
            has_a_place = room.seat is not None or stakes.place_in_queue(room, client.player)
            if has_a_place and not room.left and not (self.visit.solo and room.state.result):
                effect = absence.if_away(words, room, client.player)
                self.parting.append(effect if self.visit.solo else absence.in_room(room, effect))
        return self.exit()

    def _screen_for(self, where: GoTo) -> Screen[None]:
        self.run_worker(self._look_at(where.entry))
        if where.entry:
            return RoomScreen(self.visit, where.entry, where.news)
        return LobbyScreen(self.visit, where.news)

    async def _look_at(self, entry: Entry | None) -> None:
        """The player is away from every room but the one on the screen."""
        with suppress(FurtifError):
            await self.visit.client.look([entry.room.code] if entry else [])

    def _take(self, update: Update) -> None:
        self._challenges.take(update)
        if isinstance(update, ConnectionChange) and update.status == "closed":
            self.exit(update.error)
