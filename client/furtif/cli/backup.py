"""`furtif backup`."""

from pathlib import Path
from typing import Annotated

import typer

from furtif.cli.flags import Data, data_folder
from furtif.system.failure import Failure


def backup(file: Annotated[Path, typer.Argument(help="The copy to make.")], data: Data = None) -> None:
    """Copy a server's database, even while it runs."""
    from furtif.server.store.interface import StoreError
    from furtif.server.store.sqlite.file import DATABASE, back_up

    try:
        back_up(data_folder(data), file.expanduser())
    except StoreError as error:
        raise Failure(error) from None
    print(f"Backed up to {file}. To restore it, copy it into an empty data folder as {DATABASE}.")
