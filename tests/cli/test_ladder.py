"""`furtif ladder`."""

import asyncio
import json

from typer.testing import CliRunner

from furtif.cli.commands import app


async def ladder(*arguments):
    result = await asyncio.to_thread(CliRunner().invoke, app, ["ladder", *arguments])
    return str(result.exception or result.stdout)


async def test_it_makes_no_player_and_names_what_is_wrong(site):
    await site.restart(password="sesame")
    link, key = f"{site.address}/?room=K7QMXW", ("--password", "sesame")
    assert "give it with --password" in await ladder(link)
    assert "not this server's password" in await ladder(link, "--password", "no")
    assert "no ladder of royaumes" in await ladder(link, *key, "--game", "royaumes")
    assert "No person is rated yet" in await ladder(link, *key, "--people")
    page = json.loads(await ladder(link, *key, "--json", "--programs"))
    assert page == {"game": "rest", "only": "programs", "ladder": []}
    assert await site.store.players("", 1) == []
    await site.stop()
    assert "nothing answers there" in await ladder(link)
