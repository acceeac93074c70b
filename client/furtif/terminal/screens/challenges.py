"""Challenges by name: sending one from the lobby, and answering one wherever no game is at stake."""

import math
import time
from collections.abc import Awaitable, Callable
from contextlib import nullcontext
from functools import partial
from typing import Any

from rich.text import Text
from textual.app import App
from textual.widgets import Input, Static
from textual.worker import Worker

from furtif.client import Challenge, FurtifError, Refused, Room, Update
from furtif.terminal import entering
from furtif.terminal.screens.base import AppContext, BaseScreen, GoTo
from furtif.terminal.screens.room import RoomScreen
from furtif.terminal.widgets.dialogs import InputDialog, Item, Menu
from furtif.terminal.widgets.ladder import LadderPage
from furtif.terminal.words import GOLD, MUTED, Words, plain


class _NameDialog(InputDialog):
    HINT = ("enter", "challenge.send")


class _ChallengeDialog(Menu):
    """A challenge with its countdown. Escape gives the first answer, which is the harmless one."""

    def __init__(self, words: Words, challenge: Challenge, lines: Text, items: list[Item]) -> None:
        super().__init__(words, lines, items)
        self.challenge, self._lines = challenge.challenge, lines
        self._expires = time.monotonic() + challenge.ms_left / 1000

    def on_mount(self) -> None:
        self._count_down()
        self.set_interval(0.5, self._count_down)

    def close(self, then: Callable[[], object] | None = None) -> None:
        super().close(then or self._items[0][1])

    def _count_down(self) -> None:
        count = max(0, math.ceil(self._expires - time.monotonic()))
        left = self.words.say("challenge.seconds", style=GOLD, count=count)
        self.query_one(".heading", Static).update(Text.assemble(self._lines, " ", left))


class Challenges:
    """The app's dealings with challenges. It shows one dialog at a time."""

    def __init__(self, app: App[Any], visit: AppContext) -> None:
        self._app, self._visit, self._client = app, visit, visit.client
        self._dialog: _ChallengeDialog | None = None
        self._answered: str | None = None
        self._sending: Worker[None] | None = None

    def ask_whom(self) -> None:
        words, client = self._visit.words, self._client
        handle = plain(f"{client.name} #{client.player[:4]}")
        lines = [
            words.say("challenge.title"),
            words.say("challenge.help", style="not bold"),
            words.say("challenge.known_as", style=f"not bold {MUTED}", name=handle),
            Text(),
            words.say("challenge.name"),
        ]
        self._app.push_screen(_NameDialog(words, Text("\n").join(lines), self._send))

    def take(self, update: Update) -> None:
        if not isinstance(update, Challenge):
            return
        words, is_mine = self._visit.words, update.challenger.player == self._client.player
        if update.status != "open":
            if self._dialog and self._dialog.challenge == update.challenge:
                self._put_away()
            if not is_mine and update.status in ("expired", "withdrawn") and not self._is_muted(update):
                key = "challenge.missed" if update.status == "expired" else "challenge.withdrawn"
                self._tell(words.say(key, name=plain(update.challenger.name)))
        elif is_mine and self._sending and not self._sending.is_finished:
            sent = words.say("challenge.sent", name=plain(update.opponent.name))
            withdraw = words.say("challenge.withdraw"), self._sending.cancel
            self._show(update, sent, words.say("challenge.then", style="not bold"), [withdraw])
        else:
            self.offer()

    def offer(self) -> None:
        """Called often, since one that came at a bad moment is shown as soon as that has passed."""
        words, waiting = self._visit.words, self._client.challenges
        if self._dialog and self._dialog.is_active:
            is_sending = self._sending and not self._sending.is_finished
            if not is_sending and all(each.challenge != self._dialog.challenge for each in waiting):
                self._put_away()
        elif waiting and self._can_be_interrupted():
            challenge = waiting[0]
            if challenge.challenge == self._answered or self._is_muted(challenge):
                return
            received = words.say(
                "challenge.received", name=_rival(words, challenge), game=words.game(challenge.game)
            )
            items: list[Item] = [
                (words.say("challenge.decline"), partial(self._answer, challenge, False)),
                (words.say("challenge.accept"), partial(self._answer, challenge, True)),
            ]
            self._show(challenge, received, words.say("challenge.stakes", style="not bold"), items)
            if self._visit.preferences.bell:
                self._app.bell()

    def _is_muted(self, challenge: Challenge) -> bool:
        return challenge.challenger.player in self._visit.muted

    def _can_be_interrupted(self) -> bool:
        """Not in a game, where a key is a move, nor while something is being typed or chosen."""
        screen = self._app.screen
        if (
            isinstance(screen, RoomScreen)
            and screen.room.seat is not None
            and screen.room.info.status == "playing"
        ):
            return False
        return isinstance(screen, BaseScreen | LadderPage) and not isinstance(screen.focused, Input)

    def _show(self, challenge: Challenge, first: Text, second: Text, items: list[Item]) -> None:
        self._put_away()
        self._dialog = _ChallengeDialog(
            self._visit.words, challenge, Text.assemble(first, "\n", second), items
        )
        self._app.push_screen(self._dialog)

    def _put_away(self) -> None:
        if self._dialog and self._dialog.is_active:
            self._dialog.dismiss()
        self._dialog = None

    def _send(self, name: str) -> None:
        self._sending = self._attempt(partial(self._client.challenge, name), name.strip())

    def _answer(self, challenge: Challenge, accepts: bool) -> None:
        self._answered = challenge.challenge
        self._attempt(partial(self._client.accept if accepts else self._client.decline, challenge))

    def _attempt(self, request: Callable[[], Awaitable[Room | None]], name: str = "") -> Worker[None]:
        """Opens the room that it gives, if any."""

        async def work() -> None:
            words = self._visit.words
            try:
                if room := await request():
                    await self._client.lobby(follow=False)
                    await self._enter(entering.Entry(room))
            except FurtifError as error:
                if isinstance(error, Refused) and error.code in ("declined", "expired"):
                    self._tell(words.say(f"challenge.{error.code}", name=plain(name)))
                elif not (isinstance(error, Refused) and error.code == "withdrawn"):
                    self._tell(words.failure(error))

        return self._app.run_worker(work)

    async def _enter(self, entry: entering.Entry) -> None:
        screen = self._screen()
        with screen.leaving(screen.room) if isinstance(screen, RoomScreen) else nullcontext():
            await entering.leave_the_others(self._client, entry)
        self._app.post_message(GoTo(entry))

    def _screen(self) -> BaseScreen | None:
        return next((each for each in self._app.screen_stack if isinstance(each, BaseScreen)), None)

    def _tell(self, sentence: Text) -> None:
        if screen := self._screen():
            screen.show_error(sentence)


def _rival(words: Words, challenge: Challenge) -> Text:
    rival = challenge.challenger
    rating = (
        words("challenge.unrated") if rival.rating is None else f"{rival.rating}{'?' * rival.provisional}"
    )
    return plain(f"{rival.name} ({words('room.program') + ', ' if rival.program else ''}{rating})")
