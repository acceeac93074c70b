"""Row 13: the server stands behind a real TLS proxy, on another port, under a path."""

import asyncio
import http.client
from ipaddress import ip_network

import pytest
from playwright.async_api import expect

from furtif.cli.playing import on_a_server
from furtif.client import ConnectionFailed
from furtif.server.limits import AddressLimits, Limits, Rate
from furtif.server.transport.proxies import ProxySettings
from furtif.terminal.words import Words
from tests.support.caddy import HOST, caddy
from tests.support.peer import Peer
from tests.support.process import furtif
from tests.support.relay import relay_to_port
from tests.terminal.driver import driving
from tests.web.visitor import DESKTOP

CADDY = [ip_network("127.0.0.1")]
DELAY = 0.15


@pytest.fixture
async def proxy(site, tmp_path):
    async with caddy(tmp_path / "caddy", site.settings.port) as proxy:
        await site.restart(proxy=ProxySettings(proxy.url, CADDY))
        yield proxy


async def take_turns(zoe, bob):
    """One at a time, since each of the terminal's keys waits until this process is idle."""
    room = bob.room
    while not room.state.result:
        seq = room.state.seq
        if room.prompt:
            await bob.pilot.pause()
            await bob.by_keys(room.prompt)
        else:
            prompt = await zoe.until("room.prompt")
            await zoe.answer_rest(prompt, prompt["legal"][-1])
        await room.until(lambda before=seq: room.state.seq > before)


async def test_a_browser_and_a_terminal_finish_a_game_over_slow_lines_that_are_cut(
    site, proxy, visitors, tmp_path, monkeypatch
):
    monkeypatch.setenv("SSL_CERT_FILE", str(proxy.authority))
    async with relay_to_port(proxy.port) as zoes_line, relay_to_port(proxy.port) as bobs_line:
        visitors.address = f"https://{HOST}:{zoes_line.port}/cards"
        await site.restart(proxy=ProxySettings(visitors.address, CADDY))
        zoe = await visitors.arrive(size=DESKTOP, ignore_https_errors=True)
        await zoe.invites_friends("rest")
        link = await zoe.page.locator(".link").input_value()
        assert link == f"{visitors.address}/?room={zoe.code}"
        await expect(zoe.page.locator("img[src*='qr.svg']")).not_to_have_js_property("naturalWidth", 0)

        his_link = link.replace(str(zoes_line.port), str(bobs_line.port))
        async with driving(on_a_server(his_link, "Bob", Words("en"), False, tmp_path / "home")) as bob:
            await bob.sees(link)
            await zoe.room("room.ask('configure', {options: {pace: 'instant', showdown: 1}})")
            zoes_line.delay = DELAY
            await zoe.tap("Start")

            # Her move is played, but the line is cut before she hears so.
            hand = await zoe.until("room.prompt && room.state.view.hand")
            await zoe.card(hand[0]).click()
            visitors.outage, zoes_line.loses = True, "replies"
            await zoe.confirm.click()
            await bob.until(lambda: bob.room.state.waiting == [1])
            zoes_line.cut()
            assert await zoe.until("room.state.view.chosen[0]") == hand[0]

            # His move is lost on the way.
            zoes_line.delay, bobs_line.delay, bobs_line.loses = 0, DELAY, "requests"
            await bob.by_keys(bob.room.prompt)
            await bobs_line.lost.wait()
            bobs_line.cut()
            await bob.until(lambda: bob.room.state.view.players[1].path)

            await take_turns(zoe, bob)
            state = bob.room.state
            assert await zoe.until("room.state.result?.winners") == state.result.winners
            await expect(zoe.page.locator(".offline")).to_have_count(0)
            replay = f"{proxy.url}/?replay={state.proof.digest}"
        assert (await asyncio.to_thread(furtif, "verify", replay)).returncode == 0


async def test_the_address_works_without_its_last_slash_and_nothing_else_is_served(proxy):
    def ask(path):
        connection = http.client.HTTPSConnection(HOST, proxy.port, context=proxy.tls)
        connection.request("GET", path)
        with connection.getresponse() as response:
            connection.close()
            return response.status, response.getheader("Location")

    paths = ["/cards?room=K7QMXW", "/cards/", "/cards/healthz", "/cards/metrics", "/", "/ws", "/cardsharp"]
    answers = [await asyncio.to_thread(ask, path) for path in paths]
    assert answers == [(302, "/cards/?room=K7QMXW"), *[(200, None)] * 2, *[(404, None)] * 4]


async def test_limits_count_the_real_address_whatever_a_client_claims(site, proxy):
    await site.restart(limits=Limits(address=AddressLimits(guesses=Rate(0.1, 1))))

    async def guess(real, claimed, direct=False):
        route = {} if direct else {"ssl": proxy.tls}
        peer = await Peer.open(
            site.address if direct else proxy.url,
            local_addr=(real, 0),
            additional_headers={"X-Forwarded-For": claimed},
            **route,
        )
        await peer.ok("hello", name="Eve")
        code = await peer.code("join", room="K7QMXW")
        await peer.close()
        return code

    assert await guess("127.0.0.2", "127.0.0.3") == "no_room"
    assert await guess("127.0.0.2", "127.0.0.4") == "too_many_guesses"
    assert await guess("127.0.0.2", "127.0.0.5", direct=True) == "too_many_guesses"
    assert await guess("127.0.0.3", "127.0.0.2") == "no_room"


async def test_a_certificate_that_is_not_trusted_is_refused(site, proxy):
    with pytest.raises(ConnectionFailed) as failure:
        await site.client(address=proxy.url)
    assert failure.value.cause == "tls"


async def test_a_server_that_is_down_is_not_taken_for_another_program_and_is_found_again(
    site, proxy, monkeypatch
):
    monkeypatch.setenv("SSL_CERT_FILE", str(proxy.authority))
    room = await (await site.client(address=proxy.url)).create()
    await site.stop()
    with pytest.raises(ConnectionFailed) as failure:
        await site.client(address=proxy.url)
    assert failure.value.cause == "refused"
    await site.start()
    await (await site.player("Cleo")).ok("join", room=room.code)
    await room.until(lambda: len(room.info.seats) == 2)
    assert room.info.seats[0].online
