"""Checking the deal, and replays, over plain HTTP."""

import hashlib
import re

import pytest
from playwright.async_api import expect

from furtif.cli.verify import verify
from furtif.protocol.shuffle import Stream
from tests.support.cheats import CHEATS
from tests.support.peer import finish
from tests.web.visitor import DESKTOP, PHONE, Visitor


async def at_a_table(site, visitors, game="rest"):
    options = {"difficulty": "expert"} if game == "royaumes" else {}
    (host,) = await site.table(1, start=False, game=game, timer=1, **options)
    zoe = await visitors.arrive(f"?room={host.room}", name="Zoé")
    await zoe.until("true")
    return host, zoe


async def run_the_clock_out(site, host, zoe):
    """The server plays for whoever is timed out. An adventure is given up after a few turns."""
    while not (state := await host.state())["result"]:
        if state["view"]["game"] == "royaumes" and state["view"]["turn"] > 4:
            await host.ok("give_up")
            await zoe.room("room.ask('give_up')")
        else:
            site.clock.advance(1)
    return state["proof"]


async def test_the_pages_hash_and_shuffle_are_the_servers(visitors):
    page = (await visitors.arrive()).page
    assert await page.evaluate("crypto.subtle === undefined")
    texts = ["é" * (size % 3) + "x" * size for size in range(140)]
    hashes, shuffles = await page.evaluate(
        """async (texts) => {
            const base = document.querySelector("script[type=module]").src;
            const { hashOf, shuffler } = await import(new URL("net/shuffle.js", base));
            const shuffled = shuffler("seed");
            return [texts.map(hashOf), [shuffled(texts), shuffled(texts)]];
        }""",
        texts,
    )
    assert hashes == [hashlib.sha256(text.encode()).hexdigest() for text in texts]
    stream, expected = Stream("seed", "deck"), [texts[:], texts[:]]
    for each in expected:
        stream.shuffle(each)
    assert shuffles == expected


@pytest.mark.parametrize("game", ["rest", "royaumes"])
async def test_the_deal_is_checked_unasked_even_after_a_reload_and_again_in_a_rematch(site, visitors, game):
    host, zoe = await at_a_table(site, visitors, game)
    for games in (1, 2):
        await host.ok("start")
        await zoe.until("room.state.view && !room.state.result")
        await zoe.page.reload()
        await zoe.until("room.info.seats[1].online")
        proof = await run_the_clock_out(site, host, zoe)
        await zoe.until(f"room.info.games === {games} && room.state.result")
        await zoe.sees("Fair deal")
        assert proof["entropy"][1]
    await zoe.is_presentable(f"over-{game}")
    await zoe.tap("Fair deal")
    await zoe.sees(proof["seed"])
    await expect(zoe.page.get_by_label("Digest")).to_have_value(proof["digest"])
    await zoe.is_presentable("deal")


async def test_each_cheat_is_caught(site, visitors, monkeypatch):
    host, zoe = await at_a_table(site, visitors)
    for games, cheat in enumerate(CHEATS, 1):
        with monkeypatch.context() as patch:
            cheat(patch)
            await host.ok("start")
            await zoe.until("room.state.view && !room.state.result")
            await run_the_clock_out(site, host, zoe)
            await zoe.until(f"room.info.games === {games} && room.state.result")
            await zoe.sees("The deal is not fair")


async def is_at_step(visitor, step):
    await expect(visitor.page.locator(".transport").get_by_text(re.compile(rf"^{step}/\d+$"))).to_be_visible()


@pytest.mark.parametrize(("people", "size"), [(2, PHONE), (5, PHONE), (4, DESKTOP)])
async def test_a_replay_of_rest_is_stepped_scrubbed_seen_through_a_seat_and_played_on(
    site, visitors, people, size
):
    peers = await site.table(people, pace="live", quick="draw")
    hands = [(await peer.state())["view"]["hand"] for peer in peers]
    digest = (await finish(*peers, rng=site.rng))["proof"]["digest"]
    zoe = await visitors.arrive(f"?replay={digest}", size)
    page, cards = zoe.page, zoe.page.locator(".fan > span")
    await expect(cards).to_have_count(5 * people)
    await zoe.tap("One step on")
    await expect(page.locator(".fan .chosen")).to_have_count(1)
    await page.keyboard.press("End")
    await zoe.sees("winner")
    await page.get_by_role("slider").fill("9")
    await is_at_step(zoe, 9)
    await zoe.is_presentable(f"replay-rest-{people}")
    await page.keyboard.press("Home")
    await page.get_by_label("Seen by").select_option(label="Seen by Bob")
    await expect(cards).to_have_count(5)
    await zoe.tap("Play on from here")
    await page.wait_for_url("**/?room=*")
    assert await zoe.until("room.state.view.hand") == hands[1]


async def test_a_replay_opens_beside_its_room_is_saved_and_opens_again_from_its_file(
    site, visitors, tmp_path
):
    host, zoe = await at_a_table(site, visitors, "royaumes")
    await host.ok("start")
    await zoe.until("room.state.view")
    digest = (await run_the_clock_out(site, host, zoe))["digest"]
    async with zoe.page.expect_popup() as opened:
        await zoe.page.get_by_role("link", name="Replay").click()
    tab = Visitor(await opened.value)
    await tab.tap("Play")
    await is_at_step(tab, r"([2-9]|\d\d+)")
    await tab.page.get_by_role("slider").fill("14")
    await tab.is_presentable("replay-royaumes")
    await tab.tap("Share")
    async with tab.page.expect_download() as download:
        await tab.page.get_by_role("link", name="Save the file").click()
    await (await download.value).save_as(file := tmp_path / "game.json")
    verify(str(file), digest)
    assert (await host.info())["seats"][1]["online"]

    home = await visitors.new_tab(zoe.page.context)
    await expect(home.page.get_by_role("button", name="Replay", exact=True)).to_have_count(1)
    await home.is_presentable("home-replays")
    await home.page.locator("#file").set_input_files({"name": "a.json", "mimeType": "", "buffer": b"{}"})
    await home.sees("That replay is damaged")
    await home.page.locator("#file").set_input_files(file)
    await is_at_step(home, 0)
    await (await visitors.arrive("?replay=nonsense")).sees("There is no such replay")
