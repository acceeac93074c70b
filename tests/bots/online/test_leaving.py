"""An online bot among people who leave, remove it, or rate their room. It runs in the test's own loop."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest

from furtif.bots.online import joining
from furtif.bots.online.player import OnlinePlayer
from furtif.client import Refused, connect
from tests.support.backups import back_up, restore
from tests.support.rated import first_moves, rated_table
from tests.support.relay import relay_to


def first(view, prompt):
    return prompt.legal[0]


class Recorder:
    """A bot that plays its first legal action, and keeps what it was shown."""

    def __init__(self):
        self.shown, self.begun = [], 0

    def begin(self, seed):
        self.begun += 1

    def answer(self, observation, within):
        self.shown.append(observation)
        return SimpleNamespace(action=observation.prompt["legal"][0], fault=None, seconds=None)


@asynccontextmanager
async def running(address, rooms=joining.invited, games=None, bot=None, token=None):
    connecting = connect(address, "Bot", bot=True, looking=[], token=token)
    with ThreadPoolExecutor(1) as thread:
        player = OnlinePlayer(bot or Recorder(), thread, None)
        task = asyncio.create_task(player.play(connecting, rooms, games))
        try:
            yield task
        finally:
            task.cancel()
            await asyncio.wait([task])


def link(server, room):
    return f"{server.address}/?room={room.code}"


async def test_it_agrees_when_a_room_becomes_rated_and_to_each_rematch(site, capsys):
    room = await (await site.client()).create(pace="instant")
    async with running(link(site, room), games=2) as bot:
        await room.until(lambda: len(room.info.seats) == 2)
        await room.configure(rated=True)
        await room.until(lambda: room.info.seats[1].agreed)
        await room.start()
        await room.play(first)
        await room.rematch()
        await room.play(first)
        await bot
    assert capsys.readouterr().out.count("Rating") == 2


async def test_a_host_waits_for_a_guest_who_was_away_when_it_tried_to_start(site, monkeypatch):
    ana, refused = await site.client(), asyncio.Event()
    listed = asyncio.Event()
    ana.listen(lambda _: ana.public_rooms and listed.set())
    await ana.lobby()
    start = joining.Room.start

    async def start_as_she_looks_away(room):
        if not refused.is_set():
            await ana.look([])
        try:
            await start(room)
        finally:
            refused.set()

    monkeypatch.setattr(joining.Room, "start", start_as_she_looks_away)
    hosting = joining.Hosting("rest", {"rated": True, "public": True, "pace": "instant"}, [], 2)
    async with running(site.address, hosting, games=1) as bot:
        await listed.wait()
        room = await ana.join(*ana.public_rooms)
        await refused.wait()
        assert (await room.sync()).view is None
        await ana.look(None)
        await room.play(first)
        await bot


async def test_it_sits_out_a_wait_for_its_next_rated_game(site, monkeypatch, capsys):
    ana, deserter = await site.client(), await site.client("Bot", bot=True)
    for _ in range(3):
        await ana.quick_match()
        room = await deserter.quick_match()
        await room.until(lambda room=room: room.prompt)
        await room.leave()

    async def sleep(seconds):
        site.clock.advance(max(0, seconds))

    monkeypatch.setattr(joining, "asyncio", SimpleNamespace(**vars(asyncio) | {"sleep": sleep}))
    async with running(site.address, joining.QuickMatches("easy"), 1, token=deserter.token) as bot:
        await bot
    out, errors = capsys.readouterr()
    assert ("No rated game yet" in errors, "Rating" in out) == (True, True)


async def test_it_waits_in_the_servers_queue(site):
    ana, bob = await rated_table(site)
    async with running(link(site, ana)):
        await ana.until(lambda: [each.queued for each in ana.info.watchers] == [True])
        await asyncio.gather(ana.play(first), bob.play(first))
        site.clock.advance(6)
        await ana.until(lambda: len(ana.info.seats) == 3)


async def test_it_deletes_the_adventures_that_it_abandons(site):
    async with connect(site.address, "Bot", bot=True) as killed:
        await (await killed.create("royaumes")).start()
    ana = await site.client()
    async with running(site.address, joining.Hosting("rest", {}, ["easy"], 2), 1, token=killed.token) as bot:
        await bot
    room = await ana.create("royaumes")
    async with running(link(site, room), token=killed.token):
        await room.until(lambda: len(room.info.seats) == 2)
        await room.start()
    assert (await site.client(None, token=killed.token)).rooms == {}


async def test_it_says_that_it_was_removed_and_does_not_sit_down_when_run_again(site):
    room, token = await (await site.client()).create(), (await site.client("Bot")).token
    async with running(link(site, room), token=token) as bot:
        await room.until(lambda: len(room.info.seats) == 2)
        await room.remove(1)
        with pytest.raises(Refused, match=f"the host removed it from room {room.code}"):
            await bot
    async with running(link(site, room), token=token) as bot:
        with pytest.raises(Refused, match="removed"):
            await bot


@pytest.mark.parametrize("outage", ["cut", "restore"])
async def test_its_events_are_whole_after_an_outage(site, outage):
    room, recorder = await (await site.client()).create(pace="instant"), Recorder()
    async with relay_to(site) as relay, running(link(relay, room), games=1, bot=recorder) as bot:
        await room.until(lambda: len(room.info.seats) == 2)
        await room.start()
        await room.until(lambda: room.state.waiting == [0])
        backup = await back_up(site)
        relay.loses = "replies" if outage == "cut" else None
        await room.act(room.prompt.legal[0])
        if outage == "cut":
            await relay.lost.wait()
            relay.cut()
        else:
            await room.until(lambda: room.state.waiting == [0] and len(recorder.shown) > 1)
            await restore(site, backup)
            await room.sync()
        await room.play(lambda view, prompt: prompt.legal[-1])
        await bot
    for shown in recorder.shown:
        turns = [event["turn"] for event in shown.events if event["type"] == "turn"]
        assert turns == [*range(1, shown.view["turn"] + 1)]
    assert recorder.begun == 1 + (outage == "restore")


@pytest.mark.parametrize(
    ("moved", "said"), [(True, "Game 1: won by forfeit\n  Rating"), (False, "called off, and does not count")]
)
async def test_it_reports_a_forfeit_or_a_calling_off(site, capsys, moved, said):
    room = await (await site.client()).create(pace="instant", rated=True)
    async with running(link(site, room)) as bot:
        await room.until(lambda: len(room.info.seats) == 2)
        await room.start()
        await room.until(lambda: room.state.waiting == [0])
        if moved:
            await first_moves(room)
        await room.leave()
        await bot
    out = capsys.readouterr().out
    assert (said in out, "Rating" in out, "lost" in out) == (True, moved, False)
