"""Time during which the server did not run is charged to nobody."""

import asyncio
import signal
from types import SimpleNamespace

import psutil

from furtif.server import clock
from tests.support.peer import Peer
from tests.support.process import serving


async def test_a_stall_is_not_counted_and_a_long_one_is_a_suspension():
    time, running = SimpleNamespace(now=100.0), clock.RunningTime()
    running._loop, running._read_at = SimpleNamespace(time=lambda: time.now), time.now
    readings = []
    for gap in (0.25, 0.25, 2, 0.25, 3600):
        time.now += gap
        readings.append((running.now(), running.resumed_at > 0))
    assert readings == [(100.25, False), (100.5, False), (100.5, False), (100.75, False), (100.75, True)]
    assert running.resumed_at == 100.75


async def test_a_sleep_that_only_the_date_shows_is_a_suspension_too(monkeypatch):
    dates, running = iter([0, 3600]), clock.RunningTime()
    monkeypatch.setattr(running, "unix_time", lambda: next(dates, None) if running.resumed_at < 0 else 1 / 0)
    (error,) = await asyncio.gather(running.keep_reading(), return_exceptions=True)
    assert isinstance(error, ZeroDivisionError) and running.resumed_at > 0


async def test_a_move_that_is_sent_to_a_suspended_server_counts(tmp_path):
    """The test waits out the timer on purpose: that is the suspension."""
    with serving(tmp_path) as (process, address):
        ana = await Peer.open(address)
        await ana.ok("hello", name="Ana")
        await ana.ok("create", game="rest", options={"timer": 3, "pace": "instant"})
        await ana.ok("add_bot", level="easy")
        await ana.ok("start")
        prompt = (await ana.sees("state", where=lambda state: state["prompt"]))["prompt"]
        process.send_signal(signal.SIGSTOP)
        while psutil.Process(process.pid).status() != psutil.STATUS_STOPPED:
            await asyncio.sleep(0)
        move = await ana.send("act", prompt=prompt["id"], action=prompt["legal"][0])
        asyncio.get_running_loop().call_later(3.1, process.send_signal, signal.SIGCONT)
        assert (await ana.sees(re=move))["type"] == "ok"
        await ana.close()
