"""A host, a phone in the room and a friend far away, at a shared server."""

import re
from random import Random

from playwright.async_api import expect

from furtif.games import games
from furtif.games.royaumes.packs.reading import read_pack
from tests.support.programs import free_port
from tests.web.visitor import DESKTOP

SMALL = {"width": 360, "height": 640}


def link_on(visitor):
    return visitor.page.get_by_label("Invitation link", exact=True)


async def test_the_room_and_a_friend_far_away_share_a_table_and_follow_the_link(site, tunnels, visitors):
    tunnels.failure = "no_network"
    await site.restart(tunnel=tunnels.settings("ssh"))
    await tunnels.reported("no_network")
    nearby, visitors.address = visitors.address, site.address
    zoe = await visitors.arrive(size=SMALL)
    await zoe.invites_friends("rest")
    await zoe.sees("There is no link for friends far away right now")
    await expect(link_on(zoe)).to_have_count(0)
    await zoe.is_presentable("share-down")

    site.server.dispatcher.address, tunnels.failure = nearby, None  # as with --lan
    first = f"{(await tunnels.reported('opened')).link}/?room={zoe.code}"
    await expect(link_on(zoe)).to_have_value(first)
    await zoe.page.get_by_text("On the same Wi-Fi?").click()
    await expect(zoe.page.get_by_label("Invitation link for this Wi-Fi")).to_have_value(
        f"{nearby}/?room={zoe.code}"
    )
    await zoe.is_presentable("share-open")

    cleo = await visitors.at(nearby).arrive(f"?room={zoe.code}", name="Cleo")
    await expect(link_on(cleo)).to_have_value(first)
    far = visitors.through(tunnels)
    bob = await far.arrive(f"?room={zoe.code}", DESKTOP, name="Bob")
    await expect(link_on(bob)).to_have_value(first)
    await expect(bob.page.locator(".qr")).not_to_have_js_property("naturalWidth", 0)
    assert await bob.page.evaluate("isSecureContext")

    tunnels.delay = 0.15
    await zoe.room("room.ask('configure', {options: {pace: 'instant'}})")
    await zoe.tap("Start")
    for player in (bob, cleo, zoe):
        prompt = await player.until("room.prompt")
        await player.answer_rest(prompt, prompt["legal"][-1])
    await bob.sees("Turn 2")

    tunnels.rename()
    second = f"{(await tunnels.reported('moved')).link}/?room={zoe.code}"
    await expect(zoe.page.get_by_text("The link has changed")).to_be_in_viewport()
    await zoe.is_presentable("share-moved")
    await zoe.tap("New link")
    await expect(link_on(zoe)).to_have_value(second)
    await expect(zoe.page.locator("dialog .qr").first).to_have_attribute("src", re.compile(tunnels.run.name))

    await bob.until(f"session.welcome.public_url === '{tunnels.link}'")
    far.outage = True
    tunnels.edge.line.cut()
    await expect(bob.page.get_by_role("link", name="Open the new link")).to_have_attribute("href", second)
    await bob.page.set_viewport_size(SMALL)
    await bob.is_presentable("share-left-behind")


PLAIN_PATHS = 'format = 2\ntitle = "A walk"\n[coeur.cards.ace]\ntitle = "The end"\n'
WHERE = "room.state.view && [room.state.view.tiles, room.state.view.heroes, room.state.waiting]"


async def test_an_adventure_goes_on_from_the_same_card_under_next_week_s_link(tunnels, visitors, tmp_path):
    """With the real command, the real ssh and an sshd. The house bot says what each player taps."""
    (tunnels.bin / "cloudflared").unlink()
    (tmp_path / "packs").mkdir()
    (tmp_path / "packs/walk.toml").write_text(PLAIN_PATHS)
    (pack, _), port = read_pack(PLAIN_PATHS.encode()), free_port()
    game, material = games({"walk": pack})["royaumes"], pack.model_dump_json()

    async def share():
        server = await tunnels.serve(tmp_path / "data", "--share", "--packs", tmp_path / "packs", port=port)
        await server.says("Share this link")
        tunnels.delay = 0.15
        return server

    async def play(players, until):
        while not until(state := await players[0].room("room.state")):
            player = players[state["waiting"][0]]
            mine = await player.until(f"room.state.seq >= {state['seq']} && room.state")
            action = game.choose("normal", mine["view"], mine["prompt"], Random(0), material)
            await player.answer_royaumes(mine["prompt"], action)
            await players[0].until(f"room.state.seq > {state['seq']}")
        return state

    server, near = await share(), visitors.at(f"http://127.0.0.1:{port}")
    ana = await near.arrive(size=SMALL)
    await ana.invites_friends("royaumes", "Ana")
    await ana.tap("A walk")
    far, link = visitors.through(tunnels), await link_on(ana).input_value()
    bob = await far.arrive(link.removeprefix(f"{tunnels.link}/"), SMALL, name="Bob")
    await ana.until("room.info.seats.length === 2")
    await ana.tap("Start")
    await ana.until("room.state.view")
    await play((ana, bob), lambda state: len(state["view"]["tiles"]) > 6)
    before = await ana.room(WHERE)

    near.outage = far.outage = True
    await bob.page.close()
    await server.stop()
    await share()
    await ana.until(f"session.welcome.public_url === '{tunnels.link}'")
    await ana.turns_the_pages()
    await ana.tap("Send Bob the link")
    next_link = await link_on(ana).input_value()
    assert next_link != link
    bob = await visitors.through(tunnels).arrive(next_link.removeprefix(f"{tunnels.link}/"), SMALL)
    await bob.tap("I am Bob")
    await ana.tap("Let them in")
    await bob.until("room.seat === 1")
    assert await bob.room(WHERE) == before
    await bob.is_presentable("next-week")
    assert (await play((ana, bob), lambda state: state["result"]))["result"]["winners"] == [0, 1]
