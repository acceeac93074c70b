"""Hosting from the start menu."""

from functools import partial

import pytest

from furtif.cli import hosting as module
from furtif.cli.hosting import hosting
from furtif.client import connect
from furtif.server.tunnel.settings import TunnelSettings
from furtif.system.failure import Failure
from furtif.terminal.widgets.invitation import qr_code
from furtif.terminal.words import Words
from tests.support.tunnels import QUICK
from tests.terminal.console import Console
from tests.terminal.driver import driving

UP = "\x1b[A"


def shows_the_code_of(driver, link):
    return all(row in driver.screen for row in qr_code(link).plain.splitlines())


async def test_the_host_gets_a_link_follows_it_and_is_warned_before_quitting(tunnels, tmp_path, monkeypatch):
    monkeypatch.setattr(module, "TunnelSettings", partial(TunnelSettings, timings=QUICK))
    monkeypatch.setattr(
        "furtif.server.app._addresses", lambda _, port: (f"http://127.0.0.1:{port}", ["http://10.0.0.2:8470"])
    )
    tunnels.failure = "busy"
    async with driving(hosting("Zoé", Words("en"), tmp_path, True, "127.0.0.1", 0)) as zoe:
        await zoe.choose("REST")
        await zoe.sees("There is no link for friends far away")
        await zoe.sees("Cloudflare has had too many requests")
        code, client, tunnels.failure = zoe.room.code, zoe.app.visit.client, None
        await zoe.until(lambda: client.links.public_url)
        await zoe.sees(link := f"{tunnels.link}/?room={code}")
        await zoe.sees(nearby := f"http://10.0.0.2:8470/?room={code}")
        await zoe.sees("Cloudflare carries the link's traffic")
        async with connect(link, "Bob") as bob:
            await bob.join()
            await zoe.sees("Bob")
            assert zoe.fits()
            await zoe.press("i")
            await zoe.until(lambda: shows_the_code_of(zoe, link))
            await zoe.press("w")
            await zoe.until(lambda: shows_the_code_of(zoe, nearby))
            await zoe.press("w")
        tunnels.die()
        await zoe.until(lambda: client.links.public_url and not link.startswith(client.links.public_url))
        await zoe.until(lambda: shows_the_code_of(zoe, f"{tunnels.link}/?room={code}"))
        await zoe.press("escape")
        await zoe.sees("The link has changed")
        async with connect(tunnels.link, "Cleo"):
            await zoe.press("ctrl+c")
            await zoe.reads("quitting stops the server for everybody")
            await zoe.choose("Quit")
    await tunnels.run.ended()
    assert "The server is stopped" in zoe.app.parting[-1].plain


async def test_a_server_that_is_already_there_is_named(site, tmp_path):
    for data, port, cause in [
        (site.folder, 0, "already running"),
        (tmp_path, site.settings.port, "is taken"),
    ]:
        with pytest.raises(Failure, match=cause):
            async with hosting("Zoé", Words("en"), data, False, "127.0.0.1", port):
                pass


def test_the_command_hosts_for_its_network(world):
    cabin = world.machine("cabin")
    cabin.dead_end("eth0", "192.168.7.2")
    console = Console(cabin)
    console.sees("▸ Play REST")
    for keys, then in [
        (UP * 3, "▸ Host a game here"),
        ("\r", "4 Royaumes ·"),
        ("\r", "http://192.168.7.2:8470/?room="),
    ]:
        console.press(keys)
        console.sees(then)
