"""`furtif bot run` on a server."""

import asyncio
import signal
from contextlib import asynccontextmanager, suppress
from subprocess import PIPE

from tests.bots.samples import AUDITOR, written
from tests.support.process import FURTIF


@asynccontextmanager
async def running(folder, *arguments):
    command = [*FURTIF, "bot", "run", "mine.py", *arguments, "--data", "data"]
    process = await asyncio.create_subprocess_exec(*command, cwd=folder, stdout=PIPE, stderr=PIPE)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            process.kill()
        await process.communicate()


async def ended(process):
    out, errors = await process.communicate()
    return process.returncode, out.decode(), errors.decode()


def first(view, prompt):
    return prompt.legal[0]


async def test_a_guest_hears_its_events_plays_rematches_and_goes_when_left_alone(site, tmp_path):
    written(tmp_path, AUDITOR)
    ana = await site.client()
    room = await ana.create("rest", pace="instant")
    async with running(tmp_path, ana.invitation(room)) as bot:
        await room.until(lambda: len(room.info.seats) == 2)
        assert room.info.seats[1].name == "mine"
        await room.start()
        await room.play(first)
        await room.until(lambda: room.info.seats[1].ready)
        await room.rematch()
        result = await room.play(first)
        await room.leave()
        status, out, errors = await ended(bot)
    assert (status, errors) == (0, "")
    assert f"Game 2: {'won' if result.winners == [1] else 'lost'} (" in out


async def test_a_host_waits_for_people_and_takes_its_seat_back_after_being_killed(site, tmp_path):
    written(tmp_path, "def choose(view, prompt):\n return view.nothing")
    ana = await site.client()
    async with running(tmp_path, site.address, "--option", "pace=instant") as bot:
        room = await ana.join((await bot.stdout.readline()).decode().split()[-1])
        await room.until(lambda: room.info.status == "playing")
    await room.until(lambda: not room.info.seats[0].online)
    async with running(tmp_path, site.address, "--games", "1") as bot:
        await room.play(first)
        status, out, errors = await ended(bot)
    assert (status, " faults" in out) == (0, True)
    assert errors.count("mine.py:2: AttributeError: 'RestView' object has no attribute 'nothing'") == 1


async def test_a_blocked_async_bot_keeps_its_connection_served_and_leaves_on_ctrl_c(site, tmp_path):
    written(tmp_path, "import time\nasync def choose(view, prompt):\n print('blocked')\n time.sleep(600)")
    ana = await site.client()
    room = await ana.create("rest", pace="instant")
    async with running(tmp_path, ana.invitation(room)) as bot:
        await room.until(lambda: len(room.info.seats) == 2)
        await room.start()
        assert await bot.stderr.readline() == b"blocked\n"
        await site.restart()
        assert b"lost" in await bot.stderr.readline()
        assert await bot.stderr.readline() == b"Connected again.\n"
        await room.sync()
        bot.send_signal(signal.SIGINT)
        await room.until(lambda: room.info.seats[1].stand_in)
        status, _, errors = await ended(bot)
    assert (status, errors) == (130, "")
