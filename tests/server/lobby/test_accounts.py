"""The server's password, and carrying a player to another device."""

import asyncio
from dataclasses import replace

import pytest

from furtif.server.limits import AddressLimits, Rate
from furtif.server.store.interface import KeyRevoked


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


async def test_a_key_restores_the_whole_player_again_and_again_until_another_is_made(site):
    (ana,) = await site.table(1, bots=1)
    before, key = await ana.state(), (await ana.ok("make_key"))["code"]
    await site.restart()
    site.clock.advance(30 * 86_400)
    for typed in (key, f" {key.lower().replace('-', ' ')}\n"):
        phone = await site.stranger()
        welcome = await phone.ok("hello", code=typed)
        assert (welcome["player"], welcome["rooms"], welcome["has_key"]) == (ana.player, [ana.room], True)
        assert (await phone.sees("state"))["view"] == before["view"]
    newer = (await phone.ok("make_key"))["code"]
    assert [await hello(site, code=each) for each in (key, newer)] == ["bad_code", "ok"]


async def test_revoking_a_key_undoes_all_that_its_thief_has_made_with_it(site):
    ana, bob = await site.player(), await site.player("Bob")
    bobs_key, thief = (await bob.ok("make_key"))["code"], await site.stranger()
    await thief.ok("hello", code=(await ana.ok("make_key"))["code"])
    key, code = [(await thief.ok(request))["code"] for request in ("make_key", "transfer")]
    await ana.ok("revoke_key")
    await thief.socket.wait_closed()
    assert thief.socket.close_reason == "signed out from another device"
    assert await hello(site, token=thief.token) == "bad_token"
    assert await hello(site, code=key) == await hello(site, code=code) == "bad_code"
    assert "has_key" not in await (await site.stranger()).ok("hello", token=ana.token)
    assert await hello(site, token=bob.token) == await hello(site, code=bobs_key) == "ok"


@pytest.mark.single_server("it holds the store's commits up")
async def test_a_hello_that_is_under_way_does_not_outlive_a_revocation(site, monkeypatch):
    ana, thief = await site.player(), await site.stranger()
    await thief.ok("hello", code=(await ana.ok("make_key"))["code"])
    exits = site.core.accounts.exits

    async def revoke_meanwhile(player):
        await ana.ok("revoke_key")
        return await exits(player)

    monkeypatch.setattr(site.core.accounts, "exits", revoke_meanwhile)
    late = await site.again(thief)
    await late.socket.wait_closed()
    assert late.socket.close_reason == "signed out from another device"


@pytest.mark.single_server("it stands for another node, whose word has yet to come")
@pytest.mark.parametrize("kind", ["make_key", "transfer"])
async def test_a_code_that_is_made_just_after_a_revocation_is_not_told(site, kind):
    thief = await site.player()
    await site.core.store.write([KeyRevoked(thief.player, "the owner's token")])
    await thief.send(kind)
    await asyncio.wait_for(thief.socket.wait_closed(), 10)
    await thief.close()  # which reads all that came
    assert not any("code" in message for message in thief.inbox)


@pytest.mark.single_server("it uses the data folder, and each node counts an address's guesses")
async def test_a_key_is_not_stored_and_a_wrong_one_is_a_guess(site):
    await site.restart(limits=replace(site.settings.limits, address=AddressLimits(guesses=Rate(0.1, 2))))
    key = (await (await site.player()).ok("make_key"))["code"]
    assert not any(key.replace("-", "").encode() in path.read_bytes() for path in site.folder.iterdir())
    tries = [await hello(site, code=each) for each in (key[:-1], key[::-1], key)]
    assert tries == ["bad_code", "bad_code", "too_many_guesses"]
