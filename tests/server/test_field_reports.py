"""Faults that servers like this one are known for."""

import asyncio

import pytest

from furtif.protocol.invitations import invitation_link
from tests.support.peer import Peer, finish
from tests.support.process import serving


async def test_every_deal_is_different_across_rooms_rematches_and_restarts(tmp_path, site):
    async def deals(address):
        peer = await Peer.open(address)
        await peer.ok("hello", name="Ana")
        await peer.ok("create", game="rest", options={"pace": "instant"})
        await peer.ok("add_bot", level="easy")
        dealt = []
        for _ in range(2):
            await peer.ok("start")
            view = (await peer.state())["view"]
            dealt.append(str((view["hand"], [player["position"] for player in view["players"]])))
            await finish(peer, rng=site.rng)
        await peer.close()
        return dealt

    seen = []
    for _ in range(2):
        with serving(tmp_path / "real") as (_, address):
            seen += [
                deal for dealt in await asyncio.gather(*(deals(address) for _ in range(5))) for deal in dealt
            ]
    assert len(set(seen)) == 20


async def test_five_commits_at_the_same_instant_are_all_accepted(site):
    peers = await site.table(5)
    prompts = [(await peer.state())["prompt"] for peer in peers]
    acts = (
        peer.ok("act", prompt=p["id"], action=p["legal"][0]) for peer, p in zip(peers, prompts, strict=True)
    )
    replies = await asyncio.gather(*acts)
    assert len({reply["seq"] for reply in replies}) == 5
    players = (await peers[0].state())["view"]["players"]
    assert [player["path"]["card"] for player in players] == [p["legal"][0]["card"] for p in prompts]


async def test_of_two_who_ask_for_the_last_seat_one_sits_and_the_other_may_watch(site):
    host, *_ = await site.table(4, start=False)
    rivals = [await site.player("Fay"), await site.player("Gus")]
    codes = await asyncio.gather(*(rival.code("join", room=host.room) for rival in rivals))
    assert sorted(codes) == ["ok", "room_full"]
    await rivals[codes.index("room_full")].ok("watch", room=host.room)
    info = await host.info()
    assert (len(info["seats"]), info["spectators"]) == (5, 1)


async def test_a_reload_or_a_second_tab_is_one_seat(site):
    tab, bob = await site.table(2)
    other_tab = await site.again(tab)
    assert (await other_tab.sees("state")) == await tab.state()
    assert (await other_tab.ok("join"))["seat"] == 0
    assert len((await bob.info())["seats"]) == 2

    seq = (await other_tab.act())["seq"]
    assert await tab.sees("state", seq=seq) == await other_tab.sees("state", seq=seq)
    await tab.close()
    assert (await finish(other_tab, bob, rng=site.rng))["result"]
    assert all(seat["online"] for info in bob.all("room") for seat in info["seats"])


async def test_anothers_name_or_id_gives_no_seat_no_hand_and_no_effect(site):
    ana, bob = await site.table(2)
    before = await ana.state()
    impostor = await site.stranger()
    assert await impostor.code("hello", name="Ana", token=ana.player) == "bad_token"
    welcome = await impostor.ok("hello", name="Ana", player=ana.player)
    assert welcome["player"] != ana.player
    assert welcome["rooms"] == []
    impostor.room = ana.room
    assert await impostor.code("sync") == "not_in_room"
    assert await impostor.code("join", seat=0) == "in_progress"
    await impostor.ok("watch")
    state = await impostor.state()
    assert (state["seat"], state["view"]["hand"], state["prompt"]) == (None, [], None)
    for peer in (impostor, bob):
        prompt = before["prompt"]
        assert (
            await peer.code("act", prompt=prompt["id"], action=prompt["legal"][0], seat=0) == "unknown_prompt"
        )
    assert await ana.state() == before
    assert ana.token not in str([bob.inbox, impostor.inbox])


@pytest.mark.parametrize("encoding", ["json", "msgpack"])
async def test_codes_work_however_typed_and_names_show_as_typed(site, encoding):
    (host,) = await site.table(1, start=False)
    code = host.room
    typed = [
        f" {code[:3].lower()}-{code[3:].lower()} ",
        invitation_link(site.address, code),
        code.lower(),
        code,
    ]
    names = ["Zoé", "李", "<b>x</b>", "[red]"]
    for name, room in zip(names, typed, strict=True):
        peer = await site.player(name, encoding)
        assert (await peer.ok("join", room=room))["room"] == code
        await peer.ok("chat", text=name)
    await site.restart()
    host = await site.again(host)
    assert [seat["name"] for seat in (await host.info())["seats"][1:]] == names
    assert [(line["name"], line["text"]) for line in host.all("chat")] == [(name, name) for name in names]


async def test_when_the_host_leaves_the_next_player_can_start(site):
    ana, bob, cleo = await site.table(3, start=False)
    await ana.ok("leave")
    assert (await cleo.info())["host"] == 1
    await bob.ok("start")
    assert [(await peer.state())["seat"] for peer in (bob, cleo)] == [0, 1]


async def test_when_the_host_vanishes_the_role_passes_after_a_grace(site):
    ana, bob, _ = await site.table(3, start=False)
    await site.drop(ana, seen_by=bob)
    site.clock.advance(14)
    assert await bob.code("start") == "not_host"
    site.clock.advance(1)
    await bob.ok("start")


async def test_when_a_player_leaves_a_game_the_others_finish_it(site):
    ana, bob, cleo = await site.table(3, timer=0)
    await ana.ok("leave")
    assert (await finish(bob, cleo, rng=site.rng))["result"]
    assert [seat["name"] for seat in (await bob.info())["seats"]] == ["Bob", "Cleo"]


async def test_when_a_player_walks_away_the_others_wait_for_one_time_out_only(site):
    ana, bob = await site.table(2)
    await site.drop(bob, seen_by=ana)
    await ana.act()
    site.clock.advance(30)
    assert (await finish(ana, rng=site.rng))["result"]


@pytest.mark.parametrize("silent", [(2, 3), (1,), (0, 1, 2, 3)])
async def test_those_who_time_out_together_make_one_reveal(site, silent):
    peers = await site.table(4, timer=20)
    watcher = await site.watcher(peers[0])
    site.clock.advance(5)
    committed = {}
    for seat, peer in enumerate(peers):
        if seat not in silent:
            committed[seat] = (await peer.state())["prompt"]["legal"][-1]
            await peer.act(committed[seat])
    site.clock.advance(14.9)
    assert (await watcher.state())["waiting"] == list(silent)
    site.clock.advance(0.1)
    prompts = [(await peer.state())["prompt"] for peer in peers]
    await watcher.state()

    events = [event for state in watcher.all("state") for event in state["events"]]
    moved = [event for event in events if event["type"] == "moved"]
    assert sorted(event["seat"] for event in moved) == [0, 1, 2, 3]
    assert all(
        event["card"] == committed[event["seat"]]["card"] for event in moved if event["seat"] in committed
    )
    timed_out = [each["seat"] for each in watcher.all("committed") if each["timeout"]]
    assert timed_out + [event["seat"] for event in events if event["type"] == "timeout"] == list(silent)
    assert {prompt["ms_left"] for prompt in prompts if prompt} == {20_000}


@pytest.mark.parametrize("order", ["slj", "sjl", "lsj", "jsl", "ljs", "jls"])
@pytest.mark.single_server("it holds up or reads the store's commits")
async def test_a_leave_and_a_join_at_the_instant_of_start(site, order):
    ana, bob, cleo = await site.table(3, start=False)
    dan = await site.player("Dan")
    dan.room = ana.room
    requests = {"s": (ana, "start"), "l": (bob, "leave"), "j": (dan, "join")}
    # The store is held, so that each request meets a room whose last change is not yet durable.
    site.store.shut()
    sent = {key: await requests[key][0].send(requests[key][1]) for key in order}
    await site.store.waiting.wait()
    site.store.open.set()
    replies = {key: await requests[key][0].sees(re=sent[key]) for key in order}

    assert replies["s"]["type"] == replies["l"]["type"] == "ok"
    playing = [ana, cleo, dan] if replies["j"]["type"] == "ok" else [ana, cleo]
    infos = [await peer.info() for peer in playing]
    assert all(info["seats"] == infos[0]["seats"] for info in infos)
    for peer in playing:
        state = await peer.state()
        assert infos[0]["seats"][state["seat"]]["player"] == peer.player
        assert [player["cards"] for player in state["view"]["players"]] == [5] * len(infos[0]["seats"])
        assert len(state["view"]["hand"]) == 5
    assert (await finish(*playing, rng=site.rng))["result"]


async def test_a_full_table_keeps_its_seats_bot_options_and_spectator_over_two_rematches(site):
    peers = await site.table(4, bots=1, start=False)
    watcher = await site.watcher(peers[0])
    await peers[0].ok("configure", options={"brawl": False, "showdown": 4, "timer": 45})
    await peers[0].ok("start")
    first, winners = await watcher.info(), []
    for game in range(3):
        for peer in peers if game else ():
            assert (await watcher.state())["result"]
            await peer.ok("rematch")
        info, view = await watcher.info(), (await watcher.state())["view"]
        assert [seat | {"wins": 0} for seat in info["seats"]] == first["seats"]
        assert info["seats"][4]["bot"] == "easy"
        assert (info["options"], info["spectators"], info["games"]) == (first["options"], 1, game)
        assert (view["turn"], view["showdown_in"]) == (1, 4)
        assert [player["wounds"] for player in view["players"]] == [0] * 5
        winners += (await finish(*peers, rng=site.rng))["result"]["winners"]
    assert [seat["wins"] for seat in (await watcher.info())["seats"]] == [winners.count(s) for s in range(5)]
