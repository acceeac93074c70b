"""A shared server, through the stand-ins of both services."""

import asyncio
import json
from dataclasses import replace

import pytest
from websockets import InvalidStatus
from websockets.asyncio.client import connect

from furtif.client import Links
from furtif.server.limits import AddressLimits, Limits, Rate
from furtif.server.tunnel.carrier import MAX_DETAIL
from furtif.server.tunnel.fetching import fetch
from furtif.server.tunnel.program import MAX_LINE
from furtif.server.tunnel.settings import TunnelSettings
from furtif.server.tunnel.supervisor import Tunnel, TunnelFailed
from tests.support.programs import PATIENCE
from tests.support.tunnels import QUICK

both = pytest.mark.parametrize("via", ["cloudflared", "ssh"])


def told(tunnels):
    return [report.what for report in tunnels.reports]


async def hears(client, condition):
    heard = asyncio.Event()
    client.listen(lambda _: condition() and heard.set())
    if not condition():
        await asyncio.wait_for(heard.wait(), PATIENCE)


@both
async def test_a_friend_plays_through_it_and_it_is_reopened_when_it_dies(site, tunnels, via):
    link = await tunnels.share(site, via)
    await tunnels.reported("checked")
    assert (link, told(tunnels)) == (tunnels.link, ["opening", "opened", "checked"])
    host, peer = await site.client("Ana"), await site.player("Wim")
    assert (peer.inbox[0]["address"], peer.inbox[0]["public_url"]) == (link, link)
    room = await host.create("rest", pace="instant", showdown=1)
    assert host.invitation(room) == f"{link}/?room={room.code}"
    friend = await site.client("Bob", host.invitation(room))
    theirs = await friend.join()
    await room.start()
    results = await asyncio.gather(
        *(each.play(lambda _, prompt: prompt.legal[-1]) for each in (room, theirs))
    )
    assert results[0] == results[1]

    tunnels.die()
    moved = await tunnels.reported("moved")
    assert moved.link == tunnels.link != link
    assert told(tunnels)[3:5] == ["died", "moved"]
    await peer.sees("links", tunnel="open")
    assert [each["public_url"] for each in peer.all("links")] == [None, moved.link]
    await hears(host, lambda: host.invitation(room) == f"{moved.link}/?room={room.code}")
    await site.stop()
    await tunnels.run.ended()


@both
async def test_a_program_that_outlives_its_tunnel_is_replaced(site, tunnels, via):
    """cloudflared says so when asked. Of localhost.run, only the link does."""
    watch = {"reconnects_within": 0.1} if via == "cloudflared" else {"check_every": 0.05}
    link = await tunnels.share(site, via, replace(QUICK, **watch))
    await tunnels.reported("checked")
    first = tunnels.run
    tunnels.lose_the_tunnel()
    assert (await tunnels.reported("moved")).link != link
    assert "died" in told(tunnels)
    await first.ended()


async def test_a_name_that_changes_in_mid_run_reaches_a_friend_who_then_follows_it(site, tunnels):
    old = await tunnels.share(site, "ssh")
    friend = await site.client("Bob", old)
    tunnels.rename()
    new = (await tunnels.reported("moved")).link
    await hears(friend, lambda: friend.address == new)
    tunnels.edge.line.cut()
    await hears(friend, lambda: not friend.online)
    await hears(friend, lambda: friend.online)
    assert (len(tunnels.runs), (await fetch(f"{old}/", PATIENCE))[0]) == (1, 503)


@both
async def test_each_failure_is_told_once_and_the_server_serves_until_a_try_works(site, tunnels, via):
    tunnels.failure = "no_network"
    await site.restart(tunnel=tunnels.settings(via))
    await tunnels.until(lambda: len(tunnels.runs) == 3)
    ana = await site.client("Ana")
    assert (ana.links.tunnel, ana.links.public_url, ana.address) == ("down", None, site.address)
    for tunnels.failure in ("refused", "busy"):
        await tunnels.reported(tunnels.failure)
    assert tunnels.edge.asked == []
    tunnels.failure = None
    await tunnels.reported("opened")
    assert told(tunnels)[:5] == ["opening", "no_network", "refused", "busy", "opened"]
    assert all(each.detail and "://" not in each.detail for each in tunnels.reports[1:4])


@both
async def test_a_program_that_never_opens_a_tunnel_is_given_up(site, tunnels, via):
    tunnels.failure = "silent"
    await site.restart(tunnel=tunnels.settings(via, replace(QUICK, open_within=0.5)))
    await tunnels.reported("failed")
    await tunnels.until(lambda: tunnels.runs)
    await tunnels.runs[0].ended()
    assert tunnels.edge.asked == []


async def test_ssh_refuses_another_host_key_until_the_user_adds_it(site, tunnels):
    tunnels.failure = "wrong_key"
    await site.restart(tunnel=tunnels.settings("ssh"))
    await tunnels.reported("wrong_key")
    (site.settings.tunnel.folder / "known_hosts").write_text(tunnels.known_host)
    await tunnels.reported("opened")


async def test_cloudflared_comes_first_then_ssh_and_one_that_is_installed_later_is_found(
    site, tunnels, monkeypatch
):
    monkeypatch.setenv("PATH", str(tunnels.bin))
    for name in ("FURTIF_PASSWORD", "TUNNEL_TOKEN"):
        monkeypatch.setenv(name, "secret")
    await tunnels.share(site)
    assert tunnels.run.role == "cloudflared"
    assert "secret" not in tunnels.run.environment.values()
    (tunnels.bin / "cloudflared").unlink()
    (tunnels.bin / "ssh").rename(tunnels.bin / "later")
    await site.restart()
    assert (await tunnels.reported("no_program")).program == "cloudflared or ssh"
    (tunnels.bin / "later").rename(tunnels.bin / "ssh")
    assert (await tunnels.reported("opening")).service == "localhost.run"
    await tunnels.reported("opened")


async def test_a_name_of_cloudflares_is_neither_shown_nor_tried_while_it_spreads(site, tunnels, monkeypatch):
    spreading, spread, sleep = asyncio.Event(), asyncio.Event(), asyncio.sleep

    async def held(seconds):
        if seconds != 12:
            return await sleep(seconds)
        spreading.set()
        return await spread.wait()

    monkeypatch.setattr(asyncio, "sleep", held)
    await site.restart(tunnel=tunnels.settings(timings=replace(QUICK, name_spreads=12)))
    await spreading.wait()
    ana = await site.client("Ana")
    assert ana.links == Links(type="links", address=None, public_url=None, lan_url=None, tunnel="opening")
    assert tunnels.edge.asked == []
    spread.set()
    await tunnels.reported("checked")


async def test_a_failed_check_warns_and_withholds_nothing(site, tunnels):
    tunnels.edge.status = 429
    link = await tunnels.share(site, timings=replace(QUICK, check_every=0.02))
    assert (await tunnels.reported("no_page")).detail == "HTTP 429"
    tunnels.edge.status, tunnels.edge.passes_websockets = None, False
    assert "426" in (await tunnels.reported("no_websocket")).detail
    assert (await site.client("Ana")).address == link
    tunnels.edge.passes_websockets = True
    await tunnels.reported("checked")
    assert len(tunnels.runs) == 1


async def test_hostile_output_is_never_a_link_and_never_reaches_the_terminal(site, tunnels):
    link = await tunnels.share(site, "ssh")
    run = tunnels.run
    for line in (
        "https://evil.tunnel.test",
        "\udcff\x00",
        "[" * 5000,
        "x" * (2 * MAX_LINE),
        '{"data": 7}',
        "null",
    ):
        run.prints(line, 1)
    run.emits("unregistered", address="evil.tunnel.test")
    run.emits(
        "denied",
        message="\x1b[2J\x1b]0;owned\x07\r\nShare this link: https://evil.test \u202e{0}%s" + "!" * 999,
    )
    detail = (await tunnels.reported("refused")).detail
    assert detail.startswith("]0;owned Share this link: evil.test {0}%s!")
    assert (len(detail), detail.isprintable()) == (MAX_DETAIL, True)
    await tunnels.reported("moved")
    assert {each.link for each in tunnels.reports} == {"", link, tunnels.link}

    tunnels.next_name = 'x.tunnel.test/"><script>'
    tunnels.rename()
    assert "not a host name" in (await tunnels.reported("failed")).detail
    assert (await site.client("Ana")).links.public_url is None


async def hello(link, claims=None, **fields):
    headers = {"X-Forwarded-For": claims} if claims else {}
    socket = await connect(f"ws{link[4:]}/ws", subprotocols=["furtif.v1.json"], additional_headers=headers)
    await socket.send(json.dumps({"type": "hello", "id": 1, "name": "Eve", **fields}))
    return socket, json.loads(await socket.recv())


async def test_nobody_who_comes_through_it_is_taken_for_this_machine_or_another_visitor(site, tunnels):
    link = await tunnels.share(site, limits=Limits(address=AddressLimits(guesses=Rate(0, 1))))
    site.server.dispatcher.address = "http://192.168.1.20:8470"
    for address, appended, claims, expected in [
        (link, "203.0.113.7", None, ("203.0.113.7", True)),
        (link, "203.0.113.7", "127.0.0.1, 198.51.100.1", ("203.0.113.7", True)),
        (link, None, None, ("0.0.0.0", True)),
        (link, None, "198.51.100.1, 127.0.0.1", ("0.0.0.0", True)),
        (link, "::ffff:127.0.0.1", "198.51.100.1", ("0.0.0.0", True)),
        (link, "unknown", "198.51.100.1", ("0.0.0.0", True)),
        (site.address, None, "198.51.100.1", ("127.0.0.1", False)),
    ]:
        tunnels.edge.visitor = appended
        socket, welcome = await hello(address, claims)
        (connection,) = site.core.services.delivery.connections_of(welcome["player"])
        assert (connection.usage.address, connection.usage.through_tunnel) == expected
        assert ("192.168" in json.dumps(welcome)) == (address != link)
        await socket.close()

    async def guess(address, visitor):
        tunnels.edge.visitor = visitor
        socket, refusal = await hello(address, code="AAAAAAAAAA")
        await socket.close()
        return refusal["code"]

    assert [await guess(link, None) for _ in range(2)] == ["bad_code", "too_many_guesses"]
    assert [await guess(link, "203.0.113.8"), await guess(site.address, None)] == ["bad_code"] * 2
    with pytest.raises(InvalidStatus, match="403"):
        await connect(f"ws{link[4:]}/ws", origin="https://other.tunnel.test")


async def test_a_tunnel_that_dies_just_as_the_server_stops_is_not_reopened(tmp_path, monkeypatch):
    runs, running = [], asyncio.Event()

    async def die_when_cancelled(tunnel):
        runs.append(running.set())
        try:
            await asyncio.Event().wait()
        except asyncio.CancelledError:
            if len(runs) == 1:
                raise TunnelFailed("failed") from None
            raise

    monkeypatch.setattr(Tunnel, "_run_once", die_when_cancelled)
    tunnel = Tunnel(TunnelSettings(tmp_path, print), 0, lambda *_: None)
    tunnel.start()
    await running.wait()
    await asyncio.wait_for(tunnel.aclose(), 20)
    assert len(runs) == 1
