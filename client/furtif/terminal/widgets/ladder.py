"""The ladder, and what a rated game did to a player's place on it."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from rich.text import Text
from textual.app import ComposeResult
from textual.containers import Vertical, VerticalScroll
from textual.widgets import Static

from furtif.client import Client, ConnectionChange, FurtifError, LadderChanged, Rating, Update
from furtif.protocol.wire import Entrants
from furtif.terminal.widgets.commands import Command, CommandBar
from furtif.terminal.widgets.dialogs import Page
from furtif.terminal.words import GOLD, GREEN, MUTED, RED, Words, dotted, fit_name, plain

_NEXT: dict[Entrants | None, Entrants | None] = {None: "people", "people": "programs", "programs": None}


class LadderPage(Page):
    """It follows the ladder while it is open."""

    def __init__(
        self, words: Words, client: Client, ladder: Sequence[Rating], challenge: Callable[[], object]
    ) -> None:
        super().__init__(words, Text(), Text())
        self._client, self._ladder, self._challenge = client, ladder, challenge
        self._only: Entrants | None = None
        self._title, self._table, self._bar = Static(classes="heading"), Static(), CommandBar()

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog"):
            yield self._title
            yield VerticalScroll(self._table)
            yield self._bar

    def on_mount(self) -> None:
        self._stop_listening = self._client.listen(self._take)
        self._redraw()

    def on_unmount(self) -> None:
        self._stop_listening()

    def _take(self, update: Update) -> None:
        if isinstance(update, LadderChanged) or (
            isinstance(update, ConnectionChange) and self._client.online
        ):
            self._show(self._only)

    def _show(self, only: Entrants | None) -> None:
        async def fetch() -> None:
            with suppress(FurtifError):
                self._ladder = await self._client.ladder(only=only, follow=True)
                self._redraw()

        self._only = only
        self.run_worker(fetch, exclusive=True)  # type: ignore[arg-type]

    def _redraw(self) -> None:
        words, following = self.words, _NEXT[self._only]
        self._title.update(
            dotted([words.say("ladder.title"), words.say(f"ladder.{self._only or 'everybody'}")])
        )
        self._table.update(_table(words, self._ladder, self._client.player, self._only))
        commands = [
            Command("up", words.say("do.scroll"), None),
            Command("p", words.say(f"ladder.{following or 'everybody'}"), lambda: self._show(following)),
            Command("c", words.say("challenge.title"), lambda: self.close(self._challenge)),
            Command("escape", words.say("do.close"), self.close),
        ]
        self._bar.show(words, commands)


def _table(words: Words, ladder: Sequence[Rating], me: str, only: Entrants | None) -> Text:
    if not ladder:
        return words.say("ladder.empty", only)
    heads = (words(f"ladder.{column}").rjust(10) for column in ("rating", "games", "wins"))
    rows = [
        Text.assemble(" " * 42, *heads, style=MUTED),
        *(_row(words, each, each.player == me) for each in ladder),
    ]
    if any(each.provisional for each in ladder):
        rows += [Text(), words.say("ladder.provisional.help", style=MUTED)]
    return Text("\n").join(rows)


def outcome(words: Words, ladder: Sequence[Rating], me: str, is_fresh: bool, won: bool) -> list[Text]:
    """The ladder has only a player's last change, which is a game's own only while that game `is_fresh`."""
    if (mine := next((each for each in ladder if each.player == me), None)) is None:
        return []
    change = Text(f"{mine.change:+}", GREEN if mine.change >= 0 else RED)
    line = words.say(
        "ladder.yours",
        None if is_fresh else "plain",
        "bold",
        rating=mine.rating,
        change=change,
        rank=mine.rank,
    )
    lines = [dotted([line, words.say("ladder.provisional", style=MUTED)]) if mine.provisional else line]
    return (
        [*lines, words.say("ladder.capped", style=MUTED)] if is_fresh and won and not mine.change else lines
    )


def _row(words: Words, rating: Rating, mine: bool) -> Text:
    if rating.player is None:
        name = words.say("ladder.house", level=words.named(f"level.{rating.name}", rating.name))
    else:
        name = Text.assemble(
            plain(rating.name), (f" · {words('room.program')}" if rating.program else "", MUTED)
        )
    figures = f"{rating.rating:>10}{'?' if rating.provisional else ' '}{rating.games:>9}{rating.wins:>10}"
    line = Text.assemble(f"{'▸' if mine else ' '}{rating.rank:>4}  ", fit_name(name, 35), figures)
    return Text.assemble(line, style=f"bold {GOLD}" if mine else "")
