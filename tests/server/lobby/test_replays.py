"""Finished games: their files, their frames, and playing on from one."""

import json
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest
from websockets.headers import build_authorization_basic

from furtif.client import Refused
from furtif.games import GAMES, replaying
from furtif.protocol.replay import read_replay
from furtif.server.limits import AddressLimits, Rate
from tests.support.pages import get
from tests.support.peer import finish


async def finished(site, game="rest", people=2, **options):
    peers = await site.table(people, game=game, **options)
    digest = (await finish(*peers, rng=site.rng))["proof"]["digest"]
    return peers, digest


async def test_a_room_has_a_replay_only_of_a_finished_game_and_each_link_lasts(site):
    ana, bob = await site.table(2)
    by_room = f"{site.address}/replays/{ana.room}.json"
    assert (await get(by_room))[0] == 404
    first = (await finish(ana, bob, rng=site.rng))["proof"]
    await ana.ok("start")
    status, text = await get(by_room)
    assert (status, json.loads(text)["seed"]) == (200, first["seed"])
    assert ana.room not in text and ana.player not in text
    second = (await finish(ana, bob, rng=site.rng))["proof"]
    await site.restart()
    assert json.loads((await get(by_room))[1])["digest"] == second["digest"]
    assert await get(f"{site.address}/replays/{first['digest']}.json") == (200, text)
    for name in ("0" * 64, "K7QMXW", "..%2Ffurtif", ""):
        assert (await get(f"{site.address}/replays/{name}.json"))[0] == 404


async def test_a_servers_password_guards_a_replay_by_code_and_not_one_by_digest(site):
    async def fetch(name, password=None):
        headers = {"Authorization": build_authorization_basic("", password)} if password else {}
        return await get(f"{address}/replays/{name}.json", headers=headers)

    (ana, _), digest = await finished(site)
    limits = replace(site.settings.limits, address=AddressLimits(guesses=Rate(0.1, 2)))
    await site.restart(password="sésame", limits=limits)
    address = site.address  # of one node, since each counts guesses for itself
    status, text = await fetch(digest)
    assert (status, json.loads(text)["digest"]) == (200, digest)
    assert await fetch(ana.room) == await fetch("K7QMXW") == (401, "this server needs its password\n")
    assert await fetch(ana.room, "sésame") == (200, text)
    assert [(await fetch(ana.room, "wrong"))[0] for _ in range(3)] == [401, 401, 429]


@pytest.mark.parametrize("game", ["rest", "royaumes"])
async def test_through_a_seats_eyes_a_replay_is_what_that_seat_saw(site, game):
    (ana, _), digest = await finished(site, game)
    frames = await (await (await site.client()).replay(digest)).frames(0)
    pushed = [each for each in ana.all("state") if each["view"] and "re" not in each]
    for state in pushed:
        frame = frames[state["seq"] - pushed[0]["seq"]].model_dump(exclude_unset=True)
        assert frame == {key: state[key] for key in ("view", "events", "waiting")} | {"private": []}
    assert frame == frames[-1].model_dump(exclude_unset=True)


async def test_with_all_hands_open_every_hand_and_draw_shows(site):
    peers, digest = await finished(site, people=3)
    replay = await (await site.client()).replay(f"{site.address}/?replay={digest}")
    frames = await replay.frames()
    opening = [next(each for each in peer.all("state") if each["view"])["view"]["hand"] for peer in peers]
    assert [each["hand"] for each in frames[0].private] == opening
    draws = [event for frame in frames for event in frame.events if event.type == "drew"]
    assert draws and all(len(draw.cards) == draw.count for draw in draws)
    assert (replay.lineup, len(frames)) == (["Ana", "Bob", "Cleo"], replay.steps + 1)
    assert await peers[0].code("replay", replay=digest, seat=3) == "bad_seat"
    assert await peers[0].code("replay", replay="0" * 64) == "no_replay"


@pytest.mark.parametrize("game", ["rest", "royaumes"])
async def test_playing_on_opens_a_private_room_at_that_step_which_lasts_and_verifies(site, game):
    _, digest = await finished(site, game, public=True, timer=30)
    client = await site.client("Zoé")
    replay = await client.replay(digest)
    step = next(step for step, frame in enumerate(await replay.frames()) if step > 4 and frame.waiting == [1])
    room = await client.play_on(replay, step, 1)
    assert room.state.view == (await replay.frames(1))[step].view
    assert [(seat.name, seat.bot) for seat in room.info.seats] == [("Lynx", "normal"), ("Zoé", None)]
    assert (room.is_host, room.info.options["timer"], room.info.options["public"]) == (True, 0, False)
    await site.restart()
    await room.play(lambda _, prompt: site.rng.choice(prompt.legal))
    own = read_replay(await (await client.replay(room.state.proof.digest)).file())
    replaying.verify(GAMES, own)
    assert (own.branch, own.deal, room.check) == (step, None, None)
    for step, seat, code in [(replay.steps, 0, "not_playing"), (0, 2, "bad_seat"), (0, -1, "bad_seat")]:
        with pytest.raises(Refused, match=code):
            await client.play_on(replay, step, seat)


@pytest.mark.single_server("it uses the data folder")
async def test_a_file_from_another_server_is_verified_and_then_shown_with_its_own_pack(site):
    (ana,) = await site.table(1, game="royaumes", difficulty="expert")
    await ana.act()
    await ana.ok("give_up")
    _, text = await get(f"{site.address}/replays/{ana.room}.json")
    site.folder = site.folder.with_name("another")
    await site.restart()
    client = await site.client()
    for bad in (text.replace('"Ana"', '"Eve"'), text[:-1], "", " " * (1 << 20) + text):
        with pytest.raises(Refused, match="bad_replay"):
            await client.upload(bad)
    replay = await client.upload(text)
    assert [event.type for event in (await replay.frames())[-1].events] == ["lost", "ended"]
    assert json.loads(await replay.file()) == json.loads(text)


@pytest.mark.single_server("it uses the data folder")
async def test_a_stored_replay_that_was_damaged_is_not_served(site):
    (ana, _), digest = await finished(site)
    with closing(sqlite3.connect(site.folder / "furtif.db")) as database, database:
        database.execute("UPDATE replays SET text = replace(text, 'Ana', 'Eve')")
    assert await ana.code("replay", replay=digest) == "bad_replay"
