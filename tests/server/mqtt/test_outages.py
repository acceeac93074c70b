"""A broker that is down, dies or stalls holds no game up, and is put right when it is back."""

import asyncio
import gc
import select
import signal
import socket

import pytest
from aiomqtt import Will

from furtif.server.mqtt.feed.outbox import MOST_WAITING, Outbox
from furtif.server.mqtt.reconnecting import kept_connected
from tests.support.peer import finish
from tests.support.programs import PATIENCE

WILL = Will("furtif/gone", b'{"gone": true}', 1, retain=True)


@pytest.mark.parametrize("ending", ["stop", "kill"])
async def test_the_broker_goes_and_comes_back_in_mid_game(site, broker, publish, warned, caplog, ending):
    await publish()
    (ana, bob), short, (leaver,) = [await site.table(n, start=n > 1, public=True) for n in (2, 2, 1)]
    await ana.act()
    await (await broker.subscriber()).sees("furtif/lobby", total=3)

    await getattr(broker, ending)()
    await warned("is gone")
    await bob.act()
    await leaver.ok("leave")
    ended = await finish(*short, rng=site.rng)
    watched = await (await site.watcher(ana)).state()
    await broker.start()

    feed = await broker.subscriber()
    await feed.sees("furtif/status", online=True)
    retained = await broker.retained()
    assert {each["room"] for each in retained["furtif/lobby"]["rooms"]} == {ana.room, short[0].room}
    assert retained[f"furtif/rooms/{ana.room}/state"]["view"] == watched["view"]
    assert retained[f"furtif/rooms/{short[0].room}/state"]["result"] == ended["result"]
    assert len(retained) == 4
    await finish(ana, bob, rng=site.rng)
    await feed.sees("furtif/results", room=ana.room)
    assert not any(each.all("error") for each in (ana, bob, *short))
    gc.collect()  # a future that nobody looked at would complain now
    assert len(caplog.records) == 1


async def test_the_broker_is_down_at_the_start(site, broker, publish, warned):
    await broker.stop()
    await publish()
    await warned("cannot be reached: connection refused")
    ana, _ = await site.table(2, public=True)
    await broker.start()
    feed = await broker.subscriber()
    assert (await feed.sees(f"furtif/rooms/{ana.room}/state"))["status"] == "playing"


async def test_a_stalled_broker_holds_no_game_up_and_gets_its_result(
    site, broker, publish, warned, monkeypatch
):
    with monkeypatch.context() as impatient:
        impatient.setattr("furtif.server.mqtt.client.ANSWER_WITHIN", 1.0)
        await publish()
    feed = await broker.subscriber()
    await feed.sees("furtif/status", online=True)
    broker.freeze()
    first, second = [await site.table(2, public=True) for _ in range(2)]
    await finish(*first, rng=site.rng)
    await warned("is gone")
    await finish(*second, rng=site.rng)
    await asyncio.gather(*(each.close() for each in first))
    broker.thaw()

    await feed.sees("furtif/results", room=second[0].room)
    await feed.sees("furtif/lobby", total=1)
    await feed.sees_cleared(f"furtif/rooms/{first[0].room}/state")
    await feed.sees("furtif/status", online=True)
    assert {each["room"] for each in feed.all("furtif/results")} == {first[0].room, second[0].room}


async def test_a_server_stops_though_its_broker_is_stalled(site, broker, publish):
    stop = await publish()
    feed = await broker.subscriber()
    await site.table(2, public=True)
    await feed.sees("furtif/lobby", total=1)
    broker.freeze()
    await stop()
    broker.thaw()
    assert await feed.sees("furtif/status", online=False)


async def test_the_late_will_of_a_crashed_server_is_corrected(broker, publish):
    await publish()
    feed = await broker.subscriber(user="furtif")
    await feed.sees("furtif/status", online=True)
    await feed.client.publish("furtif/status", b'{"v":1,"online":false}', retain=True)
    await feed.until(lambda: len(feed.all("furtif/status")) == 3)
    assert (await broker.retained())["furtif/status"]["online"]


@pytest.mark.logs_errors
async def test_work_that_fails_sends_the_will_and_starts_again(broker):
    feed, tries = await broker.subscriber(), asyncio.Queue()

    async def work(client):
        tries.put_nowait(client)
        if not feed.inbox:
            raise ValueError("a bug")
        await anext(client.messages)

    async with kept_connected(broker.address, WILL, work):
        assert await tries.get() is not await tries.get()
        await feed.sees(WILL.topic, gone=True)


async def test_a_broker_that_dies_between_a_publication_and_its_write_logs_no_error(broker, warned, caplog):
    async def work(client):
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(anext(client.messages))
            broker.process.signal(signal.SIGKILL)
            select.select([witness], [], [], PATIENCE)  # holds the loop until the broker's sockets are closed
            await asyncio.sleep(0)  # so that the loop has polled, and reads the end right after this step
            await client.publish("furtif/late")

    with socket.create_connection(("127.0.0.1", broker.port)) as witness:
        async with kept_connected(broker.address, WILL, work):
            await warned("is gone")
    assert [each.levelname for each in caplog.records] == ["WARNING"]


def test_what_waits_for_the_broker_is_bounded():
    outbox, fields = Outbox(), ("game", "status", "seats", "lineup", "view", "waiting", "paused")
    scene = dict.fromkeys(fields) | {"room": "K7QMXW", "events": [{"type": "won"}], "result": {"winners": []}}
    with outbox.connection():
        for seq in range(3 * MOST_WAITING):
            outbox.follow("K7QMXW", {"room": "K7QMXW"}, scene | {"seq": seq}, finished=True)
        assert outbox.due == 2 * MOST_WAITING + 3
    with outbox.batch() as batch:
        assert next(each.body["seq"] for each in batch if each.topic == "results") == 2 * MOST_WAITING
