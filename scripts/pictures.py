"""Retakes the README's pictures, from seeded games on a real server. Needs Chromium on the PATH."""

import asyncio
import json
import re
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random

from playwright.async_api import Browser, Page, async_playwright

from furtif.client import Client, RestView, Room, RoyaumesView, connect
from furtif.games import GAMES
from furtif.server.app import Settings, running
from furtif.server.store.sqlite.store import SqliteStore
from furtif.terminal.app import FurtifApp
from furtif.terminal.entering import Entry
from furtif.terminal.screens.base import AppContext
from furtif.terminal.words import Words
from furtif.web import site

PICTURES = Path(__file__).resolve().parent.parent / "docs" / "pictures"


async def play_until(room: Room, worth_showing: Callable[[], bool]) -> None:
    """The seat is played as the house bot would, and dealt again if need be."""
    game, rng = GAMES[room.info.game], Random(0)
    while True:
        state = await room.sync()
        if state.view is None or state.result:
            await room.start()
        elif state.prompt is None:
            continue
        elif worth_showing():
            return
        else:
            seen = state.view.model_dump(), state.prompt.model_dump()
            await room.act(game.choose("normal", *seen, rng, game.material(game.options())))


async def opened(browser: Browser, client: Client, room: Room, width: int, dark: bool) -> Page:
    """A page in the client's own seat."""
    context = await browser.new_context(
        viewport={"width": width, "height": 760},
        color_scheme="dark" if dark else "light",
        reduced_motion="reduce",
    )
    tips = [key.removeprefix("tip.") for key in Words("en").catalogue if key.startswith("tip.")]
    saved = {"token": client.token, "name": client.name, "named": True, "tips": tips}
    await context.add_init_script(f"localStorage.setItem('furtif /', {json.dumps(json.dumps(saved))})")
    page = await context.new_page()
    await page.goto(client.invitation(room))
    await page.locator("main.waiting").wait_for()
    return page


async def caught_up(page: Page) -> None:
    """A reload drops the scenes that a game of REST has left waiting."""
    await page.reload()
    await page.locator(".caption .headline").wait_for()


async def rest(browser: Browser, client: Client) -> None:
    room = await client.create("rest", pace="instant")
    for _ in range(3):
        await room.add_bot()
    page = await opened(browser, client, room, 1180, dark=True)

    def can_answer() -> bool:
        view, prompt = room.state.view, room.state.prompt
        assert isinstance(view, RestView) and prompt
        return (
            prompt.kind == "answer" and prompt.legal[0].type == "strike" and all(p.path for p in view.players)
        )

    app = FurtifApp(AppContext(client, Words("en")), Entry(room))
    async with app.run_test(size=(80, 24)) as pilot:
        await play_until(room, can_answer)
        await pilot.press("right")
        await pilot.pause()
        drawing = re.sub(
            r"@font-face \{.*?\}", "", app.export_screenshot(title="furtif play"), flags=re.DOTALL
        )
    await caught_up(page)
    await page.locator(".held-card[aria-disabled=false]").first.click()
    await page.screenshot(path=PICTURES / "rest.png")
    terminal = await browser.new_page(viewport={"width": 1000, "height": 700})
    await terminal.set_content(drawing.replace("Fira Code", "DejaVu Sans Mono"))
    await terminal.locator("svg").first.screenshot(path=PICTURES / "terminal.png", omit_background=True)


async def rest_in_mid_scene(browser: Browser, client: Client) -> None:
    """The page's clock is stopped, so that the scene stays at its first beat: the blow."""
    room = await client.create("rest", pace="instant", timer=0)
    for _ in range(2):
        await room.add_bot()
    page = await opened(browser, client, room, 390, dark=True)

    def must_yield_to_a_set() -> bool:
        view, prompt = room.state.view, room.state.prompt
        assert isinstance(view, RestView) and prompt
        is_apart = len({each.square for each in view.players if each.square}) == len(view.players)
        battle = view.battle
        is_a_set = battle is not None and len(battle.to_beat) > 1 and len(battle.crossers) == 2
        is_first_wound = not any(each.wounds for each in view.players)
        return is_apart and is_a_set and is_first_wound and prompt.legal[0].type == "yield"

    await play_until(room, must_yield_to_a_set)
    await page.clock.install(time=0)
    await caught_up(page)
    await page.clock.pause_at(3600)
    await page.locator(".refuse").click()
    await page.locator(".player.hit").wait_for()
    await page.screenshot(path=PICTURES / "rest-phone.png")


async def royaumes(browser: Browser, client: Client) -> None:
    room = await client.create("royaumes", pace="instant", difficulty="easy")
    await room.add_bot()
    page = await opened(browser, client, room, 390, dark=False)

    def is_under_way() -> bool:
        view, prompt = room.state.view, room.state.prompt
        assert isinstance(view, RoyaumesView) and prompt
        return view.fragments == 1 and len(view.tiles) > 6 and prompt.kind == "choice"

    await play_until(room, is_under_way)
    await page.reload()
    await page.locator(".listed").wait_for()
    await page.wait_for_load_state("networkidle")
    await page.screenshot(path=PICTURES / "royaumes.png")


async def main() -> None:
    PICTURES.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory() as data:
        async with (
            running(await SqliteStore.open(Path(data)), Settings(site=site(), rng=Random(4))) as server,
            async_playwright() as playwright,
            await playwright.chromium.launch(executable_path=shutil.which("chromium")) as browser,
        ):
            for take in (rest, royaumes, rest_in_mid_scene):
                async with connect(server.address, "Zoé") as client:
                    await take(browser, client)


if __name__ == "__main__":
    asyncio.run(main())
