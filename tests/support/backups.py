"""`furtif backup` of the test's server, and its restoring as docs/hosting.md describes it."""

import asyncio

from furtif.cli.backup import backup


async def back_up(site):
    """Returns the data folder that holds the copy."""
    (folder := site.folder.with_name("restored")).mkdir()
    await asyncio.to_thread(backup, folder / "furtif.db", site.folder)
    return folder


async def restore(site, folder):
    await site.stop()
    site.folder = folder
    await site.start()
