"""`furtif bot run` on a server."""

import asyncio
import json
import os
import re
import shutil
import signal
import sys
from contextlib import asynccontextmanager, suppress
from subprocess import PIPE

import pytest

from furtif.bots.looking_back import decisions_of
from furtif.bots.notes import Notebook
from furtif.cli.verifying import verified
from furtif.client.address import Address
from furtif.client.identities import Identity, server_key
from furtif.server.store.interface import Player
from tests.bots.samples import AUDITOR, written
from tests.support.process import FURTIF, furtif

FIRST = "def choose(view, prompt):\n return prompt.legal[0]"


@asynccontextmanager
async def running(folder, *arguments, bot="mine.py", **environment):
    command = [*FURTIF, "bot", "run", bot, *arguments, "--data", "data"]
    process = await asyncio.create_subprocess_exec(
        *command, cwd=folder, env=os.environ | environment, stdout=PIPE, stderr=PIPE
    )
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
    room = await ana.create("rest", pace="instant", public=True)
    async with running(tmp_path, ana.invitation(room)) as bot:
        await room.until(lambda: len(room.info.seats) == 2)
        assert (room.info.seats[1].name, room.info.seats[1].program) == ("mine", True)
        assert [(listed.players, listed.bots) for listed in await ana.lobby()] == [(2, 1)]
        await site.server.admin.say("Restart at 22:00")
        await room.start()
        await room.play(first)
        await room.until(lambda: room.info.seats[1].ready)
        await room.rematch()
        result = await room.play(first)
        await room.leave()
        status, out, errors = await ended(bot)
    assert (status, errors) == (0, "The server's operator says: 'Restart at 22:00'\n")
    assert f"Game 2: {'won' if result.winners == [1] else 'lost'} (" in out


@pytest.mark.parametrize("table", ["--against easy --against easy", "--game royaumes --seats 1"])
async def test_a_program_is_told_what_it_would_be_with_no_server_and_its_notes_stay_here(
    site, tmp_path, table
):
    source = """
        import json, sys

        for line in map(json.loads, sys.stdin):
            print("SECRET", json.dumps([line["prompt"]["legal"], line["events"][-9:]]), file=sys.stderr)
            print(json.dumps(line["prompt"]["legal"][-1]))
    """
    written(tmp_path, source)
    async with running(tmp_path, site.address, *table.split(), bot=f"exec:'{sys.executable}' mine.py") as bot:
        status, out, _ = await ended(bot)
    replay = await asyncio.to_thread(verified, re.search("furtif replay '(.*)' --data data", out)[1])
    ((seat, notes),) = Notebook(tmp_path / "data").find(replay.digest)
    assert (status, replay.seats[seat].name, "SECRET" in repr(site.store.commits)) == (0, "mine", False)
    heard = 0
    for each in decisions_of(replay, seat, notes):
        if each.note or each.played:
            seen = [each.observation.prompt["legal"], each.observation.events[heard : each.note.heard][-9:]]
            assert json.loads(each.note.printed.removeprefix("SECRET")) == json.loads(json.dumps(seen))
            heard = each.note.heard
    assert heard == notes[-1].heard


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


async def test_the_ladder_is_climbed_behind_a_password_and_the_rating_lasts(site, tmp_path):
    written(tmp_path, FIRST)
    await site.restart(password="sesame")
    author = Identity(tmp_path / "data", server_key(Address.parse(site.address)), "mine")
    async with author.connected(site.address, password=lambda: "sesame") as namesake:
        climbing = (site.address, "--ladder", "--against", "easy", "--games")
        async with running(tmp_path, *climbing, "1") as bot:
            status, _, errors = await ended(bot)
        assert (status, "needs its password; give it with --password" in errors) == (1, True)
        async with running(tmp_path, *climbing, "2", FURTIF_PASSWORD="sesame") as bot:
            status, out, errors = await ended(bot)
        assert (status, errors, out.count("Playing the easy house bot"), out.count("Rating")) == (0, "", 2, 2)
        async with running(tmp_path, *climbing, "1") as bot:
            _, out, _ = await ended(bot)
        (mine,) = [each for each in await namesake.ladder() if each.player]
        assert (mine.program, mine.player == namesake.player) == (True, False)
    assert f"Rating {mine.rating} ({mine.change:+}), rank {mine.rank}, after 3 rated games." in out


async def test_a_climber_takes_a_challenge_from_another_program_and_the_command_shows_both(site, tmp_path):
    written(tmp_path, FIRST)
    async with running(tmp_path, site.address, "--ladder", "--name", "李雷", "--games", "1") as climber:
        await climber.stdout.readline()
        assert b"Waiting for an opponent" in await climber.stdout.readline()
        await site.restart(clock=None)
        await climber.stderr.readline()
        assert await climber.stderr.readline() == b"Connected again.\n"
        async with running(tmp_path, site.address, "--challenge", "李雷") as challenger:
            status, out, errors = await ended(challenger)
        assert (status, errors, "Playing 李雷" in out, "It is provisional." in out) == (0, "", True, True)
        assert "Accepted the challenge of mine." in (await ended(climber))[1]
    table = (await asyncio.to_thread(furtif, "ladder", site.address, "--programs")).stdout.splitlines()
    assert table[0] == "rank  player      rating   games    won"
    assert [line.split()[-3:] for line in table[1:3]] == [["1138?", "1", "1"], ["927?", "1", "0"]]
    assert {line[6:].partition(")")[0] for line in table[1:3]} == {"李雷 (bot", "mine (bot"}
    assert table[-1].startswith("? provisional")


async def test_a_climber_waits_through_a_restart_and_finishes_the_game_that_it_was_killed_in(site, tmp_path):
    written(tmp_path, FIRST)
    rival = await site.client("Rival", bot=True)
    async with running(tmp_path, site.address, "--ladder") as bot:
        await bot.stdout.readline()
        assert b"add --against" in await bot.stdout.readline()
        await site.restart()
        assert b"lost" in await bot.stderr.readline()
        assert await bot.stderr.readline() == b"Connected again.\n"
        await rival.ladder()  # returns once it is connected again
        room = await rival.quick_match()
        assert await bot.stdout.readline() == f"Playing Rival, in room {room.code}.\n".encode()
    async with running(tmp_path, site.address, "--ladder", "--games", "1") as bot:
        await room.play(first)
        status, out, errors = await ended(bot)
    assert (status, errors, room.code in out) == (0, "", True)
    assert {each.name: each.games for each in await rival.ladder()} == {"Rival": 1, "mine": 1}


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not on the PATH")
async def test_the_javascript_bot_says_that_it_is_one_and_gives_a_password(site, pytestconfig):
    await site.restart(password="sesame")
    command = ["node", "--experimental-websocket", "examples/bot.mjs", Address.parse(site.address).socket]
    bot = await asyncio.create_subprocess_exec(
        *command, cwd=pytestconfig.rootpath, env=os.environ | {"FURTIF_PASSWORD": "sesame"}, stdout=PIPE
    )
    assert (await bot.communicate())[0] in (b"won\n", b"lost\n")
    changes = [change for commit in site.store.commits for change in commit]
    assert [(each.name, each.program) for each in changes if isinstance(each, Player)] == [("Charger", True)]


async def test_a_bot_plays_on_through_take_backs_and_from_a_lesson_to_a_real_game(site, tmp_path):
    written(tmp_path, AUDITOR)
    ana = await site.client()
    room = await ana.create("rest", pace="instant")
    other = await (await site.client("Bob")).join(room.code)
    async with running(tmp_path, ana.invitation(room)) as bot:
        await room.until(lambda: len(room.info.seats) == 3)
        await room.start()
        await room.act(room.prompt.legal[-1])
        await room.take_back()
        await asyncio.gather(room.play(first), other.play(first))
        await other.leave()
        for lesson in (True, False):
            await room.configure(lesson=lesson)
            await room.start()
            await room.play(first)
        await room.leave()
        status, out, errors = await ended(bot)
    assert (status, errors) == (0, "")
    assert "Game 3: " in out
