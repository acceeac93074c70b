"""What is taken for a tunnel's name."""

import json

import pytest

from furtif.server.tunnel.carrier import TunnelFailed
from furtif.server.tunnel.localhost_run import LocalhostRun
from furtif.server.tunnel.settings import Timings

REGISTERED = "run.localhost.tunnel.registered"


def link_in(event):
    carrier = LocalhostRun(Timings())
    carrier.take_line(f"{json.dumps(event)}\r\n")
    return carrier.link_after("")


@pytest.mark.parametrize(
    "event",
    [
        {"type": REGISTERED, "data": {"address": "9cd9.app.lhr.life", "message": None}},
        {"type": REGISTERED, "subject": "9CD9.app.lhr.life"},
        {"event": "tcpip-forward", "status": "success", "address": "9cd9.app.lhr.life"},
    ],
)
async def test_each_form_of_localhost_runs_event_gives_the_link(event):
    assert await link_in(event) == "https://9cd9.app.lhr.life"


@pytest.mark.parametrize(
    "name",
    [
        "",
        "localhost",
        "127.0.0.1",
        "a.test:22",
        "a.test/x",
        "me@a.test",
        "a.test\n",
        "é.test",
        "-a.test",
        "a." * 200 + "test",
    ],
)
async def test_only_a_host_name_becomes_a_link(name):
    with pytest.raises(TunnelFailed):
        await link_in({"type": REGISTERED, "data": {"address": name}})
