"""The table of 4 Royaumes on a phone, as it is seen."""

import re

import pytest
from playwright.async_api import expect

from furtif.games import games
from furtif.protocol.adventure import CARD_IDS
from tests.support.maps import pack_with, words
from tests.web.screen import Screen

PHONE = {"width": 360, "height": 640}
TALE = "A wolf sits in the road, and has clearly been waiting for somebody of about your size to come by."
WOLF = {"title": words("Wolf"), "text": words(TALE), "emblem": "🐺", "combat": 2, "xp": 1}
BRIDGE = {
    "title": words("Bridge"),
    "choices": [
        {
            "label": words("Fight"),
            "combat": 1,
            "items": ["trophy"],
            "text": words("The troll <b>gives</b> in."),
        },
        {"label": words("Bribe"), "spends": ["seal"]},
        {"label": words("Flee"), "back": True},
    ],
}


def alike(card, **fields):
    """Every card of the deck but the ace is this one, so that the shuffle does not matter."""
    return pack_with(dict.fromkeys(CARD_IDS[1:-1], card), format=2, sharing="fair", **fields)


async def begun(site, visitors, pack, partner=False, size=PHONE, bots=0):
    """Zoé plays Alec, and has read the first pages. Ana plays Mia."""
    await site.restart(games=games({"test": pack}))
    zoe = await visitors.arrive(size=size)
    await zoe.invites_friends("royaumes")
    await zoe.room("room.ask('configure', {options: {pack: 'test', pace: 'instant'}})")
    ana = await site.player("Ana") if partner else None
    if ana:
        await ana.ok("join", room=zoe.code)
        ana.room = zoe.code
    for _ in range(bots):
        await zoe.room("room.ask('add_bot', {level: 'normal'})")
    await zoe.room("room.ask('start')")
    await zoe.page.locator(".spread").wait_for()
    await zoe.turns_the_pages()
    return await Screen.of(zoe), ana


async def taps(screen, *labels):
    """Returns what is in view once the server has answered the last, and its scene is over."""
    for label in labels:
        await screen.tap(label)
        await screen.catch_up()
        glance = await screen.shows()
    return glance


@pytest.mark.parametrize("size", [(320, 568), (640, 360), (1280, 720)], ids=str)
async def test_a_turn_takes_two_taps_and_the_card_says_what_it_did(site, visitors, size):
    screen, _ = await begun(site, visitors, alike(WOLF), size=dict(zip(PHONE, size, strict=True)))
    first = await screen.shows()
    assert "Tap Explore" in first
    assert "Alec you" in first
    assert not [label for label in first.buttons if "Go back" in label]
    assert "Price: −2♥" in await taps(screen, "Explore")
    arrived = await taps(screen, "🐺Wolf")
    for sentence in (TALE, "Alec loses 2♥ (combat).", "Alec gains 1 XP.", "5/10"):
        assert sentence in arrived
    assert "Explore" in arrived.buttons
    await screen.page.reload()
    await screen.visitor.sees("Alec loses 2♥ (combat).")
    assert TALE in await screen.shows()


async def test_the_start_offers_no_exit_even_when_its_card_is_tapped(site, visitors):
    screen, _ = await begun(site, visitors, alike(WOLF))
    assert [each for each in (await taps(screen, "0")).buttons if each.startswith("Go")] == []


async def test_a_step_that_was_refused_is_not_taken_when_the_cards_are_only_laid(site, visitors):
    screen, ana = await begun(site, visitors, alike(WOLF), partner=True)
    await taps(screen, "Explore")
    await screen.visitor.room(
        "(room.ask('pause'), document.querySelector('.offer').click(), room.ask('sync'))"
    )
    await ana.ok("resume")
    await screen.visitor.until("room.prompt?.kind === 'place'")
    await taps(screen, "Lay without moving")
    assert await screen.visitor.room("[room.prompt?.kind, room.state.view.heroes[0].plan]") == ["move", None]


async def test_neither_a_double_click_nor_a_drag_on_the_map_takes_a_revealed_card(site, visitors):
    screen, _ = await begun(site, visitors, alike(WOLF))
    mouse, place = screen.page.mouse, await screen.page.locator(".free-place").first.bounding_box()
    x, y = place["x"] + place["width"] / 2, place["y"] + place["height"] / 2
    await mouse.click(x, y)
    await screen.shows()
    await mouse.down(click_count=2)
    await mouse.up(click_count=2)
    assert "Lay without moving" in await screen.shows()
    await mouse.down()
    await mouse.move(x + 12, y, steps=4)
    await mouse.up()
    assert "Lay without moving" in await screen.shows()
    await mouse.click(x, y)
    await screen.catch_up()
    assert TALE in await screen.shows()


async def test_the_keyboard_keeps_its_place_through_a_turn(site, visitors):
    screen, _ = await begun(site, visitors, alike(WOLF))
    await screen.page.get_by_role("button", name="Explore").focus()
    await screen.page.keyboard.press("Enter")
    await screen.shows()
    await screen.page.keyboard.press("Tab")
    await expect(screen.page.locator(".offer").first).to_be_focused()
    await screen.page.keyboard.press("Enter")
    await screen.catch_up()
    await screen.shows()
    await expect(screen.page.get_by_role("button", name="Explore")).to_be_focused()


async def test_a_blow_is_seen_after_the_step_and_before_the_reward(site, visitors):
    screen, _ = await begun(site, visitors, alike(WOLF))
    await taps(screen, "Explore")
    await screen.tap("🐺Wolf")
    await screen.catch_up()
    told = [(TALE in each, "loses 2♥" in each, "gains 1 XP" in each) for each in await screen.watch()]
    assert list(dict.fromkeys(told)) == [(True, False, False), (True, True, False), (True, True, True)]


async def test_a_choice_shows_its_prices_and_why_an_option_is_closed_and_texts_stay_text(site, visitors):
    screen, _ = await begun(site, visitors, alike(BRIDGE))
    offered = await taps(screen, "Explore")
    assert "Fight −1♥ / Bribe / Flee" in offered
    assert "free, then a choice" in offered
    asked = await taps(screen, "Bridge")
    assert "Bribe takes seal" in asked
    assert [each.split()[0] for each in asked.buttons if each.startswith(("Fi", "Bribe", "Fl"))] == [
        "Fight",
        "Flee",
    ]
    await screen.page.clock.resume()
    await screen.visitor.is_presentable("royaumes-choice")
    done = await taps(screen, "Fight −1♥")
    for sentence in ("Alec chooses: Fight.", "The troll <b>gives</b> in.", "Alec gains trophy."):
        assert sentence in done


async def test_a_pair_sees_what_each_pays_and_follows_in_one_tap(site, visitors):
    screen, ana = await begun(site, visitors, alike(WOLF), partner=True)
    quoted = await taps(screen, "Explore")
    assert "with Mia: −1♥ each" in quoted
    assert "without Mia: Alec −2♥" in quoted
    await taps(screen, "🐺Wolf")
    state = await ana.state()
    await ana.act(state["view"]["heroes"][0]["plan"])
    await ana.act({"type": "go", "way": "exit", "to": "0"})
    led = await screen.shows()
    for sentence in (TALE, "Mia loses 1♥ (combat).", "Mia is going to Card 0", "Follow Mia −1♥ each"):
        assert sentence in led
    assert (await taps(screen, "Follow Mia")).text.count("3/8") == 2


async def test_a_step_that_is_fatal_only_with_the_partner_is_asked_twice(site, visitors):
    """A partner who waits on the ace is quoted no price, so nobody else would be warned."""
    pack = alike({"title": words("Lane"), "for_hero": {"mia": {"combat": 5}}})
    screen, _ = await begun(site, visitors, pack, partner=True)
    await taps(screen, "Explore", "Lane")
    await expect(screen.page.get_by_role("dialog")).to_be_visible()


async def test_a_partners_vote_is_in_view_and_a_lost_chapter_says_why(site, visitors):
    screen, ana = await begun(site, visitors, alike(WOLF), partner=True)
    await ana.ok("give_up")
    assert "Ana offers to give the chapter up." in await screen.shows()
    assert "The chapter is given up." in await taps(screen, "Agree", "Give up")
    assert "is shuffled again" in await taps(screen, "Continue")
    assert "0 retries" in await taps(screen, "Continue")


async def test_a_bot_says_what_it_means_to_do(site, visitors):
    screen, _ = await begun(site, visitors, alike({"title": words("Lane")}), bots=1)
    await taps(screen, "Explore", "Lane")
    await screen.visitor.until("room.prompt && room.state.view.turn === 2")
    assert "I'm looking for new cards." in await screen.shows()


async def test_a_card_that_goes_back_lies_face_up_on_the_deck(site, visitors):
    screen, _ = await begun(site, visitors, alike({"title": words("Lane")}))
    await taps(screen, "Explore", "Lane", "Explore", "Lay without moving", "Go back", "Go back there")
    await taps(screen, "↓", "Go there", "Explore", "Lane")
    assert "comes with your next exploration" in await taps(screen, "Face up on the deck: Lane")


async def test_a_card_says_which_helpers_are_held_and_why_it_is_out_of_reach(site, visitors):
    screen, _ = await begun(site, visitors, alike(WOLF | {"helped_by": {"message": 1, "key": 1}}))
    offered = await taps(screen, "Explore")
    for sentence in (
        "only go right or down",
        "eased by message (1♥)",
        "easier if you had: key (1♥)",
        "Price: −1♥",
    ):
        assert sentence in offered
    await taps(screen, "🐺Wolf")
    await screen.page.locator(".tile:not(.reachable, .occupied)").click()
    assert "Out of reach" in await screen.shows()


async def test_an_item_is_used_from_the_dock(site, visitors):
    screen, _ = await begun(site, visitors, alike(WOLF, items={"message": {"use": {"heal": 2}}}))
    assert "use once: +2♥" in await taps(screen, "Items")
    used = await taps(screen, "Use")
    assert "Alec uses message: +2♥." in used
    assert "9/10" in used


async def pans_and_shows_the_whole_map(screen):
    port, start = await screen.page.locator(".port").bounding_box(), screen.visitor.card("0")
    await expect(start).not_to_be_in_viewport()
    await screen.page.mouse.move(10, port["y"] + 10)
    await screen.page.mouse.down()
    await screen.page.mouse.move(350, port["y"] + 10, steps=4)
    await screen.page.mouse.up()
    await expect(start).to_be_in_viewport()
    width = (await start.bounding_box())["width"]
    await screen.tap("The whole map")
    assert (await start.bounding_box())["width"] < width


async def test_a_long_map_pans_and_the_ending_has_its_title_and_its_number(site, visitors):
    endings = [{"needs": ["message"], "title": words("Delivered"), "text": words("She reads it twice.")}]
    alone = dict.fromkeys(["trefle", "carreau", "pique"])
    screen, _ = await begun(site, visitors, alike({"title": words("Lane")}, endings=endings, **alone))
    for _ in range(8):
        await taps(screen, "Explore", "Lane")
    await pans_and_shows_the_whole_map(screen)
    won = await taps(screen, "Explore", "Card ace")
    assert "You have fragment 1 of 1." in won
    assert "Play again" not in won
    last = await taps(screen, "Continue")
    for sentence in ("Delivered", "She reads it twice.", "Ending 1 of 2", "You win!", "Play again"):
        assert sentence in last


async def test_the_home_page_remembers_hero_and_difficulty_and_dates_a_saved_game(site, visitors):
    zoe = await visitors.arrive(size=PHONE)
    await zoe.page.get_by_label("Your hero").select_option(label="Hero: Mia")
    await zoe.page.get_by_label("Difficulty").select_option(label="Easy mode")
    await zoe.page.reload()
    await zoe.tap("With a bot")
    await zoe.page.locator(".spread").wait_for()
    await zoe.turns_the_pages()
    seen = await Screen(zoe).glance()
    assert "Mia you" in seen
    assert "2 retries" in seen
    await zoe.tap("Home")
    await zoe.tap("Step away")
    row = zoe.page.get_by_text(re.compile(r"The Bell of Seasons · Cœur \(1/4\) · \w+ \d+, \d{4}"))
    await expect(row).to_be_in_viewport()
