"""Costs grow with their job and no faster. Work is counted here, and timed by `benchmarks.growth`."""

import asyncio
import json
from collections import Counter
from dataclasses import replace
from functools import cache

import pytest

from benchmarks.heavy_packs import replay_of
from furtif.games import GAMES, replaying
from furtif.games.royaumes.match import RoyaumesMatch
from furtif.games.royaumes.packs import own_pack
from furtif.protocol import codec
from furtif.protocol import requests as q
from furtif.protocol.patches import values_of
from furtif.protocol.replay import read_replay
from furtif.server.lobby.open_replay import OpenReplay
from furtif.server.lobby.sized_cache import SizedCache
from furtif.server.lobby.verifier import VerifiedReplay, Verifier
from furtif.server.room import story
from furtif.server.store.interface import Entry
from furtif.server.transport.addresses import AddressUsage
from tests.release.releases import RELEASES

STEPS = 250


@cache
def adventure():
    return replay_of(own_pack(), STEPS)


@pytest.fixture
def count(monkeypatch):
    """`count(owner, name)` has its calls added up in `count.of[name]`."""

    def count(owner, name):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: count.of.update([name]) or real(*given))

    count.of = Counter()
    return count


async def test_a_replay_is_played_once_for_all_its_viewers_and_once_more_to_play_on(site, count):
    async def watch(address):
        usage = AddressUsage(site.settings.limits.address, site.clock, address)
        for start in range(0, steps + 1, 20):
            await site.core.replays.reel(usage, q.ReadReplay(id=1, type="replay", replay=digest, start=start))

    digest, steps = (json.loads(adventure())["digest"], len(json.loads(adventure())["inputs"]))
    zoe = await site.player()
    parts = [adventure()[start : start + 2500] for start in range(0, len(adventure()), 2500)]
    for number, text in enumerate(parts):
        await zoe.ok("upload", text=text, part=number, last=number == len(parts) - 1)
    for counted in ((replaying, "_play"), (replaying, "frame"), (Verifier, "verified")):
        count(*counted)
    await asyncio.gather(*(watch(f"address {number}") for number in range(5)))
    assert steps > STEPS and count.of == {"verified": 1, "_play": steps, "frame": steps + 1}

    count.of.clear()
    late = (await zoe.ok("replay", replay=digest, seat=1, start=205))["reel"]
    assert (len(late["frames"]), count.of) == (20, {"_play": 25, "frame": 20})
    light = (await zoe.ok("replay", replay=digest, seat=1, start=205, light=True))["reel"]
    assert values_of(light["patches"]) == late["frames"] and len(str(light)) < len(str(late)) / 5

    count.of.clear()
    count(RoyaumesMatch, "apply")
    await zoe.ok("play_on", replay=digest, step=STEPS, seat=0)
    rows = next(rows for rows in site.store.commits if any(isinstance(each, Entry) for each in rows))
    assert count.of == {"apply": STEPS} and len(rows) <= STEPS + 10

    count(story.ormsgpack, "unpackb")
    told, more = [{"seq": 0}], True
    while more:
        page = await zoe.ok("story", after=told[-1]["seq"])
        told, more = told + page["story"], page["more"]
    assert count.of["unpackb"] == len(told) - 1 > story.STEPS_A_PAGE


async def test_a_page_from_a_bookmark_has_the_frames_of_a_game_played_straight_through():
    files = [path.read_bytes() for release in RELEASES for path in release.files("replays/*.replay.json")]
    assert len(files) > 5
    for replay in map(read_replay, [*files, adventure().encode()]):
        opened, seats = OpenReplay(GAMES, VerifiedReplay(replay, "")), len(replay.seats)
        frames = [replaying.frame(*step, None, seats) for step in replaying.steps(GAMES, replay)]
        for start in (len(frames) // 2, len(frames) - 1, *range(0, len(frames), 20), len(frames) // 3):
            page = values_of(await opened.page(None, start))
            assert json.dumps(page) == json.dumps(frames[start : start + 20]), (replay.game, start)


def test_a_sized_cache_drops_what_was_used_longest_ago_and_keeps_its_newest():
    cache = SizedCache(10, len)
    for key in "ab":
        cache.add(key, key * 4)
    cache.get("a")
    cache.add("c", "cccc")
    assert [cache.get(key) for key in "abc"] == ["aaaa", None, "cccc"]
    cache.add("d", "d" * 11)
    assert [cache.get(key) for key in "acd"] == [None, None, "d" * 11]


async def test_the_lobby_is_told_of_each_room_of_a_host_who_goes_with_one_encoding_for_all(site, monkeypatch):
    encoded = Counter()

    def encode(message):
        encoded[message["type"]] += 1
        return codec.JSON.encode(message)

    host, followers = (
        await site.player(),
        [await site.player(encoding=each) for each in ("json", "msgpack") * 5],
    )
    rooms = [(await host.ok("create", game="rest", options={"public": True}))["room"] for _ in range(20)]
    for follower in followers:
        await follower.ok("lobby")
    counting = replace(codec.JSON, encode=encode)
    monkeypatch.setitem(codec.CODECS, "json", counting)
    for connection in site.core.services.public_rooms.followers:
        connection.codec = counting if connection.codec.text else connection.codec
    await host.close()
    for follower in followers:
        for room in rooms:
            await follower.sees("listing", room=room, entry=None)
        assert len(follower.all("listing")) == len(rooms)
    assert encoded == {"listing": len(rooms)}
