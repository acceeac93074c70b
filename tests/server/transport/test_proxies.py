"""Proxies, public addresses and the health check."""

import asyncio
from ipaddress import ip_address, ip_network

import pytest
from websockets import Headers

from furtif.server.transport.proxies import ProxySettings
from tests.support.pages import ask, get

FRONT = ProxySettings("https://cards.example/table", [ip_network("10.0.0.0/8")])


@pytest.mark.parametrize(
    ("peer", "forwarded", "client"),
    [
        ("192.0.2.1", ["198.51.100.7"], "192.0.2.1"),
        ("10.0.0.1", [], "10.0.0.1"),
        ("10.0.0.1", ["203.0.113.9, 198.51.100.7"], "198.51.100.7"),
        ("10.0.0.1", ["203.0.113.9", "198.51.100.7:4711, 10.0.0.2"], "198.51.100.7"),
        ("10.0.0.1", ["[2001:db8::1]:4711"], "2001:db8::1"),
        ("10.0.0.1", ["::ffff:198.51.100.7"], "198.51.100.7"),
        ("10.0.0.1", ["203.0.113.9, unknown"], "10.0.0.1"),
    ],
)
def test_only_a_trusted_proxy_names_a_client(peer, forwarded, client):
    headers = Headers(("X-Forwarded-For", each) for each in forwarded)
    assert FRONT.client(ip_address(peer), headers) == ip_address(client)


async def test_the_public_path_works_whether_or_not_the_proxy_takes_it_off(site):
    await site.restart(proxy=FRONT)
    page = await get(f"{site.address}/")
    assert (
        page[0] == 200
        and await get(f"{site.address}/table/") == await get(f"{site.address}/table?room=K7QMXW") == page
    )
    client = await site.client(address=f"{site.address}/table")
    room = await client.create()
    assert client.invitation(room) == f"https://cards.example/table/?room={room.code}"
    await site.stranger(origin="https://cards.example")


@pytest.mark.logs_errors
async def test_health_follows_the_store_though_nobody_plays(site):
    async def status():
        site.clock.advance(1)
        return (await get(f"{site.address}/healthz"))[0]

    assert await status() == 200
    site.store.failing = True
    assert await status() == 503
    site.store.failing = False
    assert await status() == 200
    site.store.shut()
    hanging = asyncio.create_task(status())
    await site.store.waiting.wait()
    site.clock.advance(3)
    assert await hanging == 503
    site.store.open.set()
    assert await status() == 200
    (site.folder / "furtif.db").unlink()
    assert await status() == 503


HANDSHAKE = {
    "Origin": "https://cards.test",
    "Upgrade": "websocket",
    "Connection": "keep-alive, Upgrade",
    "Sec-WebSocket-Key": "dGhlIHNhbXBsZSBub25jZQ==",
    "Sec-WebSocket-Version": "13",
}
PROBE = "/ws?origin=https%3A%2F%2Fcards.test"


@pytest.mark.parametrize(
    ("host", "dropped", "status", "cures"),
    [
        ("cards.test", "Upgrade", 426, ["pass on the Upgrade"]),
        ("cards.test", "Connection", 426, ["pass on the Upgrade"]),
        ("127.0.0.1:8470", None, 403, ["pass Host on"]),
        ("127.0.0.1:8470", "Upgrade", 403, ["pass on the Upgrade", "pass Host on"]),
    ],
)
async def test_a_proxy_that_spoils_handshakes_is_named_to_the_page_and_once_in_the_log(
    site, caplog, host, dropped, status, cures
):
    passed_on = {name: value for name, value in HANDSHAKE.items() if name != dropped}
    for _ in range(2):
        assert (await ask(site, "/ws", {**passed_on, "Host": host}))[0] == status
        assert (await ask(site, PROBE, {"Host": host}))[0] == status
    assert all(cure in line for cure, line in zip(cures, caplog.messages, strict=True))


async def test_a_public_url_cures_a_rewritten_host_and_a_probe_is_no_fault(site, caplog):
    await site.restart(proxy=ProxySettings("https://cards.test"))
    rewritten = {"Host": "127.0.0.1:8470"}
    assert (await ask(site, "/ws", HANDSHAKE | rewritten))[0] == 101
    assert (await ask(site, PROBE, rewritten))[0] == 426
    assert not caplog.messages


async def test_the_query_cannot_vouch_for_a_page_of_another_origin(site):
    assert (await ask(site, PROBE, {**HANDSHAKE, "Origin": "https://other.test"}))[0] == 403
