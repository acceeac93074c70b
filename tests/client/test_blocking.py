"""A bot that blocks its event loop comes to no harm, and is told why whenever the server closes."""

import asyncio
import threading
from random import Random

import pytest

from furtif.client import ConnectionChange, Refused, connect
from furtif.protocol.limits import MAX_FRAME_BYTES, MAX_TIMER_SECONDS
from furtif.protocol.options import RoomOptions
from furtif.server.api import session
from furtif.server.limits import Limits, Rate
from furtif.server.transport import heartbeat
from tests.support.clock import ManualClock


class Blocker:
    """A bot with a loop of its own, which its first decision blocks until it is released."""

    def __init__(self, address, code):
        self.changes, self.release = [], threading.Event()
        self.blocked, self._tests_loop = asyncio.Event(), asyncio.get_running_loop()
        self._rng = Random(1)
        self.done = asyncio.create_task(asyncio.to_thread(asyncio.run, self._play(address, code)))

    async def _play(self, address, code):
        async with connect(address, "Blocker") as client:
            client.listen(lambda update: isinstance(update, ConnectionChange) and self.changes.append(update))
            room = await client.join(code)
            await room.play(self._choose)
            return room

    async def _choose(self, view, prompt):
        if not self.release.is_set():
            self._tests_loop.call_soon_threadsafe(self.blocked.set)
            assert self.release.wait(60)
        return self._rng.choice(prompt.legal)


async def against_a_blocker(site):
    ana = await site.client()
    room = await ana.create("rest", pace="instant", timer=MAX_TIMER_SECONDS)
    bot = Blocker(site.address, room.code)
    await room.until(lambda: len(room.info.seats) == 2)
    await room.start()
    await bot.blocked.wait()
    return room, bot


async def finish_with(room, bot, rng):
    bot.release.set()
    result = await room.play(lambda _, prompt: rng.choice(prompt.legal))
    theirs = await bot.done
    assert (theirs.state.result, theirs.check.verdict) == (result, "fair")


def test_the_server_waits_for_a_pong_longer_than_a_default_timer():
    assert RoomOptions().timer < heartbeat.PONG_WITHIN


async def test_a_bot_that_blocks_its_loop_keeps_its_connection(site):
    room, bot = await against_a_blocker(site)
    site.clock.advance(30)
    await finish_with(room, bot, site.rng)
    assert [change.status for change in bot.changes] == ["closed"]


async def test_a_bot_that_blocks_for_too_long_is_told_why_and_comes_back_unharmed(site, monkeypatch):
    network = ManualClock()
    monkeypatch.setattr(session, "LoopClock", lambda: network)
    await site.restart()
    room, bot = await against_a_blocker(site)
    for _ in range(7):
        network.advance(heartbeat.PING_AFTER)
        await room.sync()
    await room.until(lambda: not room.info.seats[1].online)
    await finish_with(room, bot, site.rng)
    assert [(each.status, each.reason) for each in bot.changes[:2]] == [
        ("offline", "no pong in time"),
        ("online", ""),
    ]


async def stop_the_server(site, client):
    await site.restart()


async def send_rubbish(site, client):
    for _ in range(3):
        with pytest.raises(Refused):
            await client.create("chess")


async def send_noise(site, client):
    client._connection._socket.transport.write((b"\x8a\xfd" + bytes(129)) * 200)


async def send_too_much(site, client):
    await client._connection._socket.send(bytes(MAX_FRAME_BYTES + 1))


@pytest.mark.parametrize(
    ("cause", "reason"),
    [
        (stop_the_server, "the server is stopping"),
        (send_rubbish, "too many refused messages"),
        (send_noise, "too much that is no message"),
        (send_too_much, str(MAX_FRAME_BYTES)),
    ],
)
async def test_each_close_by_the_server_reaches_the_bot_with_its_reason(site, cause, reason):
    await site.restart(limits=Limits(invalid_messages=Rate(1, 2)))
    client, changes = await site.client(), asyncio.Queue()
    room = await client.create("rest")
    client.listen(lambda update: isinstance(update, ConnectionChange) and changes.put_nowait(update))
    await cause(site, client)
    offline, online = await changes.get(), await changes.get()
    assert (offline.status, online.status) == ("offline", "online")
    assert reason in offline.reason
    assert await room.add_bot() == 1
