"""The ladder on an open page, and challenges, on two phones."""

from playwright.async_api import expect

from furtif.server.lobby.challenges import OPEN_FOR
from furtif.server.lobby.pestering import SAME_PLAYER_AFTER
from tests.server.lobby.test_pairing import end, pair, program

SMALL = {"width": 360, "height": 640}


async def in_view(visitor, text):
    await expect(visitor.page.get_by_text(text).first).to_be_in_viewport(ratio=1)


async def challenge(visitor, name):
    await visitor.tap("Challenge a player")
    await visitor.page.locator("#rival").fill(name)
    await visitor.page.keyboard.press("Enter")


async def test_an_open_ladder_follows_the_games_and_a_challenge_is_clear_to_both_sides(site, visitors):
    zoe, bob = await visitors.arrive(size=SMALL), await visitors.arrive(size=SMALL, locale="fr")
    await zoe.sees("Nobody is rated yet")
    ana, robot = await site.player("Ana"), await program(site, "<b>Charger</b>")
    await pair(ana, robot)
    await end(ana, robot)
    rows = zoe.page.locator(".ladder tbody tr")
    await expect(rows).to_have_text(["1<b>Charger</b> bot1138?11", "2Ana 927?10"])
    await zoe.page.get_by_role("button", name="Challenge a player").scroll_into_view_if_needed()
    await in_view(zoe, "? Provisional")
    await zoe.is_presentable("ladder-live")
    await zoe.tap("People")
    await expect(rows).to_have_text(["1Ana 927?10"])
    await zoe.tap("Everybody")

    await bob.tap("Défier un joueur")
    await bob.page.locator("#host").fill("Bob")
    await bob.page.keyboard.press("Enter")
    await bob.sees("On peut vous défier sous le nom Bob #")
    await bob.page.keyboard.press("Escape")
    await zoe.tap("Challenge a player")
    await zoe.page.locator("#host").fill("Zoé")
    await zoe.page.keyboard.press("Enter")
    await zoe.page.locator("#rival").fill("Bobby")
    await zoe.page.keyboard.press("Enter")
    await expect(zoe.page.locator("dialog")).to_contain_text("Nobody else of that name is connected")
    await zoe.is_presentable("challenge-whom")
    await zoe.page.locator(".rival", has_text="Ana").click()
    await in_view(zoe, "Waiting for Ana to answer")
    await zoe.is_presentable("challenge-sent")
    await ana.ok("decline_challenge", challenge=(await ana.sees("challenge"))["challenge"])
    await in_view(zoe, "Ana declined your challenge.")

    await challenge(zoe, "bob")
    await in_view(bob, "vous défie en duel")
    await bob.is_presentable("challenge-received")
    site.clock.advance(OPEN_FOR)
    await in_view(zoe, "Bob did not answer your challenge in time.")
    await in_view(bob, "Vous avez manqué un défi de Zoé.")
    await bob.is_presentable("challenge-missed")

    site.clock.advance(SAME_PLAYER_AFTER)
    await bob.tap("Lui lancer un défi")
    await in_view(zoe, "challenges you")
    await zoe.tap("Decline")
    await in_view(bob, "Zoé a refusé votre défi.")
    await bob.page.locator(".game.rest .ways button").first.click()
    await bob.until("room.prompt")
    await challenge(zoe, "Bob")
    await in_view(zoe, "Waiting for Bob")
    for each in (zoe, bob):
        await each.page.reload()
    await in_view(zoe, "Waiting for Bob")
    await in_view(bob, "vous défie en duel")
    await bob.is_presentable("challenge-at-table")
    await bob.tap("Accepter")
    for each in (zoe, bob):
        await each.until("room.prompt && room.info.rated")
        await expect(each.page.locator(".notice.challenge")).to_have_count(0)
    assert zoe.code == bob.code
