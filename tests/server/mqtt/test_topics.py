"""What the feed carries, through a real Mosquitto."""

import re
from dataclasses import replace

from furtif.server.mqtt.feed import publishing
from tests.support.peer import finish
from tests.support.programs import ROOT

ONLINE, OFFLINE = {"v": 1, "online": True}, {"v": 1, "online": False}
NO_ROOMS = {"v": 1, "rooms": [], "total": 0}


async def test_a_public_game_is_told_as_a_spectator_sees_it(site, broker, publish):
    await publish()
    feed = await broker.subscriber()
    ana, bob = await site.table(2, start=False, public=True)
    wim, room = await site.watcher(ana), f"furtif/rooms/{ana.room}"
    await feed.sees("furtif/lobby", rooms=(await wim.ok("lobby"))["listed"], total=1)
    await ana.ok("start")
    await finish(ana, bob, rng=site.rng)
    last = await wim.state()

    result = await feed.sees("furtif/results", room=ana.room, game="rest", lineup=["Ana", "Bob"])
    assert (result["seq"], result["winners"]) == (last["seq"], last["result"]["winners"])
    state = await feed.sees(f"{room}/state", status="over", view=last["view"], result=last["result"])
    assert [each["seat"] for each in state["seats"] if each["wins"]] == result["winners"]
    told = feed.all(f"{room}/events")
    assert [each["events"] for each in told] == [
        each["events"] for each in wim.all("state") if each["events"]
    ]
    assert [each["number"] for each in told] == list(range(1, len(told) + 1))
    assert set(await broker.retained()) == {"furtif/status", "furtif/lobby", f"{room}/state"}

    documented = set(re.findall(r"`(\w+)`", (ROOT / "docs/feed.md").read_text("utf-8")))
    fields = {field for each in feed.inbox for field in each.body} | set(state["seats"][0])
    assert fields - documented == set()


async def test_a_room_that_leaves_the_lobby_is_cleared(site, broker, publish):
    await publish()
    feed = await broker.subscriber()
    (ana,), (bob,) = [await site.table(1, start=False, public=True) for _ in range(2)]
    await feed.sees("furtif/lobby", total=2)
    await ana.ok("configure", options={"public": False})
    await bob.close()
    await feed.sees("furtif/lobby", total=0)
    assert await broker.retained() == {"furtif/status": ONLINE, "furtif/lobby": NO_ROOMS}


async def test_a_server_that_stops_leaves_no_room_behind(site, broker, publish):
    stop = await publish()
    feed = await broker.subscriber()
    await site.table(2, public=True)
    await feed.sees("furtif/lobby", total=1)
    await stop()
    await feed.sees("furtif/status", online=False)
    assert await broker.retained() == {"furtif/status": OFFLINE, "furtif/lobby": NO_ROOMS}
    assert feed.all("furtif/status") == [ONLINE, OFFLINE]


async def test_nothing_is_told_before_it_is_durable(site, broker, publish):
    await publish()
    feed = await broker.subscriber()
    ana, _ = await site.table(2, public=True)
    topic, state = f"furtif/rooms/{ana.room}/state", await ana.state()
    await feed.sees(topic, seq=state["seq"])
    site.store.shut()
    await ana.send("act", prompt=state["prompt"]["id"], action=state["prompt"]["legal"][0])
    await site.store.waiting.wait()
    assert (await broker.retained())[topic]["waiting"] == [0, 1]
    site.store.open.set()
    await feed.sees(topic, waiting=[1])


async def test_the_urls_path_is_the_prefix(site, broker, publish):
    await publish(replace(broker.address, prefix="furtif/attic"))
    await (await broker.subscriber()).sees("furtif/attic/status", online=True)
    assert set(await broker.retained()) == {"furtif/attic/status", "furtif/attic/lobby"}


async def test_a_prefix_that_the_acl_denies_is_reported(broker, publish, monkeypatch, warned):
    monkeypatch.setattr(publishing, "ECHO_WITHIN", 0.1)
    await publish(replace(broker.address, prefix="elsewhere"))
    await warned("its ACL must let us read and write elsewhere/#")
    assert await broker.retained() == {}
