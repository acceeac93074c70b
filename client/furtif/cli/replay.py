"""`furtif replay`."""

from typing import Annotated

import typer

from furtif.cli.flags import Data, Language, Name, Password, data_folder


def replay(
    file: Annotated[str, typer.Argument(help="A replay's file, or its link.")],
    name: Name = None,
    lang: Language = None,
    password: Password = None,
    data: Data = None,
) -> None:
    """Watch a finished game in this terminal, and play on from any step."""
    from furtif.cli import playing

    playing.replay(file, playing.UserFlags(name, lang, data_folder(data), password))
