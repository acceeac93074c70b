"""`furtif serve --mqtt` and the scoreboard, as processes."""

import asyncio
import sys

import aiomqtt
import pytest

from tests.support.mosquitto import PASSWORDS
from tests.support.peer import Peer, finish
from tests.support.process import FURTIF, furtif
from tests.support.programs import ROOT, Process

SCOREBOARD = (sys.executable, ROOT / "examples/scoreboard.py")


def serve(folder, url):
    return Process.start(*FURTIF, "serve", "--port", 0, "--data", folder / "data", "--mqtt", url)


async def test_a_crash_sends_the_will_and_the_next_start_clears_what_it_left(broker, tmp_path):
    feed = await broker.subscriber()
    async with await serve(tmp_path, broker.url()) as server:
        ana = await Peer.open((await server.says("serving at")).split()[-1])
        await ana.ok("hello", name="Ana")
        await ana.ok("create", game="rest", options={"public": True})
        topic = f"furtif/rooms/{ana.room}/state"
        await feed.sees(topic)
        await server.kill()
        await ana.close()
    await feed.sees("furtif/status", online=False)
    assert topic in await broker.retained()

    async with await serve(tmp_path, broker.url()) as server:
        await server.says(f"The feed goes to 127.0.0.1:{broker.port}, under furtif/")
        await feed.sees_cleared(topic)
        await feed.sees("furtif/status", online=True)
        assert set(await broker.retained()) == {"furtif/status", "furtif/lobby"}
        assert await server.stop() == 0
    await feed.sees("furtif/status", online=False)
    assert not any(word in "".join(server.lines) for word in ("WARNING", "ERROR", *PASSWORDS.values()))


async def test_a_wrong_password_gets_one_line_without_it(broker, tmp_path):
    async with await serve(tmp_path, f"mqtt://furtif:hunter2@127.0.0.1:{broker.port}") as server:
        assert await server.ended() == 1
    refusal = f"furtif: the MQTT broker at 127.0.0.1:{broker.port} refuses the user name or the password"
    assert server.lines == [refusal]


async def test_a_wrong_url_gets_one_line_without_its_password(tmp_path):
    url = "http://furtif:hunter2@127.0.0.1"
    run = await asyncio.to_thread(furtif, "serve", "--port", 0, "--data", tmp_path, "--mqtt", url)
    assert (run.returncode, run.stdout, run.stderr.count("\n")) == (1, "", 1)
    assert "must start with mqtt://" in run.stderr and "hunter2" not in run.stderr


async def test_the_scoreboard_counts_wins(site, broker, publish):
    stop = await publish()
    async with await Process.start(*SCOREBOARD, broker.url("reader")) as board:
        await board.says("The server is online.")
        peers = await site.table(2, public=True)
        (seat,) = (await finish(*peers, rng=site.rng))["result"]["winners"]
        await board.says(" won.")
        await stop()
        await board.says("The server is offline.")
    winner = ("Ana", "Bob")[seat]
    assert board.lines[1:-1] == [f"rest in {peers[0].room}: {winner} won.", f"   1  {winner}"]


async def test_the_reader_cannot_write_and_a_stranger_cannot_read(broker):
    async with broker.client("reader") as reader, broker.client("furtif") as server:
        await reader.publish("furtif/status", b"{}", qos=1, retain=True)
        await server.publish("furtif/lobby", b"{}", qos=1, retain=True)
        await server.publish("home/door", b"{}", qos=1, retain=True)
    assert set(await broker.retained()) == {"furtif/lobby"}
    with pytest.raises(aiomqtt.MqttError, match="Not authorized"):
        async with aiomqtt.Client("127.0.0.1", broker.port):
            pass
