"""Finds the line of a file that a problem is about."""

import re
from collections.abc import Sequence

from furtif.games.royaumes.packs.problems import Path, Problem
from furtif.games.royaumes.packs.spelling import ALIASES, folded

_KEY = r"""(?:[\w-]+|"[^"]*"|'[^']*')"""
_KEYS = rf"{_KEY}(?:\s*\.\s*{_KEY})*"
_HEADER = re.compile(rf"\s*\[(\[?)\s*({_KEYS})\s*\]")
_ASSIGNMENT = re.compile(rf"\s*({_KEYS})\s*=")


def located(problems: Sequence[Problem], text: str) -> list[Problem]:
    """With the line of each problem's key, or else of the nearest table that holds it; in that order."""
    lines = _lines_by_path(text)

    def line_of(path: Path) -> int | None:
        return next((lines[path[:size]] for size in range(len(path), 0, -1) if path[:size] in lines), None)

    found = dict.fromkeys(each._replace(line=each.line or line_of(each.path)) for each in problems)

    def is_repeated(problem: Problem) -> bool:
        """A text that is given once has its problems in both languages."""
        return problem.path[-1:] == ("fr",) and problem._replace(path=(*problem.path[:-1], "en")) in found

    return sorted((each for each in found if not is_repeated(each)), key=lambda each: each.line or 0)


def _lines_by_path(text: str) -> dict[Path, int]:
    """`tomllib` keeps no positions, so the text is scanned again for headers and keys."""
    lines: dict[Path, int] = {}
    lengths: dict[Path, int] = {}
    table: Path = ()
    in_string = False
    for number, line in enumerate(text.split("\n"), 1):
        path: Path = ()
        if not in_string and (header := _HEADER.match(line)):
            table = _in_last_entries(_path((), header[2]), lengths)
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


def _in_last_entries(keys: Path, lengths: dict[Path, int]) -> Path:
    """A header that goes through a list of tables means the last table of that list."""
    path: Path = ()
    for key in keys:
        path = (*path, lengths[path] - 1, key) if path in lengths else (*path, key)
    return path


def _path(table: Path, keys: str) -> Path:
    for key in re.findall(_KEY, keys):
        name = folded(key.strip("\"'"))
        table += (ALIASES.get(name, name) if table[-1:] == ("cards",) else name,)
    return table
