"""The server's password, and carrying a player to another device."""

from dataclasses import replace

import pytest

from furtif.server.limits import AddressLimits, Rate


async def hello(site, **fields):
    return await (await site.stranger()).code("hello", **fields)


@pytest.mark.single_server("it uses the data folder")
async def test_the_password_is_asked_once_of_each_token_and_again_when_it_changes(site):
    before = await site.player()
    await site.restart(password="sésame")
    assert await hello(site, name="Bob") == await hello(site, name="Bob", password="no") == "bad_password"
    assert await hello(site, token=before.token) == "bad_password"
    assert await hello(site, token=before.token, password="sésame") == "ok"
    await site.restart()
    assert await hello(site, token=before.token) == "ok"
    await site.restart(password="another")
    assert await hello(site, token=before.token) == "bad_password"
    assert not any(
        b"another" in path.read_bytes() or "sésame".encode() in path.read_bytes()
        for path in site.folder.iterdir()
    )


async def test_a_code_carries_a_player_and_their_game_once_and_outlives_a_restart(site):
    (ana,) = await site.table(1, bots=1)
    before, code = await ana.state(), (await ana.ok("transfer"))["code"]
    await site.restart()
    phone = await site.stranger()
    welcome = await phone.ok("hello", code=f" {code.lower().replace('-', ' ')} ")
    assert (welcome["player"], welcome["name"], welcome["rooms"]) == (ana.player, "Ana", [ana.room])
    assert (await phone.sees("state"))["view"] == before["view"]
    assert await hello(site, code=code) == "bad_code"
    assert phone.token != ana.token
    assert await hello(site, token=phone.token) == await hello(site, token=ana.token) == "ok"


async def test_a_code_lapses_in_ten_minutes_or_when_another_is_made(site):
    ana = await site.player()
    first, second = [(await ana.ok("transfer"))["code"] for _ in range(2)]
    assert await hello(site, code=first) == "bad_code"
    site.clock.advance(600)
    assert await hello(site, code=second) == "bad_code"


@pytest.mark.single_server("each node counts an address's guesses")
async def test_codes_and_passwords_cannot_be_guessed(site):
    await site.restart(
        password="sesame", limits=replace(site.settings.limits, address=AddressLimits(guesses=Rate(0.1, 2)))
    )
    assert [await hello(site, name="Eve") for _ in range(3)] == ["bad_password"] * 3
    assert await hello(site, name="Eve", password="a") == "bad_password"
    assert await hello(site, code="B", password="sesame") == "bad_code"
    assert await hello(site, name="Eve", password="sesame") == "too_many_guesses"
    site.clock.advance(10)
    assert await hello(site, name="Eve", password="sesame") == "ok"
