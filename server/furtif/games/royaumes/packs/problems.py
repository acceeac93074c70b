"""What is wrong with a pack, and where."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from furtif.games.royaumes.packs.causes import CAUSES, Severity, Wording

Path = tuple[str | int, ...]
Value = str | int | Wording | tuple[str, ...]
Names = Mapping[tuple[str, str], Wording]
"""What a form calls the things that a file names by id, by slot and id: `("item", "key")`."""

_LINE = Wording("line", "ligne")
_AND = Wording(" and ", " et ")
_COLON = Wording(": ", " : ")


class Problem(NamedTuple):
    path: Path
    code: str
    """A key of `CAUSES`."""
    values: tuple[tuple[str, Value], ...] = ()
    """For the slots of its cause."""
    line: int | None = None

    @property
    def severity(self) -> Severity:
        return CAUSES[self.code].severity

    def cause(self, language: str = "en", names: Names | None = None) -> str:
        """With `names`, it is worded for a form rather than for a file."""

        def shown(slot: str, value: Value) -> str:
            if isinstance(value, Wording):
                return str(getattr(value, language))
            if isinstance(value, tuple):
                return str(getattr(_AND, language)).join(shown("card", each) for each in value)
            return shown(slot, name) if (name := (names or {}).get((slot, str(value)))) else str(value)

        wording = CAUSES[self.code].in_file if names is None else CAUSES[self.code].in_form
        template: str = getattr(wording, language)
        return template.format_map({slot: shown(slot, value) for slot, value in self.values})

    def told(self, language: str = "en") -> str:
        """One printable line, with its place in the file."""
        place = ".".join(str(part + 1 if isinstance(part, int) else part) for part in self.path)
        line = f"{getattr(_LINE, language)} {self.line}" if self.line else ""
        remark = "note" if self.severity == "note" else ""
        text = getattr(_COLON, language).join(filter(None, [line, place, remark, self.cause(language)]))
        return "".join(each if each.isprintable() else "?" for each in text)

    def __str__(self) -> str:
        return self.told()


def problem(path: Path, code: str, /, **values: Value) -> Problem:
    return Problem(path, code, tuple(values.items()))


class PackError(Exception):
    """A file that cannot be played."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__(problems)
        self.problems = problems

    def __str__(self) -> str:
        return "; ".join(map(str, self.problems))
