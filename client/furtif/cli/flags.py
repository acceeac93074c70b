"""The flags that several commands share."""

from pathlib import Path
from typing import Annotated

import platformdirs
import typer

Data = Annotated[
    Path | None,
    typer.Option(metavar="DIR", envvar="FURTIF_DATA", help="The data folder.  [default: your user's]"),
]
Password = Annotated[
    str | None, typer.Option(envvar="FURTIF_PASSWORD", help="The server's, if it has one. It is needed once.")
]


def data_folder(given: Path | None) -> Path:
    return given.expanduser() if given else platformdirs.user_data_path("furtif", appauthor=False)
