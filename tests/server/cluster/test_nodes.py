"""What only a cluster does, with two nodes in the test's loop."""

import asyncio
import gc
import math

import aiomqtt
import msgpack
import pytest

from furtif.server.cluster.messages import Ask, Replied, Show
from furtif.server.cluster.transport import topic_of
from furtif.server.limits import AddressLimits, Limits, Rate
from furtif.server.runtime.retention import sweep
from furtif.server.store.interface import StoreError
from tests.server.transport.test_light_states import two_more_sockets
from tests.support.cluster import run_sql
from tests.support.mosquitto import Subscriber
from tests.support.patches import made_whole
from tests.support.peer import finish


def reader_of(backing):
    password = backing.topology.reader_password
    return aiomqtt.Client("127.0.0.1", backing.broker.port, username="reader", password=password)


def node_client_of(backing):
    password = backing.broker.environment["MQTT_SERVER_PASSWORD"]
    return aiomqtt.Client("127.0.0.1", backing.broker.port, username="furtif", password=password)


@pytest.mark.parametrize("game", ["rest", "royaumes"])
async def test_a_node_that_stops_hands_its_rooms_over_with_full_clocks(site, game):
    ana, bob = await site.table(2, game=game, timer=30)
    assert site.holder(ana.room) == 0
    site.clock.advance(20)
    before, since = await bob.state(), len(bob.inbox)
    await site.stop_node(0)
    after = await bob.sees("state", since)  # unasked, on the same socket
    assert (site.holder(bob.room), after["view"], after["seq"]) == (1, before["view"], before["seq"])
    ana = await site.again(ana)
    assert {each["prompt"]["ms_left"] for each in (after, await ana.state()) if each["prompt"]} == {30_000}
    await site.start_node(0)
    assert (await finish(ana, bob, rng=site.rng))["result"]


async def test_light_states_go_on_over_the_same_socket_when_another_node_takes_the_room(site):
    _, bob = await site.table(2)
    await site.stranger()  # on node 0, so that the light socket is on the node that stays
    light, _ = await two_more_sockets(site, bob)
    assert site.holder(bob.room) == 0
    await bob.act()
    await site.stop_node(0)
    await bob.ok("take_back")
    await bob.act()
    state = await light.state()
    assert [each for each in made_whole(light.inbox) if "view" in each and "re" not in each][-1] == state


async def test_a_move_on_its_way_to_a_node_that_stops_is_played_once_by_the_next(site):
    ana, bob = await site.table(2)
    state = await bob.state()
    site.members[0].peers.handlers.pop(Ask)
    asked = await bob.send("act", prompt=state["prompt"]["id"], action=state["prompt"]["legal"][0])
    await bob.ok("ping")
    await site.stop_node(0)
    assert await bob.sees(re=asked) == {"type": "ok", "re": asked, "seq": state["seq"] + 1}
    assert (await (await site.again(ana)).state())["seq"] == state["seq"] + 1


async def test_a_request_that_cannot_be_repeated_ends_its_connection_instead(site):
    _, bob = await site.table(2)
    arrived = asyncio.Event()
    site.members[0].peers.handlers[Ask] = lambda *_: arrived.set()
    await bob.send("chat", text="hello")
    await arrived.wait()
    await site.stop_node(0)
    await bob.socket.wait_closed()
    assert (bob.socket.close_code, bob.socket.close_reason) == (1012, "a node has stopped")


@pytest.mark.logs_errors
async def test_a_room_is_taken_over_unasked_though_its_first_load_fails(site, monkeypatch):
    _, bob = await site.table(2)
    await bob.state()
    heir, since = site.members[1], len(bob.inbox)

    async def fail_once(code):
        monkeypatch.undo()
        raise StoreError("PostgreSQL does not answer")

    async def keep_leases():
        """Whether a lease is given back before the next try is a matter of timing."""

    heir.router.holder.release_idle = keep_leases
    monkeypatch.setattr(heir.server.core.store, "journal", fail_once)
    await site.stop_node(0)
    assert (await bob.sees("state", since))["prompt"]


async def test_a_request_whose_sender_has_gone_is_forgotten(site):
    ana, bob = await site.table(2)
    relay = site.members[1].router
    site.members[1].peers.handlers.pop(Replied)
    await bob.act()
    assert any(relay._unanswered.values())
    await site.drop(bob, seen_by=ana)
    assert not any(relay._unanswered.values())


async def test_the_room_of_a_quick_match_on_another_node_is_no_guess(site):
    await site.restart(limits=Limits(address=AddressLimits(guesses=Rate(1, 1))))
    ana, bob = await site.player("Ana"), await site.player("Bob")
    await ana.ok("quick_match", game="rest")
    await bob.ok("quick_match", game="rest")
    assert site.holder(bob.room) == 0
    assert [await bob.code("join", room="K7QMXW") for _ in range(2)] == ["no_room", "too_many_guesses"]
    assert await bob.code("sync") == "ok"


async def test_a_question_that_comes_as_a_node_stops_leaves_no_warning(site, recwarn):
    node = site.members[0]
    node.peers.receive(next(iter(node.peers.living)), Ask(10**6, Show(1, "AAAAAA")))
    await node.router.stop()
    gc.collect()
    assert not [each.message for each in recwarn]


async def test_two_nodes_may_sweep_the_same_rooms(site):
    for _ in range(3):
        (ana,) = await site.table(1, start=False)
        await ana.ok("leave")
    site.clock.advance(400)
    cores = [each.server.core for each in site.members]
    for each in site.members:
        await each.router.holder.release_idle()
    await asyncio.gather(*(sweep(site.clock.unix_time(), each.store, each.rooms) for each in cores))
    assert await run_sql(site.url, "TABLE rooms") == []


async def test_a_node_that_finds_its_lease_lapsed_shows_nothing_more(site):
    ana, bob = await site.table(2)
    await ana.state()
    since = len(ana.inbox)
    site.members[0].peers.leases.good_until = -math.inf
    await ana.send("sync")
    await ana.ok("ping")
    assert "lapsed" in await site.members[0].ended
    await site.stop_node(0)
    assert [each["type"] for each in ana.inbox[since:]] == ["ok"]
    assert (await bob.state())["prompt"]


async def test_the_lobby_is_one_and_follows_a_room_to_its_next_node(site):
    ana, bob = await site.table(2, public=True)
    await site.table(1, start=False)
    await site.stop_node(1)
    await site.start_node(1)
    reader = await site.player()  # on the node that has just joined
    assert [each["room"] for each in (await reader.ok("lobby"))["listed"]] == [ana.room]
    await site.stop_node(0)
    await reader.sees("listing", room=ana.room, entry=None)
    since = len(reader.inbox)
    await site.again(bob)
    assert (await reader.sees("listing", since, room=ana.room))["entry"]["status"] == "playing"


async def test_the_operator_reaches_every_node_from_any(site):
    (ana, bob), (cleo, dan) = await site.table(2), await site.table(2)
    operator = site.members[1].server.admin
    assert {(row["room"], row["connected"]) for row in await operator.rooms()} == {
        (ana.room, 2),
        (cleo.room, 2),
    }
    assert await operator.say("Restart at 22:00") == [{"players": 4}]
    for peer in (ana, bob, cleo, dan):
        await peer.sees("broadcast", text="Restart at 22:00")
    await operator.close(cleo.room)
    await dan.sees("left", why="closed")
    assert [await each.code("sync") for each in (cleo, dan)] == ["no_room"] * 2
    await operator.ban(ana.player, False)
    await ana.socket.wait_closed()
    assert [await (await site.stranger()).code("hello", token=ana.token) for _ in range(2)] == ["barred"] * 2
    assert (await finish(bob, rng=site.rng))["result"]
    await operator.unban(ana.player)
    assert [await (await site.stranger()).code("hello", token=ana.token) for _ in range(2)] == ["ok"] * 2


async def test_an_idle_room_gives_its_lease_back_and_leaves_nothing_behind(site):
    ana, bob = await site.table(2)
    await site.drop(bob, seen_by=ana)
    cores = [each.server.core for each in site.members]
    await ana.close()
    while any(each.services.delivery.is_online(ana.player) for each in cores):
        await asyncio.sleep(0)
    site.clock.advance(301)
    await site.members[0].router.holder.release_idle()
    assert await run_sql(site.url, "TABLE leases") == []
    assert [(each.server.core.rooms.loaded, each.peers.leases.held) for each in site.members] == [
        ({}, set())
    ] * 2
    assert (await (await site.again(bob)).state())["prompt"]


async def test_the_feed_has_every_nodes_rooms_and_passes_to_the_next_eldest(site, backing):
    async with reader_of(backing) as client:
        feed = Subscriber(client)
        reading = asyncio.create_task(feed.read())
        await client.subscribe([("#", 0), ("furtif-nodes/#", 0)])
        await site.stranger()
        (ana,) = await site.table(1, bots=1, public=True)
        assert site.holder(ana.room) == 1
        await feed.sees(f"furtif/rooms/{ana.room}/state", status="playing")
        told = len(feed.all("furtif/status"))
        await site.stop_node(0)
        await feed.until(lambda: {"v": 1, "online": True} in feed.all("furtif/status")[told:])
        winners = (await finish(ana, rng=site.rng))["result"]["winners"]
        await feed.sees("furtif/results", room=ana.room, winners=winners)
        await feed.sees("furtif/status", online=True)
        reading.cancel()
    assert {each.topic.partition("/")[0] for each in feed.inbox} == {"furtif"}
    assert len(feed.all("furtif/results")) == 1


async def test_a_reader_of_the_feed_cannot_write_to_nodes_and_their_packets_are_sealed(site, backing):
    topic = topic_of("furtif", site.members[1].peers.leases.epoch)
    async with node_client_of(backing) as insider, reader_of(backing) as reader:
        await insider.subscribe(topic)
        await reader.publish(topic, b"from a reader", qos=1)
        ana, bob = await site.table(2)
        hand = (await bob.state())["view"]["hand"]
        await insider.publish(topic, b"the end")
        packets = []
        while (packet := (await anext(insider.messages)).payload) != b"the end":
            packets.append(packet)
        assert len(packets) > 3
        for secret in (b"from a reader", b"hand", msgpack.packb(hand), ana.player.encode()):
            assert not any(secret in packet for packet in packets)

        states = len(bob.all("state"))
        for packet in (*packets, packets[-1][:-1], b""):  # played again, cut short and empty
            await insider.publish(topic, packet, qos=1)
    await bob.state()
    assert (len(bob.all("state")), site.members[1].ended.done()) == (states + 1, False)


async def test_a_packet_that_the_broker_drops_ends_its_readers_membership(site):
    ana, _ = await site.table(2)
    peer = next(iter(site.members[0].peers.living.values()))
    peer._transport._sent[peer.epoch] += 1
    await ana.act()
    assert "dropped a packet" in await site.members[1].ended
