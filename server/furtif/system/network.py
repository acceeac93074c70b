"""Prepares a process for thousands of sockets."""

import asyncio
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import Any

_ERROR_NETNAME_DELETED = 64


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


def survive_failed_accepts(loop: asyncio.AbstractEventLoop) -> None:
    """Windows's loop closes a listener for good when one `accept` fails (CPython issue 93821).

    A client that gives up while it connects is enough. This makes that loop try again, as the others do.
    """
    proactor: Any = getattr(loop, "_proactor", None)

    async def accept(listener: socket.socket) -> object:
        while True:
            try:
                return await type(proactor).accept(proactor, listener)
            except OSError as error:
                if listener.fileno() == -1:
                    raise
                client_left = (
                    isinstance(error, ConnectionError)
                    or getattr(error, "winerror", None) == _ERROR_NETNAME_DELETED
                )
            await asyncio.sleep(0 if client_left else 1)

    if proactor:
        proactor.accept = lambda listener: loop.create_task(accept(listener))


def fastest_loop() -> Callable[[], asyncio.AbstractEventLoop]:
    with suppress(ImportError):
        import uvloop

        return uvloop.new_event_loop
    return asyncio.new_event_loop
