"""Each limit has its own error, lifts again, and holds for one connection, player, room or address alone."""

import asyncio
import re
from contextlib import suppress
from dataclasses import replace

import pytest
from websockets import InvalidStatus

from furtif.server.limits import AddressLimits, Limits, Rate
from furtif.server.transport import tcp
from furtif.server.transport.proxies import ProxySettings
from tests.support.peer import finish

HERE, ELSEWHERE = "127.0.0.1", "127.0.0.2"
TWO = Rate(1, 2)
WRONG_CODE = "K7QMXW"


async def limit(site, **limits):
    await site.restart(limits=Limits(**limits))


async def limit_address(site, **limits):
    await limit(site, address=AddressLimits(**limits))


async def outsider(site):
    peer = await site.stranger(local_addr=(ELSEWHERE, 0))
    await peer.ok("hello", name="Oda")
    return peer


async def get(site, path, source=HERE):
    """The status, and the body."""
    reader, writer = await asyncio.open_connection(HERE, site.settings.port, local_addr=(source, 0))
    writer.write(f"GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
    response = b""
    with suppress(ConnectionError):
        response = await reader.read()
    writer.close()
    head, _, body = response.partition(b"\r\n\r\n")
    return int(head.split()[1]) if head else None, body.decode("latin-1")


async def status(site, path, source=HERE):
    return (await get(site, path, source))[0]


async def codes(peer, times, kind, **fields):
    return [await peer.code(kind, **fields) for _ in range(times)]


async def closing_words(peer):
    await peer.socket.wait_closed()
    return peer.socket.close_code, peer.socket.close_reason


@pytest.mark.parametrize(
    ("name", "kind", "fields"),
    [("requests", "ping", {}), ("chat", "chat", {"text": "hi"}), ("acts", "pledge", {"pledge": "0" * 64})],
)
async def test_a_connections_rates(site, name, kind, fields):
    await limit(site, **{name: Rate(1, 4)})
    ana, bob = await site.table(2, start=False)
    site.clock.advance(60)
    assert await codes(ana, 5, kind, **fields) == ["ok"] * 4 + ["rate_limited"]
    await bob.ok(kind, **fields)
    site.clock.advance(1)
    assert await codes(ana, 2, kind, **fields) == ["ok", "rate_limited"]


async def test_too_much_rubbish_closes_a_connection_and_its_player_can_return(site):
    await limit(site, invalid_messages=TWO)
    ana, bob = await site.table(2)
    assert await codes(ana, 2, "dance") == ["bad_message"] * 2
    site.clock.advance(1)
    assert await ana.code("dance") == "bad_message"
    await ana.ok("ping")
    await ana.send("dance")
    assert await closing_words(ana) == (1008, "too many refused messages")
    await bob.act()
    await (await site.again(ana)).act()


@pytest.mark.parametrize(
    "noise", [b"\x89\xfd" + bytes(129), b"\x00\x80" + bytes(4)], ids=["pings", "fragments"]
)
async def test_frames_that_make_no_message_close_a_connection(site, monkeypatch, noise):
    monkeypatch.setattr(tcp, "CLOSE_WITHIN", 0.1)  # the server no longer listens for our answer
    await limit(site, noise=Rate(1, 2000))
    ana, bob = await site.table(2)
    assert await codes(ana, 20, "ping", padding="x" * 1000) == ["ok"] * 20
    ana.socket.transport.write(b"\x01\x80" + bytes(4) + noise * (2600 // len(noise)))
    assert await closing_words(ana) == (1008, "too much that is no message")
    await bob.act()
    await (await site.again(ana)).act()


async def test_a_reader_that_falls_behind_is_told_so_and_can_return(site):
    await site.restart(limits=replace(site.settings.limits, outbox_bytes=20_000))
    ana, bob = await site.table(2)
    bob.socket.transport.pause_reading()
    while ana.all("room")[-1]["seats"][1]["online"]:
        await asyncio.gather(*(bob.send("join") for _ in range(5)), ana.ok("chat", text="𝕏" * 300))
    bob.socket.transport.resume_reading()
    assert await closing_words(bob) == (1008, "too much is waiting to be read")
    await site.restart(limits=Limits())
    await (await site.again(bob)).act()


async def test_hello_may_come_up_to_the_last_moment(site):
    await limit(site, hello_seconds=5)
    late, silent = await site.stranger(), await site.stranger()
    assert await silent.code("ping") == "hello_first"
    site.clock.advance(4.9)
    await late.ok("hello", name="Ana")
    site.clock.advance(0.2)
    assert await closing_words(silent) == (1008, "no hello in time")
    await late.ok("ping")


async def test_rooms_a_player(site):
    await limit(site, rooms_a_player=2)
    ana, (bob,) = await site.player(), await site.table(1, start=False)
    await ana.ok("create", game="rest")
    assert await codes(ana, 2, "create", game="rest") == ["ok", "too_many_rooms"]
    assert await ana.code("join", room=bob.room) == await ana.code("watch", room=bob.room) == "too_many_rooms"
    await bob.ok("join", room=ana.room)
    await ana.ok("leave")
    await ana.ok("create", game="rest")


async def test_spectators(site):
    await limit(site, spectators=1)
    (ana,), (bob,) = await site.table(1, start=False), await site.table(1, start=False)
    first, second = await site.watcher(ana), await site.player()
    assert await second.code("watch", room=ana.room) == "too_many_spectators"
    await second.ok("watch", room=bob.room)
    await first.ok("leave")
    await second.ok("watch", room=ana.room)


async def test_a_full_journal_lets_its_game_finish_and_no_other_begin(site):
    await limit(site, records=10, requests=Rate(1, 10_000))
    ana, bob = await site.table(2)
    assert (await codes(ana, 10, "chat", text="hi"))[-1] == "room_spent"
    await finish(ana, bob, rng=site.rng)
    assert await ana.code("start") == await bob.code("rematch") == "room_spent"
    await ana.ok("leave")
    await ana.ok("create", game="rest")
    await ana.ok("add_bot")


async def test_a_store_that_hangs_gathers_only_so_many_requests(site):
    await limit(site, backlog=3)
    (ana,) = await site.table(1, start=False)
    site.store.shut()
    accepted = [await ana.send("chat", text="hi")]
    await site.store.waiting.wait()
    accepted += [await ana.send("chat", text="hi") for _ in range(3)]
    assert await ana.code("chat", text="hi") == "store_failed"
    site.store.open.set()
    for request in accepted:
        await ana.sees("ok", re=request)
    await ana.ok("chat", text="hi")


async def test_sockets_of_an_address(site):
    await limit_address(site, sockets=2)
    ana, _ = await site.table(2)
    watcher = await outsider(site)
    await watcher.ok("watch", room=ana.room)
    assert await status(site, "/") is None
    assert await status(site, "/", ELSEWHERE) == 200
    await site.drop(ana, seen_by=watcher)
    assert await status(site, "/") == 200


async def is_turned_away(site):
    peer = await site.stranger()
    error = await peer.sees("error", code="too_many_connections")
    return await closing_words(peer) == (1013, error["message"])


async def test_connections_of_an_address(site):
    await limit_address(site, connections=2)
    ana, bob = await site.table(2)
    assert await is_turned_away(site)
    await outsider(site)
    await site.drop(ana, seen_by=bob)
    await site.again(ana)


async def test_connecting_from_an_address(site):
    await limit_address(site, connecting=TWO)
    for _ in range(2):
        await (await site.player()).close()
    assert await is_turned_away(site)
    await outsider(site)
    site.clock.advance(1)
    await site.player()


@pytest.mark.parametrize(
    ("name", "path", "usual"),
    [
        ("pages", "/", 200),
        ("expensive_requests", "/qr.svg?link=http://cards.test/", 200),
        ("expensive_requests", f"/replays/{'0' * 64}.json", 404),
    ],
    ids=["pages", "codes", "replays"],
)
async def test_http_requests_from_an_address(site, name, path, usual):
    await limit_address(site, **{name: TWO})
    assert [await status(site, path) for _ in range(3)] == [usual, usual, 429]
    assert await status(site, "/healthz") == 200
    assert await status(site, path, ELSEWHERE) == usual
    site.clock.advance(1)
    assert await status(site, path) == usual


@pytest.mark.parametrize(
    ("name", "kind", "fields", "usual"),
    [
        ("expensive_requests", "replay", {"replay": "0" * 64}, "no_replay"),
        ("uploads", "upload", {"text": "{", "last": False}, "ok"),
        ("creating", "create", {"game": "rest"}, "ok"),
    ],
)
async def test_rates_that_an_addresss_players_share(site, name, kind, fields, usual):
    await limit_address(site, **{name: TWO})
    ana, bob = await site.player(), await site.player("Bob")
    assert await codes(ana, 2, kind, **fields) == [usual] * 2
    assert await bob.code(kind, **fields) == "rate_limited"
    assert await (await outsider(site)).code(kind, **fields) == usual
    site.clock.advance(1)
    assert await bob.code(kind, **fields) == usual


async def test_rooms_of_an_address(site):
    await limit_address(site, rooms=2)
    (ana,), (bob,) = await site.table(1, start=False), await site.table(1, start=False)
    cleo, oda = await site.player("Cleo"), await outsider(site)
    await oda.ok("create", game="rest")
    assert (
        await cleo.code("create", game="rest") == await cleo.code("join", room=oda.room) == "too_many_rooms"
    )
    await cleo.ok("join", room=ana.room)
    await bob.ok("leave")
    await cleo.ok("join", room=oda.room)


async def test_bots_of_an_address(site):
    await limit_address(site, bots=2)
    (ana,), (bob,) = await site.table(1, bots=2, start=False), await site.table(1, start=False)
    assert await bob.code("add_bot") == "too_many_bots"
    oda = await outsider(site)
    await oda.ok("create", game="rest")
    await oda.ok("add_bot")
    await ana.ok("remove", seat=1)
    await bob.ok("add_bot")


async def test_with_no_guesses_left_right_and_wrong_codes_look_alike_and_members_play_on(site):
    await limit(site, address=AddressLimits(guesses=TWO), requests=Rate(1, 10_000))
    (over,) = await site.table(1, bots=1)
    await finish(over, rng=site.rng)
    ana, bob = await site.table(2)
    eve, rooms = await site.player("Eve"), (ana.room, over.room, WRONG_CODE)
    assert await status(site, f"/replays/{over.room}.json") == 200
    assert await eve.code("join", room=WRONG_CODE) == "no_room"
    assert await status(site, f"/replays/{WRONG_CODE}.json") == 404

    for kind in ("join", "watch", "sync", "leave", "start"):
        first, *others = [await eve.ask(kind, room=room) | {"re": 0} for room in rooms]
        assert (first["code"], others) == ("too_many_guesses", [first, first])
    first, *others = [await get(site, f"/replays/{room}.json") for room in rooms]
    assert (first[0], others) == (429, [first, first])

    await site.drop(bob, seen_by=ana)
    assert (await finish(ana, await site.again(bob), rng=site.rng))["result"]
    await (await outsider(site)).ok("watch", room=ana.room)
    assert await status(site, f"/replays/{over.room}.json", ELSEWHERE) == 200
    site.clock.advance(1)
    await eve.ok("watch", room=ana.room)


async def test_thirty_phones_behind_one_address_meet_no_limit(site):
    """The clock stands still, so they all come in the same instant."""
    await limit(site)

    async def phone(number):
        loaded, page = await get(site, "/")
        folder = re.search(r"static/\w+", page).group()
        at_the_root = {"manifest.json", "worker.js"}
        names = site.settings.site.keys() - {"index.html"}
        paths = [f"/{name}" if name in at_the_root else f"/{folder}/{name}" for name in names]
        assert {loaded, *[await status(site, path) for path in paths]} == {200}
        peer = await site.player(f"Phone {number}")
        assert await peer.code("join", room=WRONG_CODE) == "no_room"
        await peer.ok("create", game="rest", options={"pace": "instant"})
        assert await status(site, f"/qr.svg?link=http://cards.test/{peer.room}") == 200
        assert await codes(peer, 4, "add_bot", level="easy") == ["ok"] * 4
        await peer.ok("start")
        state = await peer.state()
        while not state["result"]:
            if prompt := state["prompt"]:
                await peer.ok("act", prompt=prompt["id"], action=prompt["legal"][0])
            state = await peer.sees("state", where=lambda new, old=state: is_our_turn_after(old, new))
        await peer.ok("replay", replay=state["proof"]["digest"])

    def is_our_turn_after(old, new):
        asked = new["prompt"] and new["prompt"]["id"] != (old["prompt"] or {}).get("id")
        return new["seq"] > old["seq"] and (asked or new["result"])

    await asyncio.gather(*map(phone, range(30)))


async def test_only_pages_of_our_own_origin_or_a_listed_one_may_connect(site):
    await site.restart(proxy=ProxySettings(origins=["https://cards.test"]))
    for origin in (None, site.address, "https://cards.test"):
        await (await site.stranger(origin=origin)).ok("hello", name="Ana")
    for origin in (
        "https://other.test",
        "http://cards.test",
        "https://cards.test.other.test",
        f"http://{HERE}:1",
        f"{site.address}@other.test",
        "http://[",
        "null",
    ):
        with pytest.raises(InvalidStatus, match="403"):
            await site.stranger(origin=origin)
