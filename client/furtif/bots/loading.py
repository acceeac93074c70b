"""Finds the bot in a file. `load` runs the file, so it is called only in the bot's own process."""

import inspect
import sys
from collections.abc import Callable
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any, NamedTuple, Self

from furtif.bots import faults
from furtif.bots.program import Program, command_for
from furtif.system.encodings import UnknownEncoding, decode
from furtif.system.failure import Failure

Choose = Callable[..., object]


class BotFile(NamedTuple):
    """A bot as the command line names it: a file, and perhaps one name in it."""

    path: Path
    pick: str | None = None
    label: str | None = None
    """A name to go by, rather than the file's."""

    @classmethod
    def parse(cls, typed: str) -> Self:
        """`file.py`, or `file.py:name`."""
        file, _, pick = typed.rpartition(":")
        bot = cls(Path(file), pick) if file and pick.isidentifier() else cls(Path(typed))
        try:
            if not bot.path.is_file():
                raise Failure(f"{bot.path}: {'not a file' if bot.path.exists() else 'no such file'}")
        except OSError as error:
            raise Failure(f"{bot.path}: {error.strerror}") from None
        return bot

    @property
    def name(self) -> str:
        return self.label or (f"{self.path.stem}:{self.pick}" if self.pick else self.path.stem)

    def __str__(self) -> str:
        return str(self.path)


Bot = BotFile | Program
"""Both have a `path`, a `name`, and a `label` that sets the name: `bot._replace(label="red")`."""


def read_bot(typed: str) -> Bot:
    """`file.py`, `file.py:name` or `exec:COMMAND`. Raises `Failure`."""
    return Program.parse(typed.removeprefix("exec:")) if typed.startswith("exec:") else BotFile.parse(typed)


class LoadedBot(NamedTuple):
    for_a_game: Callable[[], Choose]
    takes_events: bool


def load(file: BotFile) -> LoadedBot:
    """Raises `Failure`."""
    bot = _find(_run(file.path), file)
    is_class = isinstance(bot, type)
    if not is_class:
        choose = getattr(bot, "choose", bot)
        return LoadedBot(lambda: choose, _takes_events(choose, file))
    if not _accepts(bot):
        raise Failure(f"{file.path}: {bot.__name__}() is made once a game, so it must need no arguments")
    needs_self = inspect.isfunction(inspect.getattr_static(bot, "choose"))
    return LoadedBot(lambda: bot().choose, _takes_events(bot.choose, file, needs_self))


def _run(path: Path) -> ModuleType:
    """As `python FILE` would, but not as `__main__`."""
    whole = path.resolve()
    if path.suffix.lower() not in (".py", ""):
        raise Failure(f'{path}: a Python bot ends in .py; give a program as "exec:{command_for(path)}"')
    try:
        code = _compile(whole.read_bytes(), whole)
    except OSError as error:
        raise Failure(f"{path}: {error.strerror}") from None
    except UnknownEncoding as error:
        raise Failure(f"cannot load {path}:{error.line}: {error}") from None
    except Exception as error:
        raise _unloadable(error, path) from None
    module = ModuleType("furtif_bot" if whole.stem in sys.modules else whole.stem)
    module.__file__ = str(whole)
    sys.modules[module.__name__] = module
    sys.path.insert(0, str(whole.parent))
    sys.argv = [str(path)]
    try:
        exec(code, vars(module))
    except BaseException as error:
        raise _unloadable(error, path) from None
    return module


def _unloadable(error: BaseException, path: Path) -> faults.LoadFailure:
    fault = faults.raised(error, path)
    return faults.LoadFailure(fault._replace(kind="unloadable", cause=f"cannot load {fault}"))


def _compile(source: bytes, path: Path) -> CodeType:
    try:
        return compile(source, path, "exec")  # UTF-8, or what a coding line says
    except (SyntaxError, ValueError):
        return compile(decode(source), path, "exec")


def _find(module: ModuleType, file: BotFile) -> Any:
    names = vars(module)
    if name := file.pick or ("choose" if "choose" in names else None):
        if name not in names:
            raise Failure(f"{file.path} has nothing called {name}")
        bot = names[name]
        if not (_has_choose(bot) or (callable(bot) and not inspect.isclass(bot))):
            raise Failure(f"{file.path}: {name} is not a function, nor a class with a choose method")
        return bot
    classes = {each: name for name, each in names.items() if inspect.isclass(each) and _has_choose(each)}
    found = [each for each in classes if each.__module__ == module.__name__] or list(classes)
    if not found:
        raise Failure(f"{file.path} has no bot: write def choose(view, prompt), or a class with that method")
    if len(found) > 1:
        listed = [classes[each] for each in found]
        example = f"{file.path}:{listed[-1]}"
        raise Failure(f"{file.path} has several bots ({', '.join(listed)}); pick one, as in {example}")
    return found[0]


def _has_choose(thing: object) -> bool:
    return callable(getattr(thing, "choose", None))


def _takes_events(choose: Choose, file: BotFile, needs_self: bool = False) -> bool:
    given = ["self"] * needs_self + ["view", "prompt"]
    if _accepts(choose, *given, events=[]) and "events" in inspect.signature(choose).parameters:
        return True
    if _accepts(choose, *given):
        return False
    wanted, name = ", ".join(given), getattr(choose, "__name__", "choose")
    raise Failure(f"{file.path}: {name} must take ({wanted}) or ({wanted}, events)")


def _accepts(function: Choose, *arguments: object, **named: object) -> bool:
    try:
        inspect.signature(function).bind(*arguments, **named)
    except TypeError:
        return False
    except ValueError:  # compiled code may have no signature to read
        return not named
    return True
