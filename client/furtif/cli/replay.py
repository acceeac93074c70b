"""`furtif replay`."""

import sys
from typing import Annotated

import typer

from furtif.cli.flags import Data, Language, Name, Password, data_folder


def replay(
    file: Annotated[str, typer.Argument(help="A replay's file, or its link.")],
    text: Annotated[
        bool, typer.Option("--text", help="Print the game instead.  [default: into a pipe or a file]")
    ] = False,
    notes: Annotated[bool, typer.Option(help="Show what your bot printed, if it played here.")] = True,
    name: Name = None,
    lang: Language = None,
    password: Password = None,
    data: Data = None,
) -> None:
    """Watch a finished game in this terminal, and play on from any step."""
    from furtif.cli import playing, replay_reading

    folder = data_folder(data)
    bot_notes = replay_reading.bot_notes(file, folder) if notes else {}
    if text or not sys.stdout.isatty():
        replay_reading.print_as_text(file, bot_notes, lang)
    else:
        playing.replay(file, playing.UserFlags(name, lang, folder, password), bot_notes)
