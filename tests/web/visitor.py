"""People with browsers. They come by a host name that is not a secure context, as on a LAN."""

import copy
import itertools
import os
import re
import shutil
import time
from pathlib import Path

from playwright.async_api import expect

AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"
HOST = "cards.test"
PHONE, DESKTOP = {"width": 360, "height": 700}, {"width": 1280, "height": 800}

expect.set_options(timeout=30_000)

_PROBES = re.compile(r"/version$|/ws\?origin=|/identity/token")

_SMALL_TARGETS = """() => [...document.querySelectorAll("button, a, input, summary")]
    .filter((each) => each.offsetWidth && Math.min(each.offsetWidth, each.offsetHeight) < 44)
    .map((each) => each.outerHTML.slice(0, 120))"""

# A browser's entropy goes into each deal. It is counted instead, so that a test always gets the same cards.
COUNTED_ENTROPY = """crypto.getRandomValues = (words) => {
    localStorage.drawn = Number(localStorage.drawn ?? 0) + 1;
    return words.fill(VISITOR).fill(Number(localStorage.drawn), 1);
}"""

# Taken before a test can stop the page's clock, which also stops its `requestAnimationFrame`.
_REAL_FRAMES = "window.onNextFrame = requestAnimationFrame.bind(window)"

# It tries again on that many frames, inside the page: a round trip for each would keep a core busy.
_READ_ROOM = """async (frames) => {
    const base = document.querySelector("script[type=module]").src;
    const { session } = await import(new URL("net/session.js", base));
    for (;;) {
        const room = session.rooms.get(new URLSearchParams(location.search).get("room"));
        const value = await (room?.whole ? EXPRESSION : null);
        if (value || !frames--) return value;
        await new Promise(onNextFrame);
    }
}"""

# What passes is neither described nor sent back, which would take longer than the check.
_VIOLATIONS = "axe.run({preload: false, resultTypes: ['violations']}).then((found) => found.violations)"


def find_chromium():
    """Its headless shell comes first: it is the same engine, and takes half the time."""
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    return next(filter(None, map(shutil.which, names)), None)


async def launch(playwright, path):
    flags = [
        f"--host-resolver-rules=MAP {HOST} 127.0.0.1",
        "--no-proxy-server",
        "--disable-background-networking",
    ]
    return await playwright.chromium.launch(executable_path=path, args=flags)


class Visitors:
    def __init__(self, browser, port):
        self._browser, self._numbers = browser, itertools.count()
        self.address = f"http://{HOST}:{port}"
        self.faults = []
        self.outage = False
        """While the server is down, the browser itself reports each failed connection."""
        self._settings = {}

    def at(self, address, **settings):
        """More visitors, in the same browser, who come by another address."""
        others = copy.copy(self)
        others.address, others._settings = address, settings
        return others

    def through(self, tunnels):
        """Those who come by the present link of the stand-in tunnel."""
        return self.at(tunnels.link, proxy={"server": tunnels.proxy}, ignore_https_errors=True)

    async def arrive(self, query="", size=PHONE, name=None, **settings):
        """With a `name`, they follow an invitation: one field, and one tap."""
        settings = {"locale": "en", "reduced_motion": "reduce", "has_touch": size is PHONE} | settings
        settings = self._settings | settings
        context = await self._browser.new_context(viewport=size, **settings)
        await context.add_init_script(COUNTED_ENTROPY.replace("VISITOR", str(next(self._numbers))))
        await context.add_init_script(_REAL_FRAMES)
        visitor = await self.new_tab(context, query)
        if name:
            await visitor.page.locator("#name").fill(name)
            await visitor.page.locator("button[type=submit]").click()
        return visitor

    async def new_tab(self, context, query=""):
        page = await context.new_page()
        page.on("pageerror", lambda error: self.faults.append(str(error)))
        page.on("console", self._logged)
        page.on(
            "request", lambda request: request.url.startswith(self.address) or self.faults.append(request.url)
        )
        await page.goto(f"{self.address}/{query}")
        return Visitor(page)

    def _logged(self, message):
        is_connection = "WebSocket connection" in message.text or _PROBES.search(message.location["url"])
        if message.type == "error" and not (self.outage and is_connection):
            self.faults.append(message.text)


class Visitor:
    def __init__(self, page):
        self.page = page
        self.confirm = page.locator(".confirm")

    @property
    def code(self):
        return re.search(r"room=(\w+)", self.page.url)[1]

    async def sees(self, text):
        await expect(self.page.locator("#app")).to_contain_text(text)

    async def tap(self, label):
        await self.page.get_by_role("button", name=label, exact=isinstance(label, str)).last.click()

    async def opens_the_chat(self):
        await self.page.locator(".opens-drawer[aria-expanded=false]").click()

    async def opens_the_log(self):
        """Somebody who is alone with bots has no chat, and so no tabs."""
        await self.page.locator(".opens-drawer[aria-expanded=false]").click()
        await self.page.locator(".drawer :is(.segments button, h2)").last.click()

    async def closes_the_drawer(self):
        await self.page.locator(".opens-drawer[aria-expanded=true]").click()

    async def invites_friends(self, game, name="Zoé"):
        await self.page.locator(f".game.{game} .ways button").last.click()
        await self.page.locator("#host").fill(name)
        await self.page.keyboard.press("Enter")
        await self.until("true")

    def card(self, card):
        return self.page.locator(f'button[data-card="{card}"]')

    async def room(self, expression):
        """Reads the page's own `Room`."""
        return await self.page.evaluate(_READ_ROOM.replace("EXPRESSION", expression), 0)

    async def until(self, expression):
        deadline = time.monotonic() + 90
        while time.monotonic() < deadline:
            if value := await self.page.evaluate(_READ_ROOM.replace("EXPRESSION", expression), 60):
                return value
            await self.page.evaluate("new Promise(onNextFrame)")
        raise AssertionError(f"never came about: {expression}")

    async def spoken(self):
        return await self.page.locator("#speech p").all_text_contents()

    async def skips_the_scene(self):
        await self.page.locator(".caption").click()

    async def answer_rest(self, prompt, action):
        """A dodge is of everybody, or of nobody."""
        await self.skips_the_scene()
        if action["type"] == "yield" or action.get("seats") == []:
            await self.page.locator(".refuse").click()
        else:
            if action["type"] != "dodge":
                await self.card(action.get("card") or action["cards"][0]).click()
            await self.confirm.click()
        await self.until(f"room.state.prompt?.id !== {prompt['id']}")

    async def turns_the_pages(self):
        """Skips the scene, and reads on to the map of 4 Royaumes."""
        await self.page.locator(".hero, .spread").first.wait_for(state="attached")  # its files may be slow
        await self.page.keyboard.press("Escape")
        while await self.page.locator(".spread").count():
            await self.tap(re.compile("^Continue"))

    async def answer_royaumes(self, prompt, action):
        page, kind = self.page, action["type"]
        await self.until(f"room.prompt?.id === {prompt['id']}")
        await self.turns_the_pages()
        index = prompt["legal"].index(action)
        if kind in ("give", "take", "use"):
            await page.locator(".hero").first.click()
            await page.locator(f'[data-{kind}="{action["item"]}"]').click()
            await page.keyboard.press("Escape")
        elif kind == "explore":
            await page.locator(".dock").get_by_role("button", name="Explore").click()
        elif kind in ("place", "go"):
            for _ in range(index if kind == "place" else 0):
                await page.locator(".swap").click()
            if kind == "go":
                await self.card(action["to"]).dispatch_event("click")
            await self.confirm.click()
        else:
            await page.locator(f'.direct[data-action="{index}"]').click()
        if await page.locator("dialog .danger").count():
            await page.locator("dialog .danger").click()
        await self.until(f"room.state.prompt?.id !== {prompt['id']}")

    async def is_presentable(self, name):
        """No sideways scroll, small target or serious finding. FURTIF_SHOTS names a folder for pictures."""
        page = self.page
        if folder := os.environ.get("FURTIF_SHOTS"):
            await page.screenshot(path=Path(folder) / f"{name}-{page.viewport_size['width']}.png")
        assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), name
        assert await page.evaluate(_SMALL_TARGETS) == [], name
        if not await page.evaluate("'axe' in window"):
            await page.evaluate(AXE.read_text("utf-8"))
        found = await page.evaluate(_VIOLATIONS)
        serious = [each for each in found if each["impact"] in ("serious", "critical")]
        findings = [
            (node["html"][:120], node["failureSummary"]) for each in serious for node in each["nodes"]
        ]
        assert not findings, f"{name}: {findings}"
