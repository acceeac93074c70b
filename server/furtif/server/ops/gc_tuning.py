"""Garbage collection for a process that serves.

Left to itself, Python walks every object now and then, which at 10,000 sockets stops all tables for a second.
Rooms and sockets leave no cycles, so here only young objects are walked, and often. The old ones are walked
only if memory has doubled, and is far more than the load explains.
"""

import asyncio
import gc
import sys
from collections.abc import Callable

_YOUNG_EVERY = 0.05
_OLD_EVERY = 100
"""Young collections between two looks at the memory in use."""
_SLACK, _BLOCKS_EACH = 50_000, 500
"""Blocks of memory. A connection or a room takes about 200."""
_NEVER = 1 << 30


async def keep_collecting(load: Callable[[], int]) -> None:
    """`load` counts the connections and the rooms."""
    if (
        not gc.get_freeze_count()
    ):  # or a node would keep for ever what it dropped when it last left the cluster
        gc.freeze()
    gc.set_threshold(20_000, 10, _NEVER)
    at_start, in_use = sys.getallocatedblocks(), 0
    while True:
        for _ in range(_OLD_EVERY):
            await asyncio.sleep(_YOUNG_EVERY)
            gc.collect(1)
        if sys.getallocatedblocks() - at_start > max(2 * in_use, _BLOCKS_EACH * load()) + _SLACK:
            gc.collect()
            in_use = sys.getallocatedblocks() - at_start
