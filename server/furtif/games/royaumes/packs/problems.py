"""What is wrong with a pack, and where."""

import re
import unicodedata
from collections.abc import Collection, Sequence
from difflib import get_close_matches
from typing import NamedTuple

Path = tuple[str | int, ...]

ALIASES = {"as": "ace", "valet": "jack", "dame": "queen", "roi": "king"}
"""Cards may go by their French names."""

_KEY = r"""(?:[\w-]+|"[^"]*"|'[^']*')"""
_KEYS = rf"{_KEY}(?:\s*\.\s*{_KEY})*"
_HEADER = re.compile(rf"\s*\[(\[?)\s*({_KEYS})\s*\]")
_ASSIGNMENT = re.compile(rf"\s*({_KEYS})\s*=")


class Problem(NamedTuple):
    path: Path
    cause: str
    line: int | None = None

    def __str__(self) -> str:
        place = ".".join(str(part + 1 if isinstance(part, int) else part) for part in self.path)
        parts = [f"line {self.line}" if self.line else "", place, self.cause]
        return "".join(each if each.isprintable() else "?" for each in ": ".join(filter(None, parts)))


class PackError(Exception):
    """A file that cannot be played."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(problems)
        self.problems = problems

    def __str__(self) -> str:
        return "; ".join(map(str, self.problems))


def folded(name: str) -> str:
    """A key or an id, whatever its case, accents and spacing."""
    letters = unicodedata.normalize("NFKD", name.casefold().replace("œ", "oe"))
    words = re.split(r"[\s_-]+", "".join(each for each in letters if not unicodedata.combining(each)).strip())
    return "_".join(words)


def suggestion(wrong: str, known: Collection[str]) -> str:
    if close := get_close_matches(wrong, known, n=1):
        return f"did you mean '{close[0]}'?"
    return f"expected one of: {', '.join(known)}" if 0 < len(known) <= 25 else "none is defined by that name"


def located(problems: Sequence[Problem], text: str) -> list[Problem]:
    """With the line of each problem's key, or else of the nearest table that holds it; in that order."""
    lines = _lines_by_path(text)

    def line_of(path: Path) -> int | None:
        return next((lines[path[:size]] for size in range(len(path), 0, -1) if path[:size] in lines), None)

    found = (problem._replace(line=problem.line or line_of(problem.path)) for problem in problems)
    return sorted(dict.fromkeys(found), key=lambda problem: problem.line or 0)


def _lines_by_path(text: str) -> dict[Path, int]:
    """`tomllib` keeps no positions, so the text is scanned again for headers and keys."""
    lines: dict[Path, int] = {}
    lengths: dict[Path, int] = {}
    table: Path = ()
    in_string = False
    for number, line in enumerate(text.split("\n"), 1):
        path: Path = ()
        if not in_string and (header := _HEADER.match(line)):
            table = _path((), header[2])
            if header[1]:
                lengths[table] = lengths.get(table, 0) + 1
                table = (*table, lengths[table] - 1)
            path = table
        elif not in_string and (assignment := _ASSIGNMENT.match(line)):
            path = _path(table, assignment[1])
        for size in range(1, len(path) + 1):
            lines.setdefault(path[:size], number)
        in_string ^= (line.count('"""') + line.count("'''")) % 2 == 1
    return lines


def _path(table: Path, keys: str) -> Path:
    for key in re.findall(_KEY, keys):
        name = folded(key.strip("\"'"))
        table += (ALIASES.get(name, name) if table[-1:] == ("cards",) else name,)
    return table
