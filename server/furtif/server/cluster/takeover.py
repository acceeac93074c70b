"""When a node stops, each of the others loads its own players' rooms, which spreads them over the nodes."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import TypeVar

from furtif.protocol.errors import Refusal
from furtif.server.app import Core
from furtif.server.cluster.leases import RENEW_EVERY, Leases
from furtif.server.lobby.accounts import RESTORED_FOR
from furtif.server.runtime.ownership import HeldElsewhere, NodeStopped
from furtif.server.store.interface import StoreError

log = logging.getLogger(__name__)

T = TypeVar("T")

_LOADED_AT_ONCE = 8


async def take_over_rooms(core: Core, leases: Leases, players: set[str]) -> None:
    async def load() -> None:
        while codes:
            with suppress(Refusal, HeldElsewhere):
                await _retrying(leases, partial(core.rooms.get, codes.pop()))

    since = core.services.clock.unix_time() - RESTORED_FOR
    codes = await _retrying(leases, partial(leases.unheld_rooms, players, since))
    await asyncio.gather(*(load() for _ in range(_LOADED_AT_ONCE)))


async def _retrying(leases: Leases, work: Callable[[], Awaitable[T]]) -> T:
    while leases.are_good:
        try:
            return await work()
        except StoreError as error:
            log.error("cannot take over a stopped node's rooms yet: %s", error)
            await asyncio.sleep(RENEW_EVERY)
    raise NodeStopped
