"""Holds a real server's ticks back."""

import asyncio

from furtif.server.ticks import Pace
from tests.support.clock import ManualClock


class Held:
    """While it is entered, no tick comes."""

    def __init__(self, core):
        self._ticks, self._timer = core.services.ticks, ManualClock()

    def __enter__(self):
        self._before = self._ticks._timer, self._ticks.pace
        self._timer.time = self._before[0].now()
        self._ticks._timer, self._ticks.pace = self._timer, Pace(busy_rate=0)
        self._ticks.tick()
        return self

    def __exit__(self, *_):
        self._ticks._timer, self._ticks.pace = self._before
        self._ticks.tick()

    async def send(self, peer, kind, **fields):
        """Returns the request's id, once the server has read it."""
        before, sent = self._ticks.held, await peer.send(kind, **fields)
        await self.until(before + 1)
        return sent

    async def until(self, reads):
        async with asyncio.timeout(20):
            while self._ticks.held < reads:
                await asyncio.sleep(0)

    async def act(self, peer, prompt):
        return await self.send(peer, "act", prompt=prompt["id"], action=prompt["legal"][0])


async def past_the_first_pings(peers):
    """Their pongs are reads too."""
    for peer in [*peers] * 3:
        await peer.ok("ping")


async def prompts_of(peers):
    prompts = [(await peer.state())["prompt"] for peer in peers]
    await past_the_first_pings(peers)  # also past a relayed `sync`, whose socket is busy even after its reply
    return prompts
