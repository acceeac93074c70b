"""The lobby, the host's controls, and an evening of several games."""

from dataclasses import replace

import pytest

from tests.support.peer import finish


@pytest.mark.single_server("the other node's list lags")
async def test_the_lobby_lists_public_rooms_as_they_change_and_never_private_ones(site):
    await site.table(1, start=False)
    (early,) = await site.table(1, start=False, public=True)
    reader = await site.player()
    assert [entry["room"] for entry in (await reader.ok("lobby"))["listed"]] == [early.room]

    ana, _ = await site.table(2, public=True)
    await early.ok("configure", options={"public": False})
    await reader.sees("listing", room=early.room, entry=None)
    entries = [each["entry"] for each in reader.all("listing") if each["room"] == ana.room]
    assert [(each["players"], each["status"]) for each in entries] == [
        (1, "waiting"),
        (2, "waiting"),
        (2, "playing"),
    ]
    assert entries[0]["host"] == "Ana"

    await reader.ok("lobby", follow=False)
    heard = len(reader.all("listing"))
    await site.table(1, start=False, public=True)
    assert len((await reader.ok("lobby"))["listed"]) == 2
    assert len(reader.all("listing")) == heard


async def test_a_public_room_with_nobody_in_it_leaves_the_list(site):
    (ana,) = await site.table(1, start=False, public=True)
    reader = await site.player()
    await reader.ok("lobby")
    await ana.close()
    await reader.sees("listing", room=ana.room, entry=None)


@pytest.mark.parametrize("kind", ["start", "add_bot", "configure", "remove", "stand_in"])
async def test_only_the_host_has_the_controls(site, kind):
    ana, bob = await site.table(2, start=False)
    for peer in (bob, await site.watcher(ana)):
        assert await peer.code(kind, seat=0) == "not_host"


async def test_what_cannot_be_done_now_says_why(site):
    (ana,) = await site.table(1, start=False)
    assert (await ana.state())["view"] is None
    assert await ana.code("start") == "too_few_players"
    assert await ana.code("pause") == await ana.code("rematch") == "not_playing"
    assert await ana.code("remove", seat=0) == await ana.code("remove", seat=3) == "bad_seat"
    assert [(await ana.ok("add_bot", level="hard"))["seat"] for _ in range(4)] == [1, 2, 3, 4]
    assert await ana.code("add_bot") == "room_full"
    await ana.ok("remove", seat=2)
    await ana.ok("start")
    for kind in ("start", "add_bot", "configure", "remove", "rematch"):
        assert await ana.code(kind, seat=1) == "in_progress"
    assert await (await site.watcher(ana)).code("pause") == "not_seated"


async def test_join_gives_the_lowest_free_seat(site):
    ana, bob, _ = await site.table(3, start=False)
    await bob.ok("leave")
    assert (await (await site.player()).ok("join", room=ana.room))["seat"] == 1
    assert (await bob.ok("join"))["seat"] == 3


@pytest.mark.parametrize(("ban", "code"), [(False, "ok"), (True, "banned")])
async def test_a_removed_player_is_told_and_hears_no_more(site, ban, code):
    ana, bob, cleo = await site.table(3)
    await ana.ok("remove", seat=1, ban=ban)
    await bob.sees("left", why="removed")
    heard = len(bob.inbox)
    await finish(ana, cleo, rng=site.rng)
    assert await bob.code("sync") == "not_in_room"
    assert len(bob.inbox) == heard + 1
    assert await bob.code("watch") == await bob.code("join") == code


async def test_a_latecomer_watches_then_sits_and_never_sees_the_last_hand_of_that_seat(site):
    ana, bob = await site.table(2)
    late = await site.watcher(ana, "Cleo")
    assert await late.code("join") == "in_progress"
    await finish(ana, bob, rng=site.rng)
    await ana.ok("leave")
    assert (await late.ok("join"))["seat"] == 0
    state = await late.state()
    assert (state["view"], state["result"]) == (None, None)
    assert (await bob.state())["result"]
    assert (await bob.info())["lineup"] == ["Ana", "Bob"]
    await bob.ok("start")
    assert (await late.info())["lineup"] == ["Cleo", "Bob"]


async def test_a_rematch_waits_a_grace_for_one_who_is_away(site):
    ana, bob = await site.table(2)
    await finish(ana, bob, rng=site.rng)
    await ana.ok("rematch")
    await site.drop(bob, seen_by=ana)
    assert (await ana.info())["status"] == "over"
    site.clock.advance(15)
    assert (await ana.info())["status"] == "playing"


async def test_a_host_who_reloads_stays_host(site):
    ana, bob = await site.table(2, start=False)
    await site.drop(ana, seen_by=bob)
    site.clock.advance(10)
    ana = await site.again(ana)
    site.clock.advance(60)
    await ana.ok("start")


async def test_whoever_sits_in_an_emptied_room_is_its_host(site):
    (ana,) = await site.table(1, bots=1, start=False)
    await ana.ok("leave")
    bob = await site.player("Bob")
    await bob.ok("join", room=ana.room)
    await bob.ok("start")


async def test_the_host_changes_the_game_and_keeps_the_code_and_each_games_score(site):
    ana, bob = await site.table(2, bots=1, public=True)
    await finish(ana, bob, rng=site.rng)
    assert await ana.code("configure", game="royaumes") == "too_many_players"
    await ana.ok("remove", seat=2)
    await ana.ok("configure", game="royaumes")
    info = await bob.info()
    assert (info["game"], info["status"], info["games"], info["max_seats"]) == ("royaumes", "waiting", 0, 2)
    assert [info["options"][name] for name in ("timer", "pace", "public")] == [0, "instant", True]
    await ana.ok("start")
    assert (await finish(ana, bob, rng=site.rng))["result"] == {"winners": []}
    await ana.ok("configure", game="rest")
    assert (await bob.info())["games"] == 1


async def test_once_every_player_has_left_the_bots_finish_and_a_spectator_can_sit(site):
    (ana,) = await site.table(1, bots=2, pace="live")
    late = await site.watcher(ana)
    await ana.ok("leave")
    site.clock.advance(3600)
    await late.ok("join")
    await late.ok("start")


async def test_a_ban_reaches_a_player_who_left_their_seat_to_watch(site):
    ana, bob, _ = await site.table(3)
    await bob.ok("leave")
    await bob.ok("watch")
    await ana.ok("remove", seat=1, ban=True)
    assert await bob.code("chat", text="still here") == "not_in_room"


async def test_adding_a_bot_deals_no_rematch_that_was_asked_of_somebody_else(site):
    ana, bob = await site.table(2)
    await finish(ana, bob, rng=site.rng)
    await ana.ok("rematch")
    await bob.ok("leave")
    await ana.ok("add_bot")
    assert (await ana.info())["status"] == "over"


async def test_chat_reaches_the_room_alone_and_changes_no_state(site):
    ana, bob = await site.table(2)
    (elsewhere,) = await site.table(1, start=False)
    watcher, before = await site.watcher(ana), await ana.state()
    await watcher.ok("chat", text=" 1 2 yield ")
    for peer in (ana, bob, watcher):
        line = await peer.sees("chat")
        assert (line["name"], line["seat"], line["text"]) == ("Wim", None, "1 2 yield")
    assert await elsewhere.code("chat", room=ana.room, text="hi") == "not_in_room"
    assert elsewhere.all("chat") == []
    assert await ana.state() == before


async def test_hello_brings_back_games_in_progress_for_ever_and_other_rooms_for_a_day(site):
    (ana,) = await site.table(1, bots=1, timer=0)
    playing, waiting = ana.room, (await ana.ok("create", game="rest"))["room"]
    left = (await ana.ok("create", game="rest"))["room"]
    await ana.ok("leave", room=left)
    assert (await site.again(ana)).inbox[0]["rooms"] == [playing, waiting]
    site.clock.advance(25 * 3600)
    ana = await site.again(ana)
    assert ana.inbox[0]["rooms"] == [playing]
    assert (await ana.ok("join", room=waiting))["seat"] == 0


async def test_counts_have_limits(site):
    await site.restart(limits=replace(site.settings.limits, rooms_a_player=2, spectators=1, records=7))
    (ana,) = await site.table(1, bots=1)
    await site.watcher(ana)
    assert await (await site.player()).code("watch", room=ana.room) == "too_many_spectators"
    assert await ana.code("chat", text="hi") == "room_spent"
    await finish(ana, rng=site.rng)
    assert await ana.code("start") == "room_spent"
    await ana.ok("create", game="rest")
    assert await ana.code("create", game="rest") == "too_many_rooms"
    await ana.ok("leave")
    await ana.ok("create", game="rest")


_FIELDS = {"seat": 1, "prompt": 1, "pledge": "0" * 64, "text": "hello", "at": "7"}


@pytest.mark.parametrize(
    ("kinds", "refusals"),
    [
        ("configure add_bot remove stand_in start", ["not_host"] * 3),
        ("pledge rematch pause resume give_up hint point", ["not_seated"] * 2),
        ("sync chat", ["not_in_room"]),
    ],
)
async def test_a_request_is_refused_to_those_who_may_not_send_it(site, kinds, refusals):
    _, guest = await site.table(2)
    stranger = await site.player("Sam")
    senders = [stranger, await site.watcher(guest), guest][: len(refusals)]
    for kind in kinds.split():
        assert [await each.code(kind, room=guest.room, **_FIELDS) for each in senders] == refusals, kind
