"""Proxies, public addresses and the health check."""

import asyncio
from ipaddress import ip_address, ip_network

import pytest
from websockets import Headers

from furtif.server.transport.proxies import ProxySettings
from tests.support.pages import get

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
