"""How soon the command answers, and how soon a server takes players."""

import subprocess
import sys
from contextlib import closing
from time import perf_counter
from typing import NamedTuple

import msgpack

from benchmarks.soaking import LOOPBACK, Server, own_server
from benchmarks.speed.filling import StoredGame, fill
from furtif.bench.connections import Connector
from furtif.bench.counters import Counters
from furtif.bench.progress import Bar
from furtif.bench.rest_table import ask, type_of
from furtif.client.address import Address
from furtif.protocol.codec import MSGPACK
from furtif.system.failure import Failure


class Restarts(NamedTuple):
    seconds: list[float]
    store_mib: float


def help_seconds() -> float:
    began = perf_counter()
    subprocess.run([sys.executable, "-m", "furtif.cli", "--help"], stdout=subprocess.DEVNULL, check=True)
    return perf_counter() - began


async def healthy_seconds() -> float:
    """With a new data folder."""
    async with own_server("--host", LOOPBACK) as server:
        return await server.start()


async def restarts(live: int, finished: int, count: int, bar: Bar) -> Restarts:
    """Each is from the launch until a live game's four players are back, and a move of theirs is durable."""
    async with own_server("--host", LOOPBACK) as server:
        filled = await fill(server.data, finished, live, lambda share: bar.show("Filling a store", share))
        size = sum(path.stat().st_size for path in server.data.iterdir())
        seconds = []
        for game in filled.live[:count]:
            began = perf_counter()
            await server.start()
            await _play_on(server, game)
            seconds.append(perf_counter() - began)
            await server.kill()
        if complaints := server.complaints():
            raise Failure(complaints[0])
        return Restarts(seconds, size / (1 << 20))


async def _play_on(server: Server, game: StoredGame) -> None:
    with closing(Connector(Address.parse(server.address), Counters())) as connector:
        prompted = []
        for token in game.tokens:
            socket = await connector.connect("/ws", MSGPACK.subprotocol)
            if game.room not in (await ask(socket, "hello", name="Bench", token=token))["rooms"]:
                raise Failure("a live game is not there after the restart")
            while type_of(message := await socket.receive()) != b"state":
                pass
            if prompt := msgpack.unpackb(message)["prompt"]:
                prompted.append((socket, prompt))
        socket, prompt = prompted[0]
        await ask(socket, "act", room=game.room, prompt=prompt["id"], action=prompt["legal"][0])
