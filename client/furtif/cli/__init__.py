"""The `furtif` command: flags and output, with one module a command.

So that `--help` is quick, a command imports what is slow only when it runs: `play.py` has the flags, for
example, and imports `playing.py`.
"""

from furtif.cli.commands import main

__all__ = ["main"]
