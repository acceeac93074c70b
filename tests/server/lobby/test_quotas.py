"""Limits that honest use must never meet, and that coming back does not pass."""

from dataclasses import replace

from furtif.server.limits import AddressLimits, Limits
from tests.support.peer import finish


async def start_a_game(peer, game, bots):
    await peer.ok("create", game=game, options={"timer": 0, "pace": "instant"})
    for _ in range(bots):
        await peer.ok("add_bot", level="easy")
    await peer.ok("start")


async def test_thirty_phones_with_many_unfinished_games_leave_room_for_a_newcomer_after_a_restart(site):
    await site.restart(limits=Limits())
    phones = [await site.player(f"P{number}") for number in range(30)]
    for game, bots in [("rest", 4)] * 4 + [("royaumes", 0)] * 11:
        for phone in phones:
            await start_a_game(phone, game, bots)
        site.clock.advance(60)
    await site.restart()
    for phone in phones:
        await (await site.again(phone)).state()
    await start_a_game(await site.player("Newcomer"), "rest", 4)


async def test_games_whose_clocks_run_still_count_and_idle_ones_have_a_limit_too(site):
    await site.restart(limits=Limits(address=AddressLimits(bots=2, idle_rooms=2)))
    (ana,) = await site.table(1, bots=2, timer=30)
    (bob,) = await site.table(1, start=False, timer=0)
    assert await bob.code("add_bot") == "too_many_bots"
    await ana.ok("look", rooms=[])
    assert [await bob.code(kind) for kind in ("add_bot", "start")] == ["ok", "ok"]
    assert await bob.code("create", game="rest") == "too_many_rooms"


async def test_hello_brings_back_a_hundred_rooms_at_most_and_they_do_not_cost_the_connection(site):
    await site.restart(limits=replace(site.settings.limits, outbox_bytes=10_000))
    ana = await site.player()
    for _ in range(105):
        await start_a_game(ana, "royaumes", 0)
    back = await site.stranger(max_queue=1)
    back.socket.transport.pause_reading()
    hello = await back.send("hello", token=ana.token)
    while len(site.core.services.delivery) < 2:
        await ana.ok("ping")
    await ana.ok("chat", text="one more message, behind all the rest")
    back.socket.transport.resume_reading()
    assert len((await back.sees(re=hello))["rooms"]) == 100
    await back.ok("ping")


async def test_a_spectator_who_comes_back_does_not_pass_the_limit(site):
    await site.restart(limits=Limits(spectators=1))
    (ana,) = await site.table(1, start=False)
    first = await site.watcher(ana)
    since = len(ana.inbox)
    await first.close()
    await ana.sees("room", since, spectators=0)
    await site.watcher(ana, "Xia")
    first = await site.again(first)
    await first.sees("left", room=ana.room)
    assert [await first.code(kind) for kind in ("sync", "watch")] == ["too_many_spectators"] * 2
    assert (await ana.info())["spectators"] == 1


async def test_a_full_journal_lets_a_player_back_and_the_game_finish(site):
    await site.restart(limits=Limits(records=6))
    ana, bob = await site.table(2, timer=0, pace="live", quick="draw")
    await bob.ok("leave")
    assert await ana.code("chat", text="hello") == "room_spent"
    assert (await bob.ok("join"))["seat"] == 1
    assert (await finish(ana, bob, rng=site.rng))["result"]["winners"]


async def test_nothing_grows_a_full_journal_without_end(site):
    await site.restart(limits=Limits(records=5, records_to_finish=10))
    ana, _ = await site.table(2, game="royaumes")
    assert [await ana.code("give_up", agree=agree) for agree in (True, False)] == ["ok", "room_spent"]
    cleo, dan = await site.table(2, pace="live")
    for _ in range(10):
        for kind in ("leave", "join"):
            await dan.ask(kind)
    assert (await cleo.state())["result"] == {"winners": [], "called_off": "too_long"}
