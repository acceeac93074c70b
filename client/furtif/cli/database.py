"""`furtif backup` and `furtif move`, which copy a server's database."""

from pathlib import Path
from typing import Annotated

import typer

from furtif.cli.flags import Data, data_folder, server_flag
from furtif.system.failure import Failure, needing_the_cluster_extra


def backup(file: Annotated[Path, typer.Argument(help="The copy to make.")], data: Data = None) -> None:
    """Copy a server's database, even while it runs."""
    from furtif.server.store.interface import StoreError
    from furtif.server.store.sqlite.file import DATABASE, back_up

    try:
        back_up(data_folder(data), file.expanduser())
    except StoreError as error:
        raise Failure(error) from None
    print(f"Backed up to {file}. To restore it, copy it into an empty data folder as {DATABASE}.")


def move(
    database: Annotated[str, server_flag("database", "An empty PostgreSQL database.", metavar="URL")],
    data: Data = None,
) -> None:
    """Copy a stopped server's players, games and replays into PostgreSQL, for a cluster."""
    import asyncio

    from furtif.server.store.interface import StoreError

    with needing_the_cluster_extra():
        from furtif.server.cluster import import_sqlite

    try:
        counts = asyncio.run(import_sqlite.move(data_folder(data), database))
    except StoreError as error:
        raise Failure(error) from None
    moved = ", ".join(f"{table}: {counts[table]:,}" for table in ("players", "rooms", "replays"))
    print(f"Moved ({moved}). The data folder still has its copy; serve with --database from now on.")
