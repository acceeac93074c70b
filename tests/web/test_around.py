"""The ladder, hints, the password, and changing device."""

import re

from playwright.async_api import expect

from tests.web.phones import reads


async def test_a_quick_match_offers_a_bot_pairs_whoever_comes_and_ends_on_the_ladder(site, visitors):
    zoe = await visitors.arrive()
    await zoe.sees("Nobody is rated yet")
    await zoe.tap("Quick match")
    await zoe.page.locator("#host").fill("Zoé")
    await zoe.page.keyboard.press("Enter")
    await zoe.sees("Play a bot instead")
    await zoe.is_presentable("seeking")
    bot = await site.stranger()
    await bot.ok("hello", name="<b>Charger</b>", bot=True)
    await bot.ok("quick_match")
    await zoe.until("room.prompt")
    await expect(zoe.page.get_by_role("button", name=re.compile("Hint|Pause"))).to_have_count(0)
    await bot.act()  # a game is rated only once everybody has moved
    await zoe.answer_rest(prompt := await zoe.until("room.prompt"), prompt["legal"][0])
    while not (await bot.state())["result"]:
        site.clock.advance(40)
    await zoe.sees("Your rating")
    await zoe.is_presentable("rated")
    await zoe.tap("Another opponent")
    await zoe.sees("Looking for an opponent")
    await zoe.tap("easy")
    await zoe.until("room.prompt && room.info.options.rated")
    await zoe.tap("Home")
    await zoe.tap("Step away")
    await expect(zoe.page.locator(".ladder tbody tr")).to_have_count(2)
    await zoe.sees("<b>Charger</b> bot")
    await zoe.page.locator(".ladder").scroll_into_view_if_needed()
    await zoe.is_presentable("ladder")


async def test_the_timers_choices_are_the_servers_and_fit_a_small_phone(site, visitors):
    zoe = await visitors.arrive(size={"width": 320, "height": 640})
    await zoe.invites_friends("rest")
    row = zoe.page.locator(".choice", has_text="Clock")
    offered = (await site.client()).games["rest"].choices["timer"]
    await expect(row.get_by_role("button")).to_have_count(len(offered))
    await row.get_by_role("button").last.click()
    await zoe.until(f"room.info.options.timer === {offered[-1]}")
    await zoe.is_presentable("choices")


async def test_a_hint_is_given_in_practice(site, visitors):
    zoe = await visitors.arrive()
    await zoe.page.locator(".game.rest .primary").click()
    await zoe.until("room.prompt")
    await zoe.tap("Hint")
    await reads(zoe, "Hint: Play")
    assert (await zoe.spoken())[-1].startswith("Hint: Play")
    await expect(zoe.page.locator(".held-card[aria-pressed=true]")).to_have_count(1)
    await zoe.is_presentable("hint")


async def test_the_password_is_asked_once_and_a_code_carries_a_game_to_another_browser(site, visitors):
    await site.restart(password="sesame")

    async def comes_in(*passwords):
        visitor = await visitors.arrive()
        for password in passwords:
            await visitor.page.locator("#password").fill(password)
            await visitor.tap("Come in")
            if password != "sesame":
                await visitor.sees("That is not this server's password")
                await visitor.is_presentable("password")
        return visitor

    zoe = await comes_in("wrong", "sesame")
    await zoe.page.locator(".game.rest .primary").click()
    hand = await zoe.until("room.state.view?.hand")
    await zoe.page.reload()
    await zoe.until("room.prompt")
    assert "sesame" not in await zoe.page.evaluate("JSON.stringify(localStorage)")
    await zoe.tap("Room")
    await zoe.tap("Settings")
    await zoe.tap("Play on another device")
    await zoe.tap("One-time code")
    code = await zoe.page.locator("dialog .code").text_content()
    await zoe.is_presentable("carrying")

    tablet = await comes_in("sesame")
    await tablet.tap("Settings")
    await tablet.tap("Play on another device")
    for typed, then in [("WRONG", "That key or code is wrong"), (code, zoe.code)]:
        await tablet.page.locator("#carried").fill(typed)
        await tablet.page.keyboard.press("Enter")
        await tablet.sees(then)
    await tablet.tap("Continue")
    await tablet.tap("Resume")
    assert await tablet.until("room.state.view?.hand") == hand
