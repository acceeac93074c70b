"""Those who played with a release come back as themselves."""

import asyncio
import hashlib
import json

from playwright.async_api import expect

from tests.release.comparing import changes
from tests.release.product import browsing, furtif, play, play_in_a_terminal, serving
from tests.release.showing import show_store
from tests.web.visitor import DESKTOP, HOST


def identities(home):
    return {file.name: json.loads(file.read_bytes()) for file in home.glob("identities/*.json")}


def move_identities(home, port):
    """An identity is filed under its server's port, and the port of the recording may be taken now."""

    def file_name(identity):
        key = json.dumps([identity["server"], identity["name"]])
        return f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.json"

    for name, identity in identities(home).items():
        assert name == file_name(identity)
        if identity["server"].startswith("localhost:"):
            _, comma, role = identity["server"].partition(",")
            identity["server"] = f"localhost:{port}{comma}{role}"
            (home / "identities" / name).unlink()
            (home / "identities" / file_name(identity)).write_text(json.dumps(identity))


async def test_a_terminal_goes_on_with_its_solo_games(release, tmp_path):
    home, solo = release.unpack("clients/home.zip", tmp_path), release.read("clients/solo.json")
    saved, ((name, token),) = identities(home), solo["cast"]["tokens"].items()
    for game, player in {"rest": name, "royaumes": "Alec"}.items():
        await play_in_a_terminal("--data", home, "--name", name, "--game", game, until=player)

    assert changes(saved, identities(home)) == []
    async with serving(home / "solo/1") as server:
        assert changes(solo["shown"], await show_store(server, solo["cast"])) == []
        assert list((await server.players()).values()) == [name]
        rooms = (await server.client(token=token)).rooms
        assert rooms.keys() == {room["code"] for room in solo["cast"]["rooms"].values()}


async def test_a_terminal_and_a_bot_are_the_same_players_on_their_server(release, tmp_path):
    home = release.unpack("clients/home.zip", tmp_path / "home")
    async with serving(release.unpack("clients/server.zip", tmp_path / "server")) as server:
        move_identities(home, server.port)
        saved, players = identities(home), await server.players()
        assert {"Théo", "rest"} < set(players.values())
        await asyncio.gather(
            play_in_a_terminal(server.address, "--data", home, "--name", "Théo", until="Théo"),
            furtif(
                *("bot", "run", release.folder / "bots/rest.py", server.address),
                *("--against", "easy", "--option", "pace=instant", "--data", home),
            ),
        )
        assert await server.players() == players
    assert changes(saved, identities(home)) == []


async def test_a_browser_is_the_same_player_with_the_same_settings(release, tmp_path):
    recorded = release.read("clients/browser.json")
    ((key, saved),) = recorded["localStorage"].items()
    async with (
        serving(release.unpack("clients/server.zip", tmp_path)) as server,
        browsing(server) as visitors,
    ):
        players = await server.players()
        origin = {"origin": f"http://{HOST}:{server.port}", "localStorage": [{"name": key, "value": saved}]}
        storage = {"cookies": [], "origins": [origin]}
        zoe = await visitors.arrive(size=DESKTOP, has_touch=True, storage_state=storage)
        page = zoe.page

        await expect(page.locator("html")).to_have_attribute("lang", "fr")
        await expect(page.locator("html")).to_have_attribute("data-theme", "dark")
        await expect(page.locator("#name")).to_have_value(players[recorded["player"]])
        await zoe.sees(recorded["room"])
        await zoe.tap("Revoir")
        assert page.url.endswith(f"?replay={recorded['replay']}")
        await zoe.tap("Réglages")
        for setting, value in {"Sons": "oui", "Une vibration": "non"}.items():
            pressed = page.get_by_role("group", name=setting).get_by_role("button", pressed=True)
            await expect(pressed).to_have_text(value)

        await page.goto(f"{visitors.address}/?room={recorded['room']}")
        for card in recorded["hand"]:
            await expect(zoe.card(card)).to_be_visible()
        clients = [await server.client(token=token) for token in recorded["tokens"]]
        await play([client.rooms[recorded["room"]] for client in clients])
        # The verdict needs the entropy and the opening hand that the release noted.
        await zoe.until("room.check")
        assert await zoe.room("room.check.verdict") == "fair"

        await page.goto(f"{visitors.address}/?room={recorded['room']}&screen")
        await zoe.until("room.state.result")
        assert (await server.players()).keys() == players.keys()
        kept = {field: json.loads(saved)[field] for field in ("token", "screenToken", "named", "tips")}
        assert all(kept.values())
        assert changes(kept, json.loads(await page.evaluate("(key) => localStorage[key]", key))) == []
