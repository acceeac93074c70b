"""A table's sockets come to its room's node, through a real Caddy."""

import asyncio
from urllib.parse import urlencode

import pytest
from websockets.asyncio.client import connect

from furtif.client import ConnectionChange, LadderChanged
from furtif.server.cluster import router
from tests.support.cluster import ClusterSite
from tests.support.tables import QUICK_FIGHT, Rigged
from tests.support.ticks import Held, prompts_of
from tests.terminal.driver import terminal


@pytest.fixture
async def site(tmp_path, backing, database_url):
    site = ClusterSite(tmp_path, database_url, backing.broker.url)
    async with site.behind_caddy() as site.proxy:
        yield site


async def client_on(site, node, name):
    """Through the proxy, which takes the nodes in turn."""
    while True:
        client = await site.client(name, site.proxy)
        if site.sockets_of(client.player) == [node]:
            return client


async def settled(site, client, node):
    async with asyncio.timeout(20):
        while site.sockets_of(client.player) != [node]:
            await asyncio.sleep(0)


async def play(*rooms):
    async with asyncio.timeout(60):
        await asyncio.gather(*(room.play(lambda view, prompt: prompt.legal[-1]) for room in rooms))


async def test_who_joins_watches_or_is_matched_moves_unnoticed_and_nothing_is_relayed(site):
    ana, bob, wim = [await client_on(site, *each) for each in ((0, "Ana"), (1, "Bob"), (1, "Wim"))]
    changes = []
    bob.listen(lambda update: isinstance(update, ConnectionChange) and changes.append(update))
    await bob.lobby()
    hosted = await ana.create(pace="instant", timer=0)
    joined, watched = await bob.join(hosted.code), await wim.watch(hosted.code)
    await hosted.start()
    await play(hosted, joined)
    await watched.until(lambda: watched.state.result)
    assert joined.check.verdict == "fair"
    for client in (bob, wim):
        await settled(site, client, 0)

    # His game is over, so Bob is free to follow another host. He still follows the lobby.
    cleo = await client_on(site, 1, "Cleo")
    waiting = await cleo.quick_match()
    assert (await bob.quick_match()).code == waiting.code
    await settled(site, bob, 1)
    listed = asyncio.Event()
    await bob._connection.request("ping")
    bob.listen(lambda update: getattr(update, "entry", None) and listed.set())
    await ana.create(public=True)
    await asyncio.wait_for(listed.wait(), 20)
    assert (site.count("actions_relayed"), changes) == (0, [])


async def test_a_follower_of_the_ladder_who_moves_is_told_once_to_ask_again(site):
    ana, bob = [await client_on(site, *each) for each in ((0, "Ana"), (1, "Bob"))]
    updates = []
    bob.listen(updates.append)
    await bob.ladder(follow=True)
    await bob.join((await ana.create()).code)
    assert sum(isinstance(each, LadderChanged) for each in updates) == 1


async def test_the_terminal_sits_down_on_its_rooms_node(site):
    hosted = await (await client_on(site, 0, "Ana")).create()
    async with terminal(site, hosted.code, address=site.proxy) as zoe:  # it is the other node's turn
        await zoe.sees("Ana")
        await hosted.until(lambda: len(hosted.info.seats) == 2)
        assert (site.count("refused_elsewhere"), site.sockets_of(hosted.info.seats[1].player)) == (1, [0])


async def test_a_client_in_a_game_stays_and_is_relayed_to_its_second_table(site):
    ana, bob = await client_on(site, 0, "Ana"), await client_on(site, 1, "Bob")
    await bob.create()
    hosted = await ana.create(pace="instant", timer=0)
    joined = await bob.join(hosted.code)
    await hosted.start()
    await play(hosted, joined)
    assert (site.sockets_of(bob.player), site.count("refused_elsewhere")) == ([1], 0)
    assert site.count("actions_relayed")


async def test_a_table_whose_node_stops_meets_again_on_one_node(site):
    ana, bob = await client_on(site, 0, "Ana"), await client_on(site, 1, "Bob")
    rooms = [await ana.create(pace="instant", timer=0)]
    rooms.append(await bob.join(rooms[0].code))
    await rooms[0].start()
    await site.stop_node(0)
    for client in (ana, bob):
        await settled(site, client, 1)
    await site.start_node(0)
    for _ in range(2):  # the proxy gives one of these to the other node
        again = await site.client(None, site.proxy, token=bob.token)
        assert list(again.rooms) == [rooms[0].code]
        assert set(site.sockets_of(bob.player)) == {1}
    assert site.count("refused_elsewhere")
    await play(*rooms)
    assert not site.count("actions_relayed")


async def test_a_node_that_the_proxy_cannot_reach_costs_only_the_relay(site):
    ana, bob = await client_on(site, 0, "Ana"), await client_on(site, 1, "Bob")
    (peer,) = site.members[1].peers.living.values()
    peer.name = "misspelt:1"
    hosted = await ana.create(pace="instant", timer=0)
    joined = await bob.join(hosted.code)
    await hosted.start()
    await play(hosted, joined)
    assert site.count("refused_elsewhere") == 1


async def test_the_proxy_dials_no_address_but_its_nodes(site):
    dialled = []
    async with await asyncio.start_server(lambda _, writer: dialled.append(writer), "127.0.0.1", 0) as other:
        unlisted, listed = f"127.0.0.1:{other.sockets[0].getsockname()[1]}", site._names[0]
        for name in (unlisted, "", f"{listed} {unlisted}", f'"+"{unlisted}', " ".join(site._names)):
            async with connect(f"ws{site.proxy[4:]}/ws?{urlencode({'node': name})}", proxy=None):
                assert not dialled


async def test_only_who_asks_is_redirected_and_never_to_a_silent_node(site, monkeypatch):
    ana, bob = await site.player(), await site.player("Bob")
    assert site.sockets_of(ana.player) != site.sockets_of(bob.player)
    room = (await ana.ok("create", game="rest"))["room"]
    refusal = await bob.ask("join", room=room, redirect=True)
    assert (refusal["code"], refusal["node"]) == ("elsewhere", site._names[site.holder(room)])
    assert len((await ana.info())["seats"]) == 1
    assert await bob.code("join", room="K7QMXW", redirect=True) == "no_room"
    await bob.ok("join", room=room)

    # A transfer's code works once, so its `hello` is served where it is.
    for _ in range(2):
        code = (await bob.ok("transfer"))["code"]
        await (await site.stranger()).ok("hello", code=code, redirect=True)

    monkeypatch.setattr(router, "_HEARD_WITHIN", 0)
    await bob.ok("join", room=room, redirect=True)


@pytest.mark.parametrize(("first", "spelled"), [(0, str), (1, str), (0, str.lower)])
async def test_a_race_across_nodes_is_judged_by_the_reads_though_both_tick(site, first, spelled):
    await site.restart(games={"rest": Rigged(*QUICK_FIGHT)})
    peers = await site.table(pace="live")
    for peer, card in zip(peers, ("5H", "5C"), strict=True):
        await peer.act({"type": "move", "card": card})
    prompts = await prompts_of(peers)
    cores = [site.members[site.sockets_of(peer.player)[0]].server.core for peer in peers]
    for peer, core in zip(peers, cores, strict=True):
        core.services.delivery.connections_of(peer.player)[0].round_trip = 0
    site.clock.advance(prompts[0]["starts_in"] / 1000 + 0.5)
    taps, peers[1].room = {}, spelled(peers[1].room)
    with Held(cores[0]) as at_the_holder:
        with Held(cores[1]) as at_the_relay:
            for seat in (first, 1 - first):
                taps[seat] = await (at_the_holder, at_the_relay)[seat].act(peers[seat], prompts[seat])
                site.clock.advance(0.005)
        assert (await peers[first].sees(re=taps[first]))["type"] == "ok"
