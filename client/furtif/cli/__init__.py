"""The `furtif` command: the only package that knows both the server and the clients."""

from furtif.cli.commands import main

__all__ = ["main"]
