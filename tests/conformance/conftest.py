"""The server under test, started as a script would start it, and clients for it."""

import asyncio
import re
import subprocess
import sys
from itertools import cycle

import pytest

from scripts.topology import Topology
from tests.conformance.wire import MSGPACK, Client
from tests.support.cluster import run_for_a_while


@pytest.fixture(scope="module", params=["alone", "cluster"])
def urls(request):
    """Each new client takes the next."""
    return cycle(request.getfixturevalue(request.param))


@pytest.fixture(scope="module")
def cluster(backing):
    async def start(stack):
        topology = Topology(stack)
        nodes = [await topology.node(backing.postgres, backing.broker, "--no-rate-limits") for _ in range(2)]
        return [f"ws://127.0.0.1:{node.port}/ws" for node in nodes]

    yield from run_for_a_while(start)


@pytest.fixture(scope="module")
def alone(tmp_path_factory):
    command = [sys.executable, "-m", "furtif.cli", "serve", "--host", "127.0.0.1", "--port", "0"]
    command += ["--data", str(tmp_path_factory.mktemp("data")), "--no-rate-limits"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            line = server.stdout.readline()
            ready = re.fullmatch(r"Furtif is serving at http://(127\.0\.0\.1:\d+)\n", line)
            assert ready, f"the server's first line was {line!r}"
            yield [f"ws://{ready[1]}/ws"]
        finally:
            server.terminate()
            try:
                server.communicate(timeout=20)
            finally:
                server.kill()


@pytest.fixture
async def connect(urls):
    clients = []

    async def connect(subprotocol=MSGPACK, token=None):
        client = await Client.connect(next(urls), subprotocol)
        clients.append(client)
        await client.hello(f"player{len(clients)}", token)
        return client

    yield connect
    await asyncio.gather(*(client.close() for client in clients))
