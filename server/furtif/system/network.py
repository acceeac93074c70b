"""Prepares a process for thousands of sockets."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress


def allow_many_sockets() -> int | None:
    """Raises the limit on open files, often 1,024, or 256 on macOS. Returns the new one, if there is one."""
    if sys.platform == "win32":
        return None
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (hard, 10_240):
        with suppress(ValueError, OSError):
            resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
            soft = max(soft, wanted)
            break
    return None if soft < 0 else soft


def fastest_loop() -> Callable[[], asyncio.AbstractEventLoop]:
    with suppress(ImportError):
        import uvloop

        return uvloop.new_event_loop
    return asyncio.new_event_loop
