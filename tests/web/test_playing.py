"""Whole games in real browsers."""

import asyncio

import pytest
from playwright.async_api import expect

from furtif.games import GAMES
from tests.support.tables import QUICK_FIGHT, Rigged
from tests.web.visitor import DESKTOP, PHONE


async def play_rest(visitor, before_each=None):
    while True:
        await visitor.until("room.prompt || room.state.result")
        if await visitor.room("room.state.result"):
            return
        if before_each:
            await before_each()
        prompt = await visitor.until("room.prompt")
        await visitor.answer_rest(prompt, prompt["legal"][-1])


async def test_two_browsers_and_the_sdk_finish_rest_through_a_reload_and_a_restart(site, visitors):
    zoe = await visitors.arrive(size=DESKTOP)
    await zoe.invites_friends("rest")
    link = await zoe.page.locator(".link").input_value()
    bob = await visitors.arrive(link.removeprefix(f"{visitors.address}/"), PHONE, "Bob", locale="fr")
    await bob.sees("va lancer la partie")
    room = await (await site.client("Cleo")).join(link)
    await zoe.room("room.ask('configure', {options: {pace: 'instant'}})")
    await zoe.tap("Start")

    await bob.page.locator(".held-card").first.wait_for()
    before = await bob.room("[room.state.view.hand, room.prompt.id]")
    await bob.page.reload()
    assert await bob.until("room.prompt && [room.state.view.hand, room.prompt.id]") == before

    await bob.card(before[0][0]).click()
    visitors.outage = True
    await site.stop()
    await bob.sees("Le serveur a été arrêté")
    await bob.confirm.click()
    await site.start()
    assert await bob.until("room.state.view.chosen[0]") == before[0][0]
    await expect(bob.page.locator(".offline")).to_have_count(0)

    result, *_ = await asyncio.gather(
        room.play(lambda view, prompt: prompt.legal[0]), play_rest(zoe), play_rest(bob)
    )
    assert [await each.room("room.state.result.winners") for each in (zoe, bob)] == [result.winners] * 2
    for each in (zoe, bob):
        await each.is_presentable("over")
    await asyncio.gather(zoe.tap("Rematch"), bob.tap("Revanche"), room.rematch())
    await zoe.until("room.info.status === 'playing' && room.info.games === 1")


async def test_two_browsers_finish_a_chapter_and_one_points_at_a_card(site, visitors):
    game = GAMES["royaumes"]
    zoe = await visitors.arrive(size=DESKTOP)
    await zoe.invites_friends("royaumes")
    await zoe.sees("Its cards are ours")
    bob = await visitors.arrive(f"?room={zoe.code}", PHONE, "Bob")
    await zoe.sees("Bob")
    await zoe.tap("Start")
    for each in (zoe, bob):
        await each.sees("A bell used to ring")
        await each.turns_the_pages()
    await zoe.sees("Tap Explore")
    await bob.card("0").click()
    await bob.tap("Point at this card")
    await expect(zoe.card("0").locator(".pointer")).to_be_visible()

    while not (state := await zoe.room("room.state"))["view"]["fragments"]:
        player = (zoe, bob)[state["waiting"][0]]
        prompt = await player.until(f"room.state.seq >= {state['seq']} && room.prompt")
        await player.answer_royaumes(
            prompt, game.choose("normal", state["view"], prompt, None, game.material(game.options()))
        )
        await zoe.until(f"room.state.seq > {state['seq']}")
    for each in (zoe, bob):
        await each.sees("It was I who dropped the bell")
    await bob.tap("Home")
    await bob.tap("Step away")
    await bob.sees("My games")
    await bob.tap("Resume")
    await bob.sees("Trèfle")


async def test_the_guided_game_teaches_each_rule_and_ends_in_a_win(site, visitors):
    zoe, steps = await visitors.arrive(), []
    await zoe.tap("Learn to play")
    while "id" in (prompt := await zoe.until("room.state.result ?? room.prompt")):
        steps.append(prompt["advice"]["step"])
        await expect(zoe.page.locator(".coach")).to_be_visible()
        if steps[-1] == "block":
            await zoe.is_presentable("lesson")
        await zoe.answer_rest(prompt, prompt["advice"]["action"])
        while not await zoe.room("room.prompt || room.state.result"):
            site.clock.advance(5)
    assert steps == ["move", "cross", "battle", "stealth", "dodge", "bait", "block", "finish"]
    await zoe.sees("You win!")
    await zoe.tap("Play a real game")
    assert "advice" not in await zoe.until("room.prompt")


async def test_three_taps_lead_from_the_home_page_to_a_first_card(visitors):
    zoe = await visitors.arrive()
    await zoe.page.get_by_role("button", name="Play a bot").tap()
    await zoe.page.locator(".held-card").first.tap()
    await zoe.sees("momentum")
    assert await zoe.page.title() == "● Your turn · Furtif"
    await zoe.confirm.tap()
    await zoe.until("room.state.view.chosen.length")
    assert await zoe.page.title() == "Furtif"


async def test_a_quick_fight_counts_down_and_the_reveal_is_animated_without_holding_the_prompt(
    site, visitors
):
    await site.restart(games={"rest": Rigged(*QUICK_FIGHT)})
    (ana,) = await site.table(1, start=False, pace="live")
    zoe = await visitors.arrive(f"?room={ana.room}", name="Zoé", reduced_motion="no-preference")
    await zoe.until("true")
    await zoe.page.evaluate(
        """seen = new Set();
        for (const kind of ["animationstart", "transitionrun"])
            addEventListener(kind, (event) => seen.add(event.animationName ?? event.propertyName))"""
    )
    await ana.ok("start")
    await ana.act({"type": "move", "card": "5H"})
    await zoe.card("5C").click()
    await zoe.confirm.click()
    await zoe.sees("wait for the go")
    await zoe.card("TD").click()
    await zoe.sees("GO!")
    assert set(await zoe.page.evaluate("[...seen]")) >= {"flip", "leap", "stretch", "pop"}
    await zoe.confirm.click()
    await zoe.room("room.ask('sync')")
    site.clock.advance(10)
    await zoe.sees("You are the fastest")


async def test_a_full_or_busy_room_says_so_and_the_latecomer_is_seated_after_the_game(site, visitors):
    ana, bob = await site.table(2, timer=1)
    zoe = await visitors.arrive(f"?room={ana.room}", name="Zoé")
    await zoe.sees("A game is in progress")
    await zoe.tap("Watch, and take the next free seat")
    await zoe.sees("You are watching")
    site.clock.advance(600)
    await zoe.sees("The last game is over")
    assert await zoe.room("room.seat") == 2
    for _ in range(2):
        await ana.ok("add_bot")
    await (await visitors.arrive(f"?room={bob.room}", name="Late")).sees("Every seat is taken")
    await ana.ok("remove", seat=2)
    await zoe.sees("The host removed you")


async def test_the_first_load_is_small_and_the_second_comes_from_the_cache(visitors):
    measure = """performance.getEntries()
        .filter((each) => "transferSize" in each).map((each) => [each.entryType, each.transferSize])"""
    zoe = await visitors.arrive()
    await zoe.sees("Play a bot")
    first = await zoe.page.evaluate(measure)
    print(f"The first load is {sum(size for _, size in first):,} bytes.")
    assert len(first) > 20
    assert sum(size for _, size in first) < 150_000
    await zoe.page.goto(f"{visitors.address}/?again")
    await zoe.sees("Play a bot")
    assert {size for kind, size in await zoe.page.evaluate(measure) if kind == "resource"} == {0}


@pytest.mark.parametrize("game", ["rest", "royaumes"])
async def test_a_games_files_come_with_the_game_and_are_small(site, visitors, game):
    zoe = await visitors.arrive()
    await zoe.sees("Play a bot")
    names = await zoe.page.evaluate("performance.getEntries().map((each) => each.name)")
    assert not [name for name in names if f"/games/{game}/" in name]
    files = [name for name in site.settings.site if name.startswith(f"games/{game}/")]
    weigh = """async (files) => {
        const base = document.querySelector("script[type=module]").src;
        await Promise.all(files.map(async (file) => (await fetch(new URL(file, base))).text()));
        return files.map((file) => performance.getEntriesByName(new URL(file, base).href)[0].transferSize);
    }"""
    sizes = await zoe.page.evaluate(weigh, files)
    print(f"{game} adds {sum(sizes):,} bytes.")
    assert 0 < min(sizes) < sum(sizes) < 150_000


async def test_the_language_and_the_theme_are_switched_and_remembered(visitors):
    zoe = await visitors.arrive(locale="fr-CA")
    await zoe.tap("Réglages")
    await zoe.tap("Sombre")
    await zoe.tap("English")
    await zoe.sees("Play a bot")
    await zoe.page.reload()
    await zoe.sees("Play a bot")
    assert await zoe.page.evaluate(
        "[document.documentElement.lang, document.documentElement.dataset.theme]"
    ) == ["en", "dark"]
