"""The bytes that a browser downloads for each action of a two-seat game, with and without light states.

Run it as `python -m benchmarks.downloads`. It needs Chromium on the PATH.
Two pages play as the `normal` bot would. All that their websockets are sent from the deal to the result is
counted by a TCP relay, frame headers included. Each game is in a new room, whose patches start from nothing.
"""

import argparse
import asyncio
import shutil
from contextlib import suppress
from random import Random

from playwright.async_api import Browser, Page, async_playwright

from benchmarks.soaking import LOOPBACK, PATIENCE, conclude, own_server
from furtif.games import GAMES
from furtif.protocol.wire import Json

TARGETS = {"rest": 500, "royaumes": 1500}

_NOT_LIGHT = """const send = WebSocket.prototype.send;
WebSocket.prototype.send = function (text) { send.call(this, text.replace('"light":true,', "")) }"""

_EXPOSE = """async (name) => {
    const base = document.querySelector("script[type=module]").src;
    const { ask, connect, session } = await import(new URL("net/session.js", base));
    const { go } = await import(new URL("net/route.js", base));
    connect(name);
    Object.assign(window, { ask, go, session });
}"""
_CAUGHT_UP = """async ([room, seq]) => {
    while (session.rooms.get(room).state.seq < seq) await new Promise((resolve) => setTimeout(resolve));
}"""


class Counter:
    """A TCP relay that counts what websockets are sent."""

    def __init__(self, port: int) -> None:
        self._port = port
        self.bytes = 0

    async def relay(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        far_reader, far_writer = await asyncio.open_connection(LOOPBACK, self._port)
        await asyncio.gather(self._pump(reader, far_writer), self._pump(far_reader, writer))

    async def _pump(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        is_counted = False
        with suppress(OSError):
            while data := await reader.read(1 << 16):
                is_counted |= data.startswith(b"HTTP/1.1 101")
                self.bytes += len(data) * is_counted
                writer.write(data)
        writer.close()


async def _arrive(browser: Browser, address: str, name: str, light: bool) -> Page:
    page = await browser.new_page(viewport={"width": 360, "height": 640}, reduced_motion="reduce")
    if not light:
        await page.add_init_script(_NOT_LIGHT)
    await page.goto(address)
    await page.evaluate(_EXPOSE, name)
    return page


async def _ask(page: Page, kind: str, **fields: object) -> Json:
    reply: Json | None = await page.evaluate("([kind, fields]) => ask(kind, fields)", [kind, fields])
    if reply is None:
        raise RuntimeError(f"{kind} was refused")
    return reply


async def _play(pages: list[Page], room: str, name: str, rng: Random) -> int:
    """Returns how many actions the game took."""
    game, actions = GAMES[name], 0
    material = game.material(game.options())
    while True:
        # Read from each page's own `Room`, so the game ends only if the patches add up.
        for page in rng.sample(pages, len(pages)):
            state = await page.evaluate("(room) => session.rooms.get(room).state", room)
            if state["result"]:
                return actions
            if prompt := state["prompt"]:
                action = game.choose("normal", state["view"], prompt, rng, material)
                acted = await _ask(page, "act", room=room, prompt=prompt["id"], action=action)
                for each in pages:
                    await each.evaluate(_CAUGHT_UP, [room, acted["seq"]])
                actions += 1


async def _one_game(pages: list[Page], counter: Counter, game: str) -> tuple[float, int]:
    """The bytes that each page was sent, and the actions."""
    host, guest = pages
    room = (await _ask(host, "create", game=game, options={"pace": "instant"}))["room"]
    await _ask(guest, "join", room=room)
    for page in pages:
        await page.evaluate("(room) => go(`room=${room}`)", room)
        await _ask(page, "sync", room=room)
    before = counter.bytes
    await _ask(host, "start", room=room)
    actions = await _play(pages, room, game, Random())
    return (counter.bytes - before) / len(pages), actions


async def _report(pages: list[Page], counter: Counter, game: str, games: int, kind: str) -> float:
    async with asyncio.timeout(PATIENCE * games):
        played = [await _one_game(pages, counter, game) for _ in range(games)]
    size, actions = map(sum, zip(*played, strict=True))
    worst = max(each / count for each, count in played)
    figures = f"{size / actions:,.0f} bytes an action, over {actions} actions; {worst:,.0f} in the worst game"
    print(f"{game}, {kind} states: {figures}", flush=True)
    return float(size / actions)


async def measure(games: dict[str, int]) -> list[str]:
    faults = []
    async with own_server() as server, async_playwright() as playwright:
        await server.start()
        counter = Counter(server.port)
        relay = await asyncio.start_server(counter.relay, LOOPBACK, 0)
        address = f"http://{LOOPBACK}:{relay.sockets[0].getsockname()[1]}"
        path = shutil.which("chromium-headless-shell") or shutil.which("chromium")
        flags = ["--no-proxy-server", "--disable-background-networking"]
        async with relay, await playwright.chromium.launch(executable_path=path, args=flags) as browser:
            for kind in ("light", "whole"):
                pages = [await _arrive(browser, address, name, kind == "light") for name in ("Ana", "Bob")]
                for game in filter(games.get, games):
                    mean = await _report(pages, counter, game, games[game], kind)
                    if kind == "light" and mean > TARGETS[game]:
                        faults.append(f"{game} takes over {TARGETS[game]} bytes an action")
                for page in pages:
                    await page.close()
    return faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--duels", type=int, default=15)
    parser.add_argument("--adventures", type=int, default=1)
    arguments = parser.parse_args()
    conclude(asyncio.run(measure({"rest": arguments.duels, "royaumes": arguments.adventures})))


if __name__ == "__main__":
    main()
