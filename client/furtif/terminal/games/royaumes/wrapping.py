"""Breaks text into lines between its dotted parts, so that a price or a warning stays in one piece."""

from rich.console import Console
from rich.text import Text

from furtif.terminal.words import dotted

_DOT = " · "


def wrapped(console: Console, text: Text, width: int, indent: int = 0) -> list[Text]:
    """`indent` is for the lines that continue another."""
    width, lines = max(width, indent + 2), []
    for paragraph in text.split("\n", allow_blank=True):
        rows: list[Text] = []
        for part in paragraph.split(_DOT, allow_blank=True):
            room = width - indent * (len(rows) > 1)
            if rows and rows[-1].cell_len + len(_DOT) + part.cell_len <= room:
                rows[-1] = dotted([rows[-1], part])
            elif not rows and part.cell_len <= width:
                rows.append(part)
            else:
                for row in part.wrap(console, width - indent, overflow="fold", no_wrap=False):
                    row.rstrip()
                    rows.append(row)
        lines += [Text.assemble(" " * indent * bool(number), row) for number, row in enumerate(rows)]
    return lines
