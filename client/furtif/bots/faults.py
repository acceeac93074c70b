"""What a bot did wrong, and where in its own code."""

import json
import re
import sysconfig
import traceback
from itertools import dropwhile
from pathlib import Path
from types import FrameType
from typing import Literal, NamedTuple

from furtif.protocol.wire import Json
from furtif.system.failure import Failure

Kind = Literal["raised", "illegal", "hung", "died", "unloadable"]

_LONGEST_CAUSE = 300
_LONGEST_TRACEBACK = 4000
_MOST_LISTED = 12
_LIBRARIES = [Path(sysconfig.get_path(name)) for name in ("stdlib", "purelib", "platlib")]


class Fault(NamedTuple):
    kind: Kind
    where: str
    """`file:line`, the file alone, or a program's command."""
    cause: str
    traceback: str = ""
    """Where it raised or was stuck. For a process that died, the last that it printed."""
    view: Json | None = None
    """With the `prompt`, what it had been asked. None if it failed before any decision."""
    prompt: Json | None = None

    @property
    def is_fatal(self) -> bool:
        """The bot's process is gone."""
        return self.kind in ("hung", "died", "unloadable")

    def __str__(self) -> str:
        return self.cause if self.kind == "unloadable" else f"{self.where}: {self.cause}"


class LoadFailure(Failure):
    """A bot cannot be started. The one argument is its `unloadable` fault, whose cause names the bot."""

    @property
    def fault(self) -> Fault:
        fault: Fault = self.args[0]
        return fault


def raised(error: BaseException, file: Path) -> Fault:
    """Blames the innermost line that the bot's author wrote: in `file`, or in a module beside it."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno))
    own = [place(name, line) for name, line in places if _is_own(Path(name), file.resolve())]
    whole = traceback.TracebackException.from_exception(error)
    whole.stack = _without_our_frames(whole.stack)
    told = end_of("".join(whole.format()))
    return Fault("raised", own[-1] if own else str(file), one_line(_described(error)), told)


def hung(where: str, prompt: Json, within: float, stuck_at: FrameType | None = None) -> Fault:
    stack = traceback.extract_stack(stuck_at) if stuck_at else traceback.StackSummary()
    frames = _without_our_frames(stack).format()
    told = end_of("".join(["When its time ran out (most recent call last):\n", *frames])) if frames else ""
    return Fault("hung", where, f"no answer to {_called(prompt)} in {within:.3g} s", told)


def illegal(where: str, did: str, prompt: Json) -> Fault:
    """`did` is what the bot did, such as "it returned None"."""
    legal = [json.dumps(action) for action in prompt["legal"]]
    more = f" and {len(legal) - _MOST_LISTED} more" if len(legal) > _MOST_LISTED else ""
    listed = ", ".join(legal[:_MOST_LISTED])
    return Fault("illegal", where, f"{one_line(did)} to {_called(prompt)}; legal: {listed}{more}")


def end_of(text: str) -> str:
    """As much of a traceback as is kept."""
    kept = printable(text).strip("\n")
    return kept if len(kept) <= _LONGEST_TRACEBACK else f"...{kept[-_LONGEST_TRACEBACK:]}"


def printable(text: str) -> str:
    """A bot's text, safe to show in a terminal. Its colours are dropped."""
    plain = re.sub(r"\x1b\[[0-9;]*m|\r(?=\n)", "", text).expandtabs(4)
    return "".join(each if each.isprintable() or each == "\n" else "?" for each in plain)


def place(file: str, line: int | None) -> str:
    path = Path(file)
    shown = path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path
    return f"{shown}:{line}" if line else str(shown)


def one_line(text: str) -> str:
    line = "".join(each if each.isprintable() else "?" for each in " ".join(text.split()))
    return line if len(line) <= _LONGEST_CAUSE else f"{line[:_LONGEST_CAUSE]}..."


def _called(prompt: Json) -> str:
    return f"{'an' if prompt['kind'][0] in 'aeiou' else 'a'} {prompt['kind']} prompt"


def _described(error: BaseException) -> str:
    if isinstance(error, SystemExit):
        return f"it called sys.exit({'' if error.code is None else repr(error.code)})"
    try:
        message = error.msg if isinstance(error, SyntaxError) else str(error)
    except Exception:
        message = ""
    return f"{type(error).__name__}: {message}" if message else type(error).__name__


def _without_our_frames(stack: traceback.StackSummary) -> traceback.StackSummary:
    """Drops those that load and call the bot."""
    ours = [str(Path(__file__).with_name(name)) for name in ("bot_process.py", "loading.py")]
    from_ours = dropwhile(lambda frame: frame.filename not in ours, stack)
    return traceback.StackSummary.from_list([frame for frame in from_ours if frame.filename not in ours])


def _is_own(path: Path, file: Path) -> bool:
    libraries = [*_LIBRARIES, Path(__file__).parent]
    return path == file or (path.is_relative_to(file.parent) and not any(map(path.is_relative_to, libraries)))
