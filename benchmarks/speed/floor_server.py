"""The floor: a bare `websockets` server, with no rules, checks or store.

A seat connects to `/TABLE/SEAT`. Each request lists the frames to send, and ends with padding.
"""

import asyncio
import struct
from collections import defaultdict
from contextlib import suppress
from functools import cache

from websockets import ConnectionClosed
from websockets.asyncio.server import ServerConnection, serve

from furtif.bench.engine import run

ORDER = struct.Struct("!BI?")
"""To which seat, how many bytes, and whether this is the frame that shows the action."""

_tables: defaultdict[str, dict[int, ServerConnection]] = defaultdict(dict)


@cache
def _frame(size: int, tells: bool) -> bytes:
    return bytes([tells]) * size


async def _attend(connection: ServerConnection) -> None:
    assert connection.request
    _, table, own_seat = connection.request.path.split("/")
    seats = _tables[table]
    seats[int(own_seat)] = connection
    with suppress(ConnectionClosed):
        await connection.send(b"seated")
        while True:
            request = await connection.recv(decode=False)
            for seat, size, tells in ORDER.iter_unpack(request[1 : 1 + request[0] * ORDER.size]):
                await seats[seat].send(_frame(size, tells))


async def _serve() -> None:
    async with serve(_attend, "127.0.0.1", 0, compression=None, backlog=1024) as server:
        host, port = server.sockets[0].getsockname()
        print(f"The floor is serving at http://{host}:{port}", flush=True)
        await asyncio.Event().wait()


if __name__ == "__main__":
    run(_serve())
