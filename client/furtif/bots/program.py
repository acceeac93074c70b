"""A bot in any language, as the command line names it: `exec:COMMAND`."""

import os
import shlex
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple, Self

from furtif.system.failure import Failure

_RUNNERS = {
    **dict.fromkeys([".js", ".mjs", ".cjs", ".ts"], "node"),
    ".dll": "dotnet",
    ".go": "go run",
    ".jar": "java -jar",
    ".java": "java",
    ".jl": "julia",
    ".lua": "lua",
    ".php": "php",
    ".pl": "perl",
    ".ps1": "pwsh",
    ".py": "python",
    ".r": "Rscript",
    ".rb": "ruby",
    ".sh": "sh",
}
"""What usually runs a file, by its suffix. It serves only to name a program and to word advice."""


class Program(NamedTuple):
    """A command, split into words. It runs in the current folder, with no shell."""

    words: tuple[str, ...]
    label: str | None = None
    """A name to go by, rather than that of its `path`."""

    @classmethod
    def parse(cls, command: str) -> Self:
        """Quotes group words, as in a shell. A command that is all one file's path needs none."""
        if os.path.isfile(command):  # noqa: PTH113 (unlike Path's, it takes a name that is too long)
            return cls((command,))
        lexer = shlex.shlex(command, posix=True)
        lexer.whitespace_split, lexer.commenters = True, ""
        if sys.platform == "win32":
            lexer.escape = ""  # a backslash is part of a path
        try:
            words = tuple(os.path.expanduser(word) for word in lexer)  # noqa: PTH111 (a word may be no path)
        except ValueError as error:
            raise Failure(f"exec:{command}: {str(error).lower()}") from None
        if not (words and words[0]):
            raise Failure('exec: takes a command, in quotes if it has spaces: "exec:node mybot.mjs"')
        return cls(words)

    @property
    def path(self) -> Path:
        """The word that most likely is the bot: the script in `node bot.js`, the class in `java Bot`."""
        first, *others = self.words
        scripts = [word for word in self.words if Path(word).suffix.lower() in _RUNNERS and "\n" not in word]
        classes = [word for word in others if word.isidentifier()] if Path(first).stem == "java" else []
        return Path([*scripts, *classes[-1:], first][0])

    @property
    def name(self) -> str:
        return self.label or self.path.stem or self.words[0]

    def __str__(self) -> str:
        return joined(*self.words)


def command_for(file: Path) -> str:
    """The usual command that runs a file."""
    if runner := _RUNNERS.get(file.suffix.lower()):
        return f"{runner} {shlex.quote(file.as_posix())}"
    return shlex.quote(file.as_posix() if file.parent != Path() else f"./{file}")


def joined(*words: str) -> str:
    """As they are typed in this system's shell."""
    return subprocess.list2cmdline(words) if sys.platform == "win32" else shlex.join(words)
