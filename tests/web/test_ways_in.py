"""From the home page or an invitation to a table."""

from playwright.async_api import expect

from tests.web.phones import SMALL_PHONE, lacks, reads
from tests.web.visitor import DESKTOP


async def test_play_a_bot_takes_a_level_and_a_number_of_opponents_and_remembers_them(visitors):
    zoe = await visitors.arrive(size=SMALL_PHONE)
    await zoe.page.get_by_label("The bots' level").select_option("Level: easy")
    await zoe.page.get_by_label("How many opponents").select_option("3 opponents")
    await zoe.page.reload()
    for chosen in ("Level: easy", "3 opponents"):
        menu = zoe.page.locator("select", has_text=chosen)
        await expect(menu).to_have_value(chosen)
        await expect(menu).to_be_in_viewport(ratio=1)
    await zoe.tap("Play a bot")
    await expect(zoe.page.locator(".fighter")).to_have_count(4)
    assert await zoe.room("room.info.seats.map((seat) => seat.bot)") == [None, "easy", "easy", "easy"]


async def test_an_invitation_names_its_game_and_its_host_and_tells_the_room_nothing(site, visitors):
    (ana,) = await site.table(1, start=False, game="royaumes")
    zoe = await visitors.arrive(f"?room={ana.room.lower()}", SMALL_PHONE)
    await reads(zoe, "Ana invites you to play 4 Royaumes")
    await reads(zoe, "Take a seat")
    info = await ana.info()
    assert (len(info["seats"]), info["spectators"]) == (1, 0)


async def test_a_wrong_code_is_refused_before_a_name_is_asked(site, visitors):
    (ana,) = await site.table(1, start=False)
    zoe = await visitors.arrive("?room=ZZZZZZ", SMALL_PHONE)
    await reads(zoe, "No room has that code.")
    await lacks(zoe, "Your name")
    await zoe.page.locator("#code").fill(ana.room)
    await zoe.tap("Join")
    await reads(zoe, "Ana invites you to play REST")


async def test_vibration_is_offered_only_where_there_is_some(visitors):
    phone, iphone = await visitors.arrive(), await visitors.arrive()
    await iphone.page.add_init_script("delete Navigator.prototype.vibrate")
    await iphone.page.reload()
    for visitor, count in [(phone, 1), (iphone, 0), (await visitors.arrive(size=DESKTOP), 0)]:
        await visitor.tap("Settings")
        await reads(visitor, "Sounds")
        await expect(visitor.page.get_by_text("A vibration")).to_have_count(count)


async def test_sound_that_the_system_suspended_comes_back_at_the_next_tap(visitors):
    zoe = await visitors.arrive()
    await zoe.page.evaluate("""() => {
        window.AudioContext = class extends AudioContext {
            constructor() { super(); window.audio = this; }
        };
    }""")
    await zoe.tap("Settings")
    await zoe.page.get_by_role("group", name="Sounds").get_by_role("button", name="yes").click()
    await zoe.page.wait_for_function("() => window.audio?.state === 'running'")
    await zoe.page.evaluate("audio.suspend()")
    await zoe.tap("Close")
    await zoe.page.wait_for_function("() => audio.state === 'running'")


async def test_a_game_whose_files_do_not_come_says_so_and_can_be_tried_again(visitors):
    zoe = await visitors.arrive(size=SMALL_PHONE)
    await zoe.page.route("**/games/rest/board.js", lambda route: route.abort())
    await zoe.tap("Play a bot")
    await reads(zoe, "could not be loaded")
    visitors.faults.clear()
    await zoe.page.unroute_all()
    await zoe.tap("Try again")
    await reads(zoe, "The cards are dealt.")


async def test_the_lesson_explains_each_wound_and_does_not_count(site, visitors):
    zoe, explained = await visitors.arrive(size=SMALL_PHONE), []
    await zoe.tap("Learn to play")
    while "id" in (prompt := await zoe.until("room.state.result ?? room.prompt")):
        if prompt["advice"]["step"] == "stealth":
            await reads(zoe, "had no pair to answer yours")
            await reads(zoe, "cannot answer your")
            explained.append(prompt["id"])
        await zoe.answer_rest(prompt, prompt["advice"]["action"])
        while not await zoe.room("room.prompt || room.state.result"):
            site.clock.advance(5)
    assert explained
    await reads(zoe, "No three cards could answer yours")
    await reads(zoe, "cannot answer your")
    await zoe.tap("Play a real game")
    await zoe.tap("Room")
    await lacks(zoe, "1 win")
