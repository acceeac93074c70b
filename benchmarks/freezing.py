"""Times a bystander's pings while a visitor asks for the costliest things that a server allows.

With a heavy pack in play, every ping must be answered within 50 ms; during the other loads, within 100 ms.
Run it as `python -m benchmarks.freezing`.
"""

import argparse
import asyncio
import json
import multiprocessing
import time
import urllib.request
from collections.abc import Awaitable, Callable
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from statistics import quantiles

import websockets

from benchmarks import heavy_packs
from benchmarks.soaking import PATIENCE, conclude, own_server
from furtif.client import Action, Client, Refused, connect
from furtif.games.royaumes.packs.reading import read_pack
from furtif.protocol.codec import JSON
from furtif.protocol.limits import MAX_UPLOAD_BYTES
from furtif.protocol.wire import Json
from furtif.server.limits import Limits
from furtif.server.transport.static_files import MAX_QR_LINK

_BETWEEN_PINGS = 0.005
_TABLES = 4
_LONGEST_GAME = 13_000
"""About as many inputs as an upload can hold."""
_LONG_STORY = 2000

Load = Callable[[Client, str, str, float], Awaitable[None]]
"""Is given a client, the server's address, a file to upload, and seconds to go on for."""


async def play(client: Client, address: str, file: str, seconds: float) -> None:
    """At several tables with an instant house bot, asking for a hint at each move."""
    replay = await client.upload(file)

    async def play_a_game() -> None:
        room = await client.play_on(replay, 0, 0)

        async def as_hinted(*_: object) -> Action:
            return await room.hint()

        await room.play(as_hinted)

    async def keep_a_table() -> None:
        while True:
            await play_a_game()

    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await asyncio.gather(*(keep_a_table() for _ in range(_TABLES)))


async def upload_rubbish(client: Client, address: str, file: str, seconds: float) -> None:
    for _ in range(5):
        with suppress(Refused):
            await client.upload(file)


async def use_a_long_replay(client: Client, address: str, file: str, seconds: float) -> None:
    replay = await client.upload(file)
    await replay.file()
    for _ in range(3):
        room = await client.play_on(replay, Limits().copied_inputs, 0)
        while not room.state.result:
            await room.give_up()
            await room.sync()


async def leave_bots_to_play(client: Client, address: str, file: str, seconds: float) -> None:
    """As many as an address may have, at tables whose one person runs out of time at once."""

    async def keep_a_table() -> None:
        room = await client.create("rest", pace="instant", timer=0.001, quick="draw")
        for _ in range(4):
            await room.add_bot("normal")
        while True:
            await room.start()
            await room.sync()
            while not room.state.result:
                await asyncio.sleep(0.1)

    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await asyncio.gather(*(keep_a_table() for _ in range(int(Limits().address.bots) // 4)))


async def draw_qr_codes(client: Client, address: str, file: str, seconds: float) -> None:
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def fetch(number: int) -> None:
        link = f"http://{number}".ljust(MAX_QR_LINK, "x")
        opener.open(f"{address}/qr.svg?link={link}", timeout=PATIENCE).close()

    with ThreadPoolExecutor(100) as threads:
        await asyncio.to_thread(lambda: list(threads.map(fetch, range(300))))


async def come_back_to_many_rooms(client: Client, address: str, file: str, seconds: float) -> None:
    for _ in range(Limits().rooms_a_player):
        await (await client.create("royaumes")).start()
    for _ in range(3):
        with suppress(websockets.ConnectionClosed):
            async with _socket(address) as socket:
                await socket.send(json.dumps({"type": "hello", "id": 1, "token": client.token}))
                await socket.recv()


async def look_away_and_back(client: Client, address: str, file: str, seconds: float) -> None:
    """From as many rooms as a player may be in, each with bots that are ready to move."""
    async with _socket(address) as socket:
        await _ask(socket, "hello", name="Looker")
        for _ in range(Limits().rooms_a_player):
            await _ask(socket, "look", rooms=[])
            options = {"pace": "instant", "timer": 0.001, "quick": "draw"}
            code = (await _ask(socket, "create", game="rest", options=options))["room"]
            await _ask(socket, "look", rooms=[])
            for kind in (*["add_bot"] * 4, "start"):
                await _ask(socket, kind, room=code)
        for _ in range(20):
            await _ask(socket, "look", rooms=None)
            await _ask(socket, "look", rooms=[])


async def read_a_long_story(client: Client, address: str, file: str, seconds: float) -> None:
    replay = await client.upload(file)
    async with _socket(address) as socket:
        await _ask(socket, "hello", name="Reader")
        opened = await _ask(socket, "play_on", replay=replay.digest, step=_LONG_STORY, seat=0)
        for _ in range(20):
            page = await _ask(socket, "story", room=opened["room"])
            while page["more"]:
                page = await _ask(socket, "story", room=opened["room"], after=page["story"][-1]["seq"])


async def _ask(socket: websockets.ClientConnection, kind: str, **fields: object) -> Json:
    """For what the SDK would not do. Pushes are dropped."""
    await socket.send(json.dumps({"type": kind, "id": 1, **fields}))
    while "re" not in (reply := json.loads(await socket.recv())):
        pass
    if reply["type"] == "error":
        raise RuntimeError(f"'{kind}' is refused: {reply['code']}")
    return dict(reply)


def _socket(address: str) -> websockets.connect:
    subprotocols = [websockets.Subprotocol(JSON.subprotocol)]
    return websockets.connect(f"ws{address.removeprefix('http')}/ws", subprotocols=subprotocols, proxy=None)


def visit(load: Load, address: str, file: str, seconds: float) -> None:
    """In a process of its own, so that its reading does not delay the pings."""

    async def run() -> None:
        async with connect(address, "Visitor") as client:
            await load(client, address, file, seconds)

    asyncio.run(run())


async def time_pings(load: Load, file: str, seconds: float) -> tuple[list[float], list[str]]:
    """Milliseconds, and what the server logged."""
    async with own_server("--no-rate-limits") as server:
        await server.start()
        pings: list[float] = []
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            async with _socket(server.address) as socket:
                await socket.send(json.dumps({"type": "hello", "id": 0, "name": "Bystander"}))
                await socket.recv()
                visiting = pool.submit(visit, load, server.address, file, seconds)
                while not visiting.done():
                    began = time.perf_counter()
                    await socket.send(json.dumps({"type": "ping", "id": 1}))
                    await asyncio.wait_for(socket.recv(), PATIENCE)
                    pings.append((time.perf_counter() - began) * 1000)
                    await asyncio.sleep(_BETWEEN_PINGS)
                visiting.result()
        return pings, server.complaints()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pack", type=Path, help="a pack to play in place of the chain of keys")
    parser.add_argument("--seconds", type=float, default=15, help="of play, on each pack")
    parser.add_argument("--slack", type=float, default=1, help="multiplies the bounds")
    parser.add_argument(
        "loads", nargs="*", help="of chain, crowded, rubbish, long, story, look, bots, qr and hello; or all"
    )
    arguments = parser.parse_args()

    chain = read_pack(arguments.pack.read_bytes())[0] if arguments.pack else heavy_packs.chain_of_keys()
    rubbish = {"format": 1, "inputs": [{}] * (MAX_UPLOAD_BYTES // 4 - 10)}
    loads: dict[str, tuple[Load, Callable[[], str], float]] = {
        "chain": (play, lambda: heavy_packs.replay_of(chain, 0), 50),
        "crowded": (play, lambda: heavy_packs.replay_of(heavy_packs.crowded(), 0), 50),
        "rubbish": (upload_rubbish, lambda: json.dumps(rubbish), 100),
        "long": (
            use_a_long_replay,
            lambda: heavy_packs.replay_of(heavy_packs.crowded(0), _LONGEST_GAME),
            100,
        ),
        "story": (read_a_long_story, lambda: heavy_packs.replay_of(heavy_packs.crowded(), _LONG_STORY), 100),
        "look": (look_away_and_back, str, 100),
        "bots": (leave_bots_to_play, str, 100),
        "qr": (draw_qr_codes, str, 100),
        "hello": (come_back_to_many_rooms, str, 100),
    }
    faults = []
    for name in arguments.loads or loads:
        load, make_file, within = loads[name]
        pings, complaints = asyncio.run(time_pings(load, make_file(), arguments.seconds))
        p99, worst = quantiles(pings, n=100, method="inclusive")[-1], max(pings)
        print(f"{name}: {len(pings):,} pings, p99 {p99:.1f} ms, worst {worst:.1f} ms", flush=True)
        faults += complaints
        if worst > within * arguments.slack:
            faults.append(f"{name}: a ping took {worst:.0f} ms")
    conclude(faults)


if __name__ == "__main__":
    main()
