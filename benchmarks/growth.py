"""What a job costs a server at its usual size, and at ten times that.

Run it as `python -m benchmarks.growth`. To add a row, write a `Job` and list it in `ROWS`.
"""

import argparse
import asyncio
import gc
import itertools
import json
import statistics
import tempfile
import time
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import AsyncExitStack, asynccontextmanager
from functools import cache, partial
from pathlib import Path
from selectors import DefaultSelector, SelectorKey
from typing import NamedTuple

from websockets import CloseCode
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.heavy_packs import replay_of
from benchmarks.soaking import conclude
from furtif.games.royaumes.packs import own_pack
from furtif.protocol.codec import JSON
from furtif.protocol.deals import hash_of
from furtif.protocol.replay import digest_of
from furtif.protocol.requests import parse_request
from furtif.protocol.wire import Json
from furtif.server.app import Running, Settings, running
from furtif.server.limits import NO_RATE_LIMITS
from furtif.server.lobby import history
from furtif.server.lobby.open_replay import FRAMES_AT_ONCE
from furtif.server.store.interface import PastGame
from furtif.server.store.sqlite.store import SqliteStore
from furtif.server.transport.addresses import AddressUsage
from furtif.server.transport.connection import Connection
from furtif.system.network import allow_many_sockets

MOST_GROWTH = 12
USUAL_STEPS, PUBLIC_ROOMS = 250, 200


class Meter(DefaultSelector):
    """The event loop's selector, which therefore sees each of its turns end."""

    def __init__(self) -> None:
        super().__init__()
        self.runs: list[tuple[float, float]] = []
        """Of each: the CPU seconds of all threads, and those of the loop's longest turn."""
        self._longest_turn = self._turn_began = 0.0

    def select(self, timeout: float | None = None) -> list[tuple[SelectorKey, int]]:
        self._longest_turn = max(self._longest_turn, time.thread_time() - self._turn_began)
        ready = super().select(timeout)
        self._turn_began = time.thread_time()
        return ready

    @asynccontextmanager
    async def timing(self) -> AsyncIterator[None]:
        gc.collect()
        gc.freeze()  # as a server does, or a collection would walk all that earlier runs have left
        await asyncio.sleep(0)
        self._longest_turn, began = 0.0, time.process_time()
        yield
        await asyncio.sleep(0)
        self.runs.append((time.process_time() - began, self._longest_turn))


class Visitor:
    """A connection with no socket, so that nearly all the CPU that is counted is the server's."""

    def __init__(self, server: Running) -> None:
        self._dispatcher, self._replies = server.dispatcher, asyncio.Queue[bytes]()
        usage = AddressUsage(NO_RATE_LIMITS.address, server.core.services.clock)
        self.connection = Connection(JSON, self, usage)

    @classmethod
    async def named(cls, name: str, server: Running) -> "Visitor":
        visitor = cls(server)
        await visitor.ask("hello", name=name)
        return visitor

    def put(self, frame: bytes) -> None:
        if frame.startswith((b'{"type":"ok"', b'{"type":"error"')):
            self._replies.put_nowait(frame)

    def drop(self, reason: str, code: CloseCode = CloseCode.POLICY_VIOLATION) -> None:
        raise RuntimeError(reason)

    async def ask(self, kind: str, **fields: object) -> bytes:
        """The reply, still encoded."""
        await self._dispatcher.serve(self.connection, parse_request({"type": kind, "id": 1, **fields}))
        if (reply := await self._replies.get()).startswith(b'{"type":"error"'):
            raise RuntimeError(reply)
        await asyncio.sleep(0)  # a socket's next request comes in a later turn
        return reply

    def leave(self) -> None:
        self._dispatcher.disconnect(self.connection)


Job = Callable[[Running, Meter, int, int], Awaitable[None]]
"""Given a new server, a size and a number of runs, it times each run with `Meter.timing`."""

_copies = itertools.count()


@cache
def _adventure(steps: int) -> str:
    return replay_of(own_pack(), steps)


async def _new_replay(visitor: Visitor, steps: int) -> str:
    """The digest of one that the server has never opened."""
    replay: Json = json.loads(_adventure(steps))
    if len(replay["inputs"]) <= steps:
        raise RuntimeError(f"the adventure ends before step {steps}")
    replay["seats"][0]["name"] = f"Ana {next(_copies)}"
    replay["digest"] = digest_of(replay)
    await visitor.ask("upload", text=json.dumps(replay))
    return str(replay["digest"])


async def _watch(viewer: Visitor, digest: str, steps: int, light: bool) -> None:
    for start in range(0, steps, FRAMES_AT_ONCE):
        await viewer.ask("replay", replay=digest, start=start, light=light)


async def open_a_replay(server: Running, meter: Meter, steps: int, runs: int, light: bool = True) -> None:
    viewer = await Visitor.named("Wim", server)
    for _ in range(runs):
        digest = await _new_replay(viewer, steps)
        async with meter.timing():
            await _watch(viewer, digest, steps, light)


async def share_a_replay(server: Running, meter: Meter, viewers: int, runs: int) -> None:
    crowd = [await Visitor.named("Wim", server) for _ in range(viewers)]
    for _ in range(runs):
        digest = await _new_replay(crowd[0], USUAL_STEPS)
        async with meter.timing():
            await asyncio.gather(*(_watch(each, digest, USUAL_STEPS, light=True) for each in crowd))


async def play_on(server: Running, meter: Meter, step: int, runs: int) -> None:
    player = await Visitor.named("Zoé", server)
    digest = await _new_replay(player, step)
    await player.ask("look", rooms=[])
    await player.ask("replay", replay=digest)
    for _ in range(runs):
        async with meter.timing():
            await player.ask("play_on", replay=digest, step=step, seat=0)


async def read_a_story(server: Running, meter: Meter, steps: int, runs: int) -> None:
    player = await Visitor.named("Zoé", server)
    opened = await player.ask("play_on", replay=await _new_replay(player, steps), step=steps, seat=0)
    room, starts = json.loads(opened)["room"], [0]
    while (page := json.loads(await player.ask("story", room=room, after=starts[-1])))["more"]:
        starts.append(page["story"][-1]["seq"])
    for _ in range(runs):
        async with meter.timing():
            for after in starts:
                await player.ask("story", room=room, after=after)


async def read_a_history(server: Running, meter: Meter, games: int, runs: int) -> None:
    """Every page of it, with the record against ten friends."""
    player, *friends = [await Visitor.named(f"P{number}", server) for number in range(11)]
    digests = [hash_of(str(number)) for number in range(games)]
    await server.core.store.write(
        [
            PastGame(each.connection.player, digest, number, "rest", seat, outcome, 0, "[]")
            for number, digest in enumerate(digests)
            for seat, each, outcome in ((0, player, "won"), (1, friends[number % 10], "lost"))
        ]
    )
    for _ in range(runs):
        async with meter.timing():
            for before in (None, *digests[-history.PAGE :: -history.PAGE]):
                await player.ask("history", before=before)


async def _follow_the_lobby(address: str, stack: AsyncExitStack) -> ClientConnection:
    socket = await connect(f"ws{address.removeprefix('http')}/ws", proxy=None, ping_interval=None)
    stack.callback(socket.transport.abort)
    await socket.send(json.dumps({"type": "hello", "id": 1, "name": "Wim"}))
    await socket.send(json.dumps({"type": "lobby", "id": 2}))
    for _ in range(2):
        await socket.recv()
    return socket


async def lose_a_host(server: Running, meter: Meter, followers: int, runs: int) -> None:
    """The followers have real sockets, since writing to those is much of the cost. Only the last reads."""
    lobby = server.core.services.public_rooms
    hosts = [await Visitor.named("Ana", server) for _ in range(runs)]
    for host in hosts:
        await asyncio.gather(
            *(host.ask("create", game="rest", options={"public": True}) for _ in range(PUBLIC_ROOMS))
        )
    async with AsyncExitStack() as stack:
        *deaf, last = [await _follow_the_lobby(server.address, stack) for _ in range(followers)]
        for socket in deaf:
            socket.transport.pause_reading()
        for host in hosts:
            async with meter.timing():
                host.leave()
                for _ in range(PUBLIC_ROOMS):
                    await last.recv()
                await asyncio.sleep(0.3)  # for the other followers' turns to be written to
        if lobby.newest() or len(lobby.followers) != followers:
            raise RuntimeError("a room is still listed, or a follower was dropped")


class Row(NamedTuple):
    what: str
    unit: str
    usual: int
    job: Job


ROWS = [
    Row("opening a replay", "steps", USUAL_STEPS, open_a_replay),
    Row("the same, with whole frames", "steps", USUAL_STEPS, partial(open_a_replay, light=False)),
    Row(f"several people open one replay of {USUAL_STEPS} steps", "viewers", 3, share_a_replay),
    Row("`play_on`", "steps", USUAL_STEPS, play_on),
    Row("reading a story", "steps", USUAL_STEPS, read_a_story),
    Row("reading a whole history", "games", 1000, read_a_history),
    Row(f"a host of {PUBLIC_ROOMS} public rooms disconnects", "followers", 100, lose_a_host),
]


async def _medians(meter: Meter, job: Job, size: int, runs: int) -> list[float]:
    """In milliseconds: the CPU, and the longest turn."""
    meter.runs.clear()
    with tempfile.TemporaryDirectory() as folder:
        async with running(await SqliteStore.open(Path(folder)), Settings(limits=NO_RATE_LIMITS)) as server:
            await job(server, meter, size, runs)
    return [1000 * statistics.median(column) for column in zip(*meter.runs, strict=True)]


async def measure(meter: Meter, rows: list[Row], runs: int) -> list[str]:
    faults = []
    print("| job | usual size | CPU | at ten times the size | growth | longest turn then |")
    print("| --- | --- | --- | --- | --- | --- |")
    for what, unit, size, job in rows:
        usual, _ = await _medians(meter, job, size, runs)
        large, turn = await _medians(meter, job, 10 * size, runs)
        figures = f"{usual:,.1f} ms | {large:,.1f} ms | {large / usual:.1f} times | {turn:.1f} ms"
        print(f"| {what} | {size:,} {unit} | {figures} |", flush=True)
        if large > MOST_GROWTH * usual:
            faults.append(f"{what}: ten times the {unit} cost over {MOST_GROWTH} times the CPU")
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--only", default="", help="a word that the row's name must hold")
    arguments = parser.parse_args()
    allow_many_sockets()
    meter, rows = Meter(), [row for row in ROWS if arguments.only in row.what]
    with asyncio.Runner(loop_factory=partial(asyncio.SelectorEventLoop, meter)) as runner:
        conclude(runner.run(measure(meter, rows, arguments.runs)))


if __name__ == "__main__":
    main()
