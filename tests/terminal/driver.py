"""Drives the real app as a player would: keys and clicks in, the screen's text out."""

import asyncio
from contextlib import asynccontextmanager

from textual.geometry import Region

from furtif.cli.playing import on_a_server
from furtif.terminal.games.rest.hand import Hand
from furtif.terminal.widgets.choices import Choices
from furtif.terminal.widgets.commands import CommandBar
from furtif.terminal.words import Words


def place_of(hand, card):
    return hand._regions()[hand._cards.index(card)].offset + hand.gutter.top_left


def column_of(bar, key):
    keys = [command.key for command in bar.commands]
    return bar.gutter.left + bar._columns[keys.index(key)].start


class Driver:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app
        self.press = pilot.press

    @property
    def room(self):
        return self.app.screen_stack[1].room

    @property
    def log(self):
        return "\n".join(line.plain for line in self.app.screen_stack[1].story.lines)

    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def screen(self):
        return "\n".join(strip.text for strip in self.strips())

    async def until(self, condition):
        """Lets the app work until the condition holds."""
        try:
            async with asyncio.timeout(20):
                await self.pilot.pause()
                while not condition():
                    await self.pilot.pause()
        except TimeoutError:
            raise AssertionError(f"never came about:\n{self.screen}") from None

    async def sees(self, text):
        await self.until(lambda: text in self.screen)

    async def reads(self, sentence):
        """As `sees`, for a sentence that may wrap. In a dialog, only the dialog is read."""

        def text():
            frames = self.app.screen.query(".dialog")
            area = frames.first().content_region if frames else self.app.screen.region
            rows = (strip.crop(area.x, area.right).text for strip in self.strips()[area.y : area.bottom])
            return " ".join(" ".join(rows).split())

        await self.until(lambda: sentence in text())

    async def choose(self, label):
        """The first item of the open menu that starts so."""
        await self.sees(label)
        menu = self.app.screen.query_one(Choices)
        index = next(at for at, each in enumerate(menu.options) if each.prompt.plain.startswith(label))
        await self.press(*["down"] * ((index - menu.highlighted) % menu.option_count), "enter")

    async def type(self, text):
        await self.press(*text)

    async def click_card(self, card, times=1):
        hand = self.app.screen.query_one(Hand)
        await self.pilot.click(hand, place_of(hand, card) + (1, 0), times=times)  # noqa: RUF005

    async def click_command(self, key):
        await self.pilot.pause()
        (bar,) = (bar for bar in self.app.screen.query(CommandBar) if any(c.key == key for c in bar.commands))
        await self.pilot.click(bar, (column_of(bar, key), 0))

    def fits(self):
        """Whether every widget that is shown lies whole on the screen."""
        screen = Region(0, 0, *self.app.size)
        return all(screen.contains_region(each.region) for each in self.app.screen.children if each.display)

    async def play_to_the_end(self, answer):
        room = self.room
        while True:
            await room.until(lambda: room.prompt or room.state.result)
            await self.pilot.pause()
            assert self.fits()
            if room.state.result:
                return
            prompt = room.prompt
            await answer(prompt)
            await self.until(lambda answered=prompt: not room.prompt or room.prompt.id != answered.id)

    async def by_keys(self, prompt):
        await self.press("right", "enter")

    async def by_mouse(self, prompt):
        action = prompt.legal[-1]
        if action.type == "yield":
            await self.click_command("y")
        elif action.type == "dodge":
            await self.click_command("1")
            await self.click_command("enter")
        else:
            await self.click_card(getattr(action, "card", None) or action.cards[0])
            await self.click_command("enter")


@asynccontextmanager
async def driving(opening, size=(80, 24)):
    async with opening as app, app.run_test(size=size) as pilot:
        await pilot.pause()
        yield Driver(pilot)


def terminal(site, room=None, name="Zoé", language="en", watch=False, size=(80, 24), address=None):
    address = address or site.address
    url = f"{address}/?room={room}" if room else address
    return driving(on_a_server(url, name, Words(language), watch, site.folder.parent / "home"), size)
