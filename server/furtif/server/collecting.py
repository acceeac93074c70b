"""Garbage collection for a process that serves.

Left to itself, Python walks every object now and then, which at 10,000 sockets stops all tables for
long. Here young objects are walked often, and old ones only once memory has doubled.
"""

import asyncio
import gc
import sys

_YOUNG_EVERY = 0.05
_OLD_EVERY = 100
"""Young collections between two looks at the memory in use."""
_SLACK = 50_000
"""Blocks of memory, or about 4 MiB."""
_NEVER = 1 << 30


async def keep_collecting() -> None:
    gc.freeze()
    gc.set_threshold(20_000, 10, _NEVER)
    at_start = in_use = sys.getallocatedblocks()
    while True:
        for _ in range(_OLD_EVERY):
            await asyncio.sleep(_YOUNG_EVERY)
            gc.collect(1)
        if sys.getallocatedblocks() - at_start > 2 * max(0, in_use - at_start) + _SLACK:
            gc.collect()
            in_use = sys.getallocatedblocks()
