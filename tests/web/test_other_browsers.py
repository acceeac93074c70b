"""A whole game in Firefox and in WebKit, played by what a phone's screen shows."""

import os
from pathlib import Path

import pytest

from tests.web.other_browsers import HEIGHT, WIDTH, Firefox, WebKit
from tests.web.visitor import COUNTED_ENTROPY

OVER, FAIR = ".dock.over", ".afterword .fair"
CARD, CONFIRM = ".held-card[aria-disabled=false]", ".confirm[aria-disabled=false]"
THREAT, REFUSE = ".threat:not([aria-disabled=true])", ".refuse:not([aria-disabled=true])"

# WebKit's driver has no log and cannot run a script before the page's own, so the page is given this one.
_BEFORE_THE_PAGE = """
window.faults = [];
addEventListener("error", ({ message, target }) => faults.push(message ?? target.outerHTML), true);
addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason)));
addEventListener("securitypolicyviolation", (event) => faults.push(`blocked: ${event.blockedURI}`));
console.error = (...words) => faults.push(words.join(" "));
""" + COUNTED_ENTROPY.replace("VISITOR", "2")  # a short game, in which she also dodges and yields

# Waits until the first of the selectors that matches anything can be hit in the viewport, and has stopped
# moving. Gives that selector and the points that hit it.
_FIND = """async (selectors) => {
    const hits = (element) => {
        const { left, top, width, height } = element.getBoundingClientRect();
        return [0.5, 0.15, 0.85]
            .flatMap((y) => [0.5, 0.15, 0.85].map((x) => [left + width * x, top + height * y]))
            .map((point) => point.map(Math.round))
            .filter(([x, y]) => element.contains(document.elementFromPoint(x, y)));
    };
    const deadline = performance.now() + 60_000;
    let before, now;
    do {
        await new Promise(requestAnimationFrame);
        const selector = selectors.find((each) => document.querySelector(each));
        const elements = selector ? [...document.querySelectorAll(selector)] : [];
        const points = elements.map(hits).find((each) => each.length);
        [before, now] = [now, JSON.stringify([selector, points])];
        if (points && now === before) return [selector, points];
    } while (performance.now() < deadline && !faults.length);
    throw new Error(`faults: [${faults}], looking for ${selectors} in: ${document.body.innerText}`);
}"""

# What makes the page scroll sideways. An animation may end first, or the answer would depend on the timing.
_OVERFLOWING = """async () => {
    const page = document.documentElement;
    const ending = () => document.getAnimations()
        .filter((each) => each.playState === "running" && each.effect.getComputedTiming().endTime < Infinity);
    while (page.scrollWidth > page.clientWidth && ending().length) await new Promise(requestAnimationFrame);
    const { scrollWidth, clientWidth } = page;
    if (scrollWidth <= clientWidth) return null;
    const wide = [...document.querySelectorAll("#app *")]
        .filter((each) => each.getBoundingClientRect().right > clientWidth)
        .map((each) => each.outerHTML.slice(0, 80));
    return `${scrollWidth} pixels in ${clientWidth}: ${wide.slice(0, 10).join(", ")}`;
}"""


class Phone:
    """A visitor who can click only what is in the viewport."""

    def __init__(self, browser):
        self._browser, self._last_click = browser, None

    async def sees(self, *selectors):
        """The first of them that is on the page, and where to click it."""
        selector, points = await self._browser.evaluate(_FIND, selectors)
        overflowing = await self._browser.evaluate(_OVERFLOWING)
        assert not overflowing, overflowing
        assert await self._browser.evaluate("() => faults") == []
        return selector, points

    async def clicks(self, selector):
        _, points = await self.sees(selector)
        await self.clicks_one_of(points)

    async def clicks_one_of(self, points):
        # The page ignores the second half of a double click, so a click avoids the spot of the last one.
        self._last_click = next((each for each in points if each != self._last_click), points[0])
        await self._browser.click(*self._last_click)

    async def saves_a_picture(self, name):
        if folder := os.environ.get("FURTIF_SHOTS"):
            path = Path(folder) / f"{type(self._browser).__name__.lower()}-{name}-{WIDTH}.png"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(await self._browser.screenshot())


@pytest.fixture(params=[Firefox, WebKit])
async def browser(request, site, tmp_path_factory):
    files, script = site.settings.site, b'</title><script src="static/VERSION/before.js"></script>'
    page = files["index.html"].replace(b"</title>", script)
    await site.restart(site={**files, "index.html": page, "before.js": _BEFORE_THE_PAGE.encode()})
    async with request.param.launch(tmp_path_factory.mktemp("home")) as browser:
        yield browser


async def test_an_invited_visitor_plays_rest_to_a_fair_verdict(site, browser):
    [host] = await site.table(people=1, bots=1, start=False)
    zoe = Phone(browser)
    await browser.open(f"http://{browser.host}:{site.settings.port}/?room={host.room}")
    assert await browser.evaluate("() => [innerWidth, innerHeight]") == [WIDTH, HEIGHT]
    await zoe.clicks("#name")
    await browser.type("Zoe")
    await zoe.clicks("button[type=submit]")
    await host.sees("room", where=lambda info: "Zoe" in [seat["name"] for seat in info["seats"]])
    await host.ok("start")
    await host.ok("leave")  # a second house bot takes the seat

    # The clock stands still, so no time-out plays for her: only her clicks can end the game.
    clicked = []
    while True:
        choice, points = await zoe.sees(OVER, CONFIRM, THREAT, CARD, REFUSE)
        if choice == OVER:
            break
        if len(clicked) == 7:
            await zoe.saves_a_picture("playing")
        await zoe.clicks_one_of(points)
        clicked.append(choice)
        assert len(clicked) < 500, f"the game does not end: {clicked[-5:]}"

    await zoe.sees(FAIR)
    await zoe.saves_a_picture("over")
    assert clicked.count(CONFIRM) > 3
    assert (await (await site.watcher(host)).state())["result"]["winners"]
