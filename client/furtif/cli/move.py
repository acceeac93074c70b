"""`furtif move`."""

from typing import Annotated

from furtif.cli.flags import Data, data_folder, server_flag
from furtif.system.failure import Failure, needing_the_cluster_extra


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
