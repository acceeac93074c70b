"""Furtif as its users reach it: the command, a pseudo-terminal, HTTP, the websocket and the SDK.

The recorder runs this on a release and the tests run it on the present code, so it imports nothing internal.
"""

import asyncio
import itertools
import json
import os
import shutil
import sys
import urllib.error
import urllib.request
import zlib
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

import websockets
from playwright.async_api import async_playwright

from furtif.client import connect
from tests.support.programs import PATIENCE, Process, program
from tests.web.visitor import Visitors, launch

COMMAND = Path(sys.executable).with_name("furtif")
PASSWORD = "sésame"
_MOST_MOVES = 5000


def _environment():
    return {name: value for name, value in os.environ.items() if not name.startswith("FURTIF_")}


async def furtif(*arguments):
    """What it prints. It must succeed."""
    async with await Process.start(COMMAND, *arguments, environment=_environment()) as process:
        assert await process.ended() == 0, "\n".join(process.lines)
        return "\n".join(process.lines)


class Server:
    def __init__(self, process, address, data, stack):
        self.process, self.address, self.data, self._stack = process, address, data, stack
        self.port = int(address.rpartition(":")[2])

    async def client(self, name=None, **keys):
        """The SDK's. It stays until the server has stopped, so that no room sees anybody go."""
        return await self._stack.enter_async_context(connect(self.address, name, **keys))

    async def socket(self):
        return Socket(await self._stack.enter_async_context(self.websocket()))

    def websocket(self, **settings):
        return websockets.connect(f"ws://127.0.0.1:{self.port}/ws", proxy=None, max_queue=None, **settings)

    async def admin(self, *arguments):
        return await furtif("admin", *arguments, "--data", self.data)

    async def players(self):
        """Their names, by id."""
        return {row["player"]: row["name"] for row in json.loads(await self.admin("players", "--json"))}


@asynccontextmanager
async def serving(data, *flags):
    command = [COMMAND, "serve", "--data", data, "--port", 0, "--no-rate-limits", *flags]
    async with (
        await Process.start(*command, environment=_environment()) as process,
        AsyncExitStack() as stack,
    ):
        address = (await process.says("Furtif is serving at ")).split()[-1]
        yield Server(process, address, data, stack)
        assert await process.stop() == 0, "\n".join(process.lines)
        assert not any("Traceback" in line for line in process.lines), "\n".join(process.lines)


class Socket:
    """Speaks JSON, so that it sees what was sent and not what the SDK's models make of it."""

    def __init__(self, websocket):
        self._websocket, self._ids = websocket, itertools.count(1)
        self.pushes = []

    async def ask(self, kind, **fields):
        """The reply, which may be an error."""
        number = next(self._ids)
        await self._websocket.send(json.dumps({"type": kind, "id": number, **fields}))
        async with asyncio.timeout(PATIENCE):
            while (message := json.loads(await self._websocket.recv())).get("re") != number:
                self.pushes.append(message)
        del message["re"]
        return message


async def get(url):
    """The status, the media type and the body."""

    def fetch():
        try:
            response = urllib.request.build_opener(urllib.request.ProxyHandler({})).open(
                url, timeout=PATIENCE
            )
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, response.headers.get_content_type(), response.read()

    return await asyncio.to_thread(fetch)


async def play(rooms, moves=_MOST_MOVES):
    """Plays for the people at one table, given each one's `Room`, until the end or for so many moves.

    The same position always leads to the same moves. It never stops while a house bot has to decide.
    """
    first = rooms[0]
    for move in itertools.count():
        while True:
            state = await first.sync()
            if set(state.waiting) <= {room.seat for room in rooms} and (state.waiting or state.result):
                break
            async with asyncio.timeout(PATIENCE):
                await first.until(lambda seq=state.seq: first.state.seq > seq)
        if state.result or move == moves:
            break
        (room,) = (room for room in rooms if room.seat == min(state.waiting))
        legal = (await room.sync()).prompt.legal
        actions = sorted(json.dumps(action.model_dump(), sort_keys=True) for action in legal)
        await room.act(json.loads(actions[zlib.crc32(b"%d" % move) % len(actions)]))
    return state


async def play_in_a_terminal(*arguments, until):
    """Runs `furtif play` until it has drawn that text."""
    outer, inner = os.openpty()
    environment = _environment() | {"COLUMNS": "100", "LINES": "30", "TERM": "xterm-256color"}
    command = map(str, [COMMAND, "play", "--lang", "en", *arguments])
    process = await asyncio.create_subprocess_exec(
        *command, stdin=inner, stdout=inner, stderr=inner, env=environment
    )
    os.close(inner)
    reader, drawn = asyncio.StreamReader(), b""
    transport, _ = await asyncio.get_running_loop().connect_read_pipe(
        lambda: asyncio.StreamReaderProtocol(reader), os.fdopen(outer, "rb", 0)
    )
    try:
        async with asyncio.timeout(PATIENCE):
            while until.encode() not in drawn:
                drawn += await reader.readexactly(1)
    except (OSError, EOFError):
        raise AssertionError(f"never drew {until!r}: {drawn[-2000:]!r}") from None
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
        transport.close()


@asynccontextmanager
async def browsing(server):
    path = shutil.which("chromium-browser") or shutil.which("google-chrome") or program("chromium")
    async with async_playwright() as playwright, await launch(playwright, path) as browser:
        visitors = Visitors(browser, server.port)
        yield visitors
        assert visitors.faults == []
