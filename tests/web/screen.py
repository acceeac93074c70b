"""A screen as its reader has it: only what is inside the viewport, with nothing over it."""

import re
from typing import NamedTuple

_READ = """() => {
    const shows = (element, { x, y, width, height }) => {
        const inside = x > -1 && y > -1 && x + width < innerWidth + 1 && y + height < innerHeight + 1;
        const top = document.elementFromPoint(x + width / 2, y + height / 2);
        return inside && width > 0 && element.contains(top);
    };
    const root = document.querySelector("dialog") ?? document.getElementById("app");
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    let [text, block, small] = ["", null, []];
    while (walker.nextNode()) {
        const [node, range] = [walker.currentNode, new Range()];
        const parent = node.parentElement;
        range.selectNode(node);
        const lines = [...range.getClientRects()].filter(({ width }) => width > 0);
        if (parent.closest("svg")) continue;
        if (node.data.trim() && !(lines.length && lines.every((line) => shows(parent, line)))) continue;
        const within = parent.closest("p, h1, h2, li, button, div");
        const suit = parent.matches(".chip") ? /suit(.)/.exec(parent.className)[1] : "";
        text += (within === block ? "" : " ") + node.data + suit;
        block = within;
        if (node.data.trim() && parseFloat(getComputedStyle(parent).fontSize) < 13) small.push(node.data);
    }
    const buttons = [...root.querySelectorAll("button[aria-disabled=false]")].flatMap((each) => {
        const { x, y, width, height } = each.getBoundingClientRect();
        // The cards of a hand overlap from the right.
        const spot = { x, y, width: each.dataset.card ? 24 : width, height };
        const label = each.dataset.card ?? each.getAttribute("aria-label") ?? each.textContent;
        return shows(each, spot) ? [[label, x + spot.width / 2, y + height / 2]] : [];
    });
    const { scrollWidth, scrollHeight } = document.documentElement;
    return [text, buttons, small, scrollWidth > innerWidth || scrollHeight > innerHeight];
}"""
BEAT_MS = 700


def plain(text):
    return re.sub(r"\s+", " ", text)


class Glance(NamedTuple):
    text: str
    """A card in a sentence reads as its rank and its suit's letter."""
    buttons: dict[str, tuple[float, float]]
    """Those that can be pressed, by label or by card."""

    def __contains__(self, words):
        return plain(words) in self.text


class Screen:
    """A game's screen, whose time passes only when a test lets it."""

    def __init__(self, visitor):
        self.visitor, self.page = visitor, visitor.page

    @classmethod
    async def of(cls, visitor):
        await visitor.page.clock.install(time=0)
        await visitor.page.clock.pause_at(3600)
        return cls(visitor)

    async def glance(self):
        text, buttons, too_small, scrolls = await self.page.evaluate(_READ)
        assert not too_small
        assert not scrolls
        return Glance(plain(text), {plain(label): (x, y) for label, x, y in buttons})

    async def catch_up(self):
        """All that the server had sent the page has come."""
        await self.visitor.room("room.ask('sync')")

    async def watch(self):
        """A glance at each beat of the scene, and one at the table when it is over."""
        await self.catch_up()
        glances = [await self.glance()]
        while await self.visitor.room("room.stage.isPlaying"):
            await self.page.clock.run_for(BEAT_MS // 2)
            glances.append(await self.glance())
        return glances

    async def shows(self):
        return (await self.watch())[-1]

    async def tap(self, label):
        """The button in view whose label starts so."""
        buttons = (await self.glance()).buttons
        found = [spot for each, spot in buttons.items() if each.startswith(plain(label))]
        found = [buttons[label]] if label in buttons else found
        assert found, f"{label!r} is not among {list(buttons)}"
        await self.page.mouse.click(*found[0])
