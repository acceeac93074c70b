"""A browser that the server does not know gets its seat, its key and its history back."""

import re
from datetime import UTC, datetime

from playwright.async_api import expect

from tests.support.peer import finish
from tests.web.screen import Screen

SMALL = {"width": 360, "height": 640}


async def reads(visitor, words):
    await expect(visitor.page.get_by_text(words).last).to_be_in_viewport()


async def test_a_friend_asks_for_their_seat_then_keeps_a_key_and_revokes_it(site, visitors):
    ana = await visitors.arrive(size=SMALL)
    await ana.invites_friends("royaumes", "Ana")
    last_week = await site.player("Bob")
    await last_week.ok("join", room=ana.code)
    await ana.until("room.info.seats.length === 2")
    await ana.tap("Start")
    await ana.until("room.state.view")
    await ana.turns_the_pages()
    await last_week.close()
    await reads(ana, "Send Bob the link")
    await ana.is_presentable("claim-absent")

    bob = await visitors.arrive(f"?room={ana.code}", SMALL)
    await reads(bob, "I am Bob")
    await bob.is_presentable("claim-gate")
    await bob.tap("I am Bob")
    await reads(ana, "Somebody says they are Bob.")
    await ana.tap("Refuse")
    await reads(bob, "The host did not let you in.")
    await bob.is_presentable("claim-refused")
    await bob.tap("I am Bob")
    await reads(bob, "Waiting for Ana to let you in")
    await bob.page.reload()
    await reads(bob, "Waiting for Ana to let you in")
    await bob.is_presentable("claim-waiting")
    assert f"on their screen: {await bob.page.locator('.code').text_content()}" in await Screen(ana).glance()
    await ana.is_presentable("claim-asked")
    await ana.tap("Let them in")
    await bob.until("room.seat === 1")
    await reads(bob, "You are back.")
    await bob.is_presentable("claim-in")

    await bob.tap("Get a key")
    await bob.tap("Make my key")
    key = await bob.page.locator("dialog input").input_value()
    await bob.is_presentable("key-made")
    await bob.tap("I have saved it")

    laptop = await visitors.arrive(size=SMALL)
    await laptop.is_presentable("key-home")
    await laptop.tap("Played here before?")
    await laptop.page.locator("#carried").fill(key[:-2])
    await laptop.tap("Confirm")
    await reads(laptop, "That key or code is wrong")
    await laptop.is_presentable("key-wrong")
    await laptop.page.locator("#carried").fill(key)
    await laptop.tap("Confirm")
    await reads(laptop, "you are now Bob")
    await laptop.tap("Continue")
    await reads(laptop, ana.code)

    for label in ("Room", "Settings", "My personal key", "Stolen? Revoke my key"):
        await bob.tap(label)
    await bob.tap("Revoke")
    await reads(bob, "Your key is revoked")
    await reads(laptop, "it was signed out")
    await expect(laptop.page.get_by_text(ana.code)).to_have_count(0)
    await laptop.tap("Played here before?")
    await laptop.page.locator("#carried").fill(ana.code.lower())
    await laptop.tap("Confirm")
    await reads(laptop, "Every seat is taken.")


async def test_the_cookie_outlives_erased_storage_and_the_history_is_the_server_s(site, visitors):
    zoe, bob = await site.player("Zoé"), await site.player("<b>Bob</b>")
    await zoe.ok("create", game="rest", options={"pace": "instant", "rated": True})
    await bob.ok("join", room=zoe.room)
    for _ in range(4):
        site.clock.advance(1)
        await bob.ok("rematch")
        await zoe.ok("start")
        await finish(zoe, bob, rng=site.rng)
    await zoe.ok("leave")
    page = await zoe.ok("history")

    phone = await visitors.arrive(size=SMALL, timezone_id="UTC")
    await phone.tap("Played here before?")
    await phone.page.locator("#carried").fill((await zoe.ok("transfer"))["code"])
    async with phone.page.expect_response(re.compile("identity/token")):
        await phone.tap("Confirm")
    await phone.page.evaluate("localStorage.clear()")
    await phone.page.clock.set_fixed_time(datetime.fromtimestamp(site.clock.unix_time() + 86_400, UTC))
    await phone.page.reload()
    await phone.tap("See all")
    newest, (record,) = page["games"][0], page["records"]
    first = phone.page.locator("dialog li").first
    await expect(first).to_contain_text(f"{newest['outcome'].title()} against <b>Bob</b>")
    await expect(first).to_contain_text(
        re.compile(rf"REST · yesterday 8:16\sAM · rating .{abs(newest['change'])}")
    )
    await phone.is_presentable("history")
    await phone.tap("Score by friend")
    await reads(phone, f"you {record['won']} – {record['lost']} <b>Bob</b>")
    await phone.is_presentable("history-friends")
    await phone.tap("Close")
    await phone.page.get_by_text("Past games").evaluate("title => title.scrollIntoView()")
    await phone.is_presentable("history-home")
    await phone.page.get_by_role("button", name="Replay", exact=True).first.click()
    assert phone.page.url.endswith(f"?replay={newest['digest']}")


async def test_the_operator_s_link_leads_back_to_a_saved_game(site, visitors):
    ana, bob = await site.table(game="royaumes")
    await site.restart()
    host = await visitors.arrive(site.server.operator_link.removeprefix(f"{site.address}/"), SMALL)
    await reads(host, "Ana, Bob")
    await host.is_presentable("operator-home")
    await host.tap("Open")
    await reads(host, "you can take it back now")
    await host.tap("I am Ana")
    await host.until("room.seat === 0")
    assert host.code == ana.room == bob.room
