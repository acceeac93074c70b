"""A node: one term after another, on one port."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import replace
from urllib.parse import urlsplit

from furtif.server.app import ListenError, Running, Settings
from furtif.server.cluster.membership import LeaseLost, term
from furtif.server.mqtt.url import BrokerAddress
from furtif.server.ops.admin import Operator
from furtif.server.store.interface import StoreError
from furtif.server.store.postgres.database import opened

log = logging.getLogger(__name__)

REJOIN_AFTER = 0.25


async def serve(
    url: str,
    broker: BrokerAddress,
    settings: Settings,
    attended: Callable[[Running, Operator], AbstractAsyncContextManager[None]],
) -> None:
    """Until it is cancelled. If the first term cannot begin, raises as `term` does."""
    told: set[str] | None = None
    async with opened(url) as database:
        while True:
            try:
                async with term(database, broker, settings) as now, attended(now.server, now.operator):
                    if told:
                        log.warning("this node is back in the cluster")
                    settings = replace(settings, port=urlsplit(now.server.address).port or settings.port)
                    told = set()
                    _tell(await asyncio.shield(now.ended), told)
            except (LeaseLost, StoreError, ListenError) as error:
                if told is None:
                    raise
                _tell(str(error), told)
            await asyncio.sleep(REJOIN_AFTER)


def _tell(cause: str, told: set[str]) -> None:
    if cause not in told:
        told.add(cause)
        log.warning("this node is out of the cluster, and tries to come back: %s", cause)
