"""What a bot did wrong, and where in its own code."""

import sysconfig
import traceback
from pathlib import Path
from typing import Literal, NamedTuple

Kind = Literal["raised", "illegal", "hung", "died"]

_LONGEST_CAUSE = 300
_LIBRARIES = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]


class Fault(NamedTuple):
    kind: Kind
    where: str
    """`file:line`, or the file alone."""
    cause: str

    @property
    def is_fatal(self) -> bool:
        """The bot's process is gone."""
        return self.kind in ("hung", "died")

    def __str__(self) -> str:
        return f"{self.where}: {self.cause}"


def raised(error: BaseException, file: Path) -> Fault:
    """Blames the innermost line that the bot's author wrote: in `file`, or in a module beside it."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
    own = [place(name, line) for name, line in places if _is_own(Path(name), file.resolve())]
    return Fault("raised", own[-1] if own else str(file), one_line(_described(error)))


def place(file: str, line: int | None) -> str:
    path = Path(file)
    shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    return f"{shown}:{line}" if line else str(shown)


def one_line(text: str) -> str:
    line = "".join(each if each.isprintable() else "?" for each in " ".join(text.split()))
    return line if len(line) <= _LONGEST_CAUSE else f"{line[:_LONGEST_CAUSE]}..."


def _described(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return f"it called sys.exit({'' if error.code is None else repr(error.code)})"
    try:
        message = error.msg if isinstance(error, SyntaxError) else str(error)
    except Exception:
        message = ""
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def _is_own(path: Path, file: Path) -> bool:
    libraries = [*_LIBRARIES, Path(__file__).parent]
    return path == file or (path.is_relative_to(file.parent) and not any(map(path.is_relative_to, libraries)))
