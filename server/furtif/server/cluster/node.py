"""A node: it joins the cluster, and joins again on the same port whenever its membership ends."""

import asyncio
import logging
from dataclasses import replace
from urllib.parse import urlsplit

from furtif.server.app import ListenError, Operations, Settings, operated
from furtif.server.cluster.membership import LeaseLost, joined
from furtif.server.store.interface import StoreError
from furtif.server.store.postgres.database import opened

log = logging.getLogger(__name__)

REJOIN_AFTER = 0.25


async def serve_as_a_node(url: str, settings: Settings, operations: Operations) -> None:
    """Until it is cancelled. If it cannot join the first time, it raises as `joined` does."""
    assert operations.broker
    broker, logged, has_joined = operations.broker, set[str](), False
    async with opened(url) as database:
        while True:
            try:
                async with joined(database, broker, settings) as member, operated(member.server, operations):
                    if logged:
                        log.warning("this node is back in the cluster")
                    settings = replace(settings, port=urlsplit(member.server.address).port or settings.port)
                    operations = replace(operations, on_ready=lambda *_: None)
                    logged, has_joined = set(), True
                    _log_once(await asyncio.shield(member.ended), logged)
            except (LeaseLost, StoreError, ListenError) as error:
                if not has_joined:
                    raise
                _log_once(str(error), logged)
            await asyncio.sleep(REJOIN_AFTER)


def _log_once(cause: str, logged: set[str]) -> None:
    if cause not in logged:
        logged.add(cause)
        log.warning("this node is out of the cluster, and tries to come back: %s", cause)
