"""A host, a phone in the room and a friend far away, at a shared server."""

import re

from playwright.async_api import expect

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
