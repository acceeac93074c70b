"""The player's finished games, and their record with each friend."""

from datetime import datetime
from functools import partial

from rich.text import Text

from furtif.client import HeadToHead, PastGame
from furtif.terminal.screens.base import BaseScreen
from furtif.terminal.screens.replay import ReplayScreen
from furtif.terminal.widgets.dialogs import Item, Menu, Page
from furtif.terminal.words import GREEN, MUTED, RED, Words, fit, fit_name, plain

_COLOURS = {"won": GREEN, "lost": RED, "forfeited": RED}


async def show_history(screen: BaseScreen, before: str | None = None) -> None:
    """One page, as a menu: choosing a game opens its replay."""
    words, page = screen.words, await screen.visit.client.history(before)
    title = words.say("history.title")
    if page.partial:
        title = Text.assemble(title, "\n", words.say("history.partial", style=MUTED))
    if not page.games:
        screen.app.push_screen(Page(words, title, words.say("history.empty")))
        return
    items: list[Item] = [
        (_game(words, game), partial(screen.attempt, partial(_show_replay, screen, game)))
        for game in page.games
    ]
    if page.records:
        label, rows = words.say("history.tab.friends"), [_record(words, each) for each in page.records]
        items.insert(0, (label, lambda: screen.app.push_screen(Page(words, label, Text("\n").join(rows)))))
    if page.more:
        older = partial(show_history, screen, page.games[-1].digest)
        items.append((words.say("history.older"), partial(screen.attempt, older)))
    screen.app.push_screen(Menu(words, title, items, first=int(bool(page.records))))


async def _show_replay(screen: BaseScreen, game: PastGame) -> None:
    replay = await screen.visit.client.replay(game.digest)
    screen.app.push_screen(ReplayScreen(screen.visit, replay, await replay.frames(), over_a_room=True))


def _game(words: Words, game: PastGame) -> Text:
    others = words.listed([plain(each.name) for seat, each in enumerate(game.seats) if seat != game.seat])
    company = words.say("history.with", game.game, names=others) if others else words.say("history.alone")
    outcome = words.say(f"history.{game.outcome}", style=f"bold {_COLOURS.get(game.outcome, '')}")
    return Text.assemble(
        (f"{datetime.fromtimestamp(game.ended).astimezone():%Y-%m-%d %H:%M}  ", MUTED),
        fit(words.game(game.game), 11),
        fit(Text.assemble(outcome, " ", company), 32),
        "" if game.change is None else f"{game.change:+5}",
    )


def _record(words: Words, record: HeadToHead) -> Text:
    name = plain(record.name)
    figures = {"won": record.won, "lost": record.lost, "shared": record.shared}
    return Text.assemble(
        fit_name(plain(record.name, "bold"), 16),
        " ",
        fit(words.game(record.game), 11),
        fit(words.counted("history.games", record.games, MUTED), 13),
        fit(words.say("history.record", record.game, "", name=name, **figures), 26),
    )
