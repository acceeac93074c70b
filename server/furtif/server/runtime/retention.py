"""Deletes old rooms and replays, when the operator asks for that."""

import asyncio
import logging

from furtif.server.clock import Clock
from furtif.server.runtime.loaded_rooms import LoadedRooms
from furtif.server.store.interface import StoreError
from furtif.server.store.queries import Store

log = logging.getLogger(__name__)

SWEEP_EVERY = 3600.0
_REPLAYS_AT_ONCE = 100
_ROOMS_A_SWEEP = 100_000


async def keep_sweeping(days: float, store: Store, rooms: LoadedRooms, clock: Clock) -> None:
    while True:
        due = asyncio.Event()
        alarm = clock.call_at(clock.now() + SWEEP_EVERY, due.set)
        try:
            await sweep(clock.unix_time() - days * 86_400, store, rooms)
            await due.wait()
        finally:
            alarm.cancel()


async def sweep(before: float, store: Store, rooms: LoadedRooms) -> None:
    """In small commits, between which the games go on."""
    try:
        while await store.forget_replays(before, _REPLAYS_AT_ONCE):
            pass
        for code in await store.idle_rooms(before, _ROOMS_A_SWEEP):
            await rooms.forget(code, before)
    except StoreError as error:
        log.error("cannot delete old games: %s", error)
