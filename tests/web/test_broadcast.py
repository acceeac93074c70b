"""What the operator says to everybody."""

from playwright.async_api import expect

from tests.web.screen import Screen

LONGEST = "<b>Restart</b> at 22:00. " + "Your game goes on. " * 6 + "Thank you, everybody!"


async def test_it_is_read_in_mid_game_on_a_phone_and_covers_nothing(site, visitors):
    assert len(LONGEST) == 160
    ana, *_ = await site.table(4, start=False)
    zoe = await visitors.arrive(f"?room={ana.room}", {"width": 360, "height": 640}, "Zoé")
    banner = zoe.page.locator(".broadcast")
    await zoe.until("room.me")
    await site.server.admin.say("An earlier line")
    await expect(banner).to_be_in_viewport(ratio=1)
    await zoe.is_presentable("broadcast-waiting")
    await zoe.page.locator(".broadcast button").click()
    await expect(banner).to_have_count(0)

    await ana.ok("start")
    await zoe.until("room.stage && room.prompt")
    screen = await Screen.of(zoe)
    before = await screen.shows()
    await site.server.admin.say(LONGEST)
    after = await screen.shows()
    assert f"From the server: {LONGEST}" in after
    assert set(after.buttons) == {*before.buttons, "Close"}
    assert set(before.text.split()) <= set(after.text.split())
    await zoe.page.clock.resume()
    await zoe.is_presentable("broadcast-table")

    visitors.outage = True
    await site.stop()
    await expect(zoe.page.locator(".offline")).to_be_visible()
    await expect(banner).to_be_in_viewport(ratio=1)
    await site.start()
    await expect(banner).to_have_count(0)
