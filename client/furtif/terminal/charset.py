"""Lets Textual, which assumes UTF-8, read and draw in a terminal that has another encoding."""

import codecs
import io
import sys
import unicodedata
from functools import partial
from typing import TextIO

from rich.cells import cell_len

from furtif.texts import Texts

_DRAWN_AS = {
    "-": "─━┄–—−",
    "=": "═≡",
    "|": "│║┃▌",
    "+": "╭╮╰╯┌┐└┘╔╗╚╝├┤┬┴┼",
    ">": "▸→›",
    "<": "◂←‹",
    "^": "▲↑",
    "v": "▼↓✓",
    "*": "●★◆•",
    "o": "○◇œ",
    "O": "Œ",
    "n": "∩",
    "#": "█▉▊▋▍▎▏▁▂▃▄▅▆▇▀",
    "'": "’‘",
    '"': "“”",
    ".": "…·",
}
_HANDLER = "furtif.look_alike"


def adapt_to_the_terminal(words: Texts) -> None:
    """Call it before an app runs. Windows needs nothing: its console takes Unicode."""
    if sys.platform != "win32" and sys.__stdin__ and isinstance(sys.__stderr__, io.TextIOWrapper):
        from textual.drivers import linux_driver

        # The driver has no setting for this, and stops the app at the first byte that is not UTF-8.
        decoder = partial(codecs.getincrementaldecoder(sys.__stdin__.encoding), errors="replace")
        vars(linux_driver)["getincrementaldecoder"] = lambda _: decoder
        look_alikes(sys.__stderr__, words)  # where Textual draws


def look_alikes(stream: TextIO, words: Texts) -> None:
    """Has a stream write a look-alike for each sign that its encoding lacks."""
    signs = {sign: drawn for drawn, group in _DRAWN_AS.items() for sign in group}
    signs |= zip("♠♥♦♣", words("suits.letters").split(), strict=True)
    codecs.register_error(_HANDLER, partial(_replace, signs))
    if isinstance(stream, io.TextIOWrapper):
        stream.reconfigure(errors=_HANDLER)


def _replace(signs: dict[str, str], error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeEncodeError)
    missing = error.object[error.start : error.end]
    return "".join(signs.get(each) or _unaccented(each) for each in missing), error.end


def _unaccented(character: str) -> str:
    """As wide as the character, so that columns stay aligned."""
    width = cell_len(character)
    return (
        unicodedata.normalize("NFKD", character).encode("ascii", "ignore").decode()[:width].ljust(width, "?")
    )
