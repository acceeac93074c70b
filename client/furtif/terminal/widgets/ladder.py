"""The ladder, and what a rated game did to a player's place on it."""

from collections.abc import Sequence

from rich.text import Text

from furtif.client import Rating
from furtif.terminal.widgets.dialogs import Page
from furtif.terminal.words import GOLD, GREEN, MUTED, RED, Words, fit_name, plain


def page(words: Words, ladder: Sequence[Rating], me: str) -> Page:
    heads = (words(f"ladder.{column}").rjust(10) for column in ("rating", "games", "wins"))
    rows = [
        Text.assemble(" " * 42, *heads, style=MUTED),
        *(_row(words, each, each.player == me) for each in ladder),
    ]
    text = Text("\n").join(rows) if ladder else words.say("ladder.empty")
    return Page(words, words.say("ladder.title"), text)


def outcome(words: Words, ladder: Sequence[Rating], me: str, is_fresh: bool) -> list[Text]:
    """The ladder has only a player's last change, which is a game's own only while that game `is_fresh`."""
    return [
        words.say(
            "ladder.yours",
            None if is_fresh else "plain",
            style="bold",
            rating=each.rating,
            change=Text(f"{each.change:+}", GREEN if each.change >= 0 else RED),
            rank=each.rank,
        )
        for each in ladder
        if each.player == me
    ]


def _row(words: Words, rating: Rating, mine: bool) -> Text:
    if rating.player is None:
        name = words.say("ladder.house", level=words.named(f"level.{rating.name}", rating.name))
    else:
        name = Text.assemble(
            plain(rating.name), (f" · {words('room.program')}" if rating.program else "", MUTED)
        )
    figures = (f"{figure:>10}" for figure in (rating.rating, rating.games, rating.wins))
    line = Text.assemble(f"{'▸' if mine else ' '}{rating.rank:>4}  ", fit_name(name, 35), *figures)
    return Text.assemble(line, style=f"bold {GOLD}" if mine else "")
