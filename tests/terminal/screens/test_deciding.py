"""What helps a player to decide: the bell, a yield's cost, taking a move back, the room's rules."""

import pytest

from tests.support.tables import Rigged
from tests.terminal.driver import terminal
from tests.terminal.screens.test_playing import move, rigged


def rings(driver):
    heard = []
    driver.app.bell = lambda: heard.append(True)
    return heard


async def test_the_bell_rings_after_a_wait_and_not_within_a_turn_nor_once_switched_off(site):
    ana = await rigged(site, "5D 3C 9D 9H", "2S 7H 7S 7D TC TD")
    async with terminal(site, ana.room) as zoe:
        heard = rings(zoe)
        await ana.ok("start")
        await zoe.sees("your turn")
        assert len(heard) == 1
        await move(ana, "3C")
        await zoe.sees("✓ committed")
        await zoe.press("7", "7", "enter")
        await zoe.sees("You lead:")
        assert len(heard) == 1
        await zoe.press("7", "enter")
        await zoe.sees("Waiting for Ana")
        await ana.sees("state", where=lambda state: state["prompt"] and state["prompt"]["kind"] == "answer")
        await ana.act({"type": "strike", "cards": ["9D", "9H"]})
        await zoe.sees("Answer 9♦ 9♥")
        assert len(heard) == 2
        await zoe.press("0", "enter", "c", "m")
        await zoe.sees("c Bell: no")
        await ana.sees("state", where=lambda state: "TC" in str(state["events"]) and state["prompt"])
        await ana.act({"type": "yield"})
        await zoe.sees("Choose your move")
        assert len(heard) == 2


@pytest.mark.parametrize(("wounds", "cost"), [(0, "y Yield: take a wound"), (1, "y Yield: you are out")])
async def test_a_yield_says_what_it_costs(site, wounds, cost):
    await site.restart(games={"rest": Rigged("2S 8H TS", "5D 4C KH 2D AD", wounds=(0, wounds))})
    (ana,) = await site.table(1, start=False)
    async with terminal(site, ana.room) as zoe:
        await ana.ok("start")
        await move(ana, "8H")
        await zoe.sees("your turn")
        await zoe.press("4", "enter")
        await ana.sees("state", where=lambda state: state["prompt"] and state["prompt"]["kind"] == "lead")
        await ana.act()
        await zoe.sees(f"or use ← →.  {cost}")


@pytest.mark.parametrize(
    ("options", "sentences"),
    [
        ({"showdown": 12, "brawl": False}, ["After 12 turns", "only those who cross fight"]),
        ({"showdown": 0, "quick": "draw"}, ["nothing forces a battle", "a draw decides"]),
        ({"pace": "live"}, ["After 8 turns", "strike on the go"]),
    ],
)
async def test_the_rules_follow_the_rooms_options(site, options, sentences):
    (ana,) = await site.table(1, start=False, **options)
    async with terminal(site, ana.room) as zoe:
        await zoe.press("question_mark", "end")
        for sentence in sentences:
            await zoe.reads(sentence)


@pytest.mark.parametrize(("language", "offer"), [("en", "z Take back"), ("fr", "z Reprendre")])
async def test_a_move_can_be_taken_back_until_the_reveal(site, language, offer):
    ana = await rigged(site, "9D 8C TD", "2S 3H 4H")
    async with terminal(site, ana.room, language=language) as zoe:
        await ana.ok("start")
        await zoe.sees("← →")
        heard = rings(zoe)
        assert offer not in zoe.screen
        await zoe.press("3", "enter")
        await zoe.sees(offer)
        assert "…" not in zoe.screen.splitlines()[-1]
        await zoe.press("z", "z")
        await zoe.sees("← →")
        assert (offer in zoe.screen, "▲" in zoe.screen, heard) == (False, False, [])
        await zoe.press("4", "enter")
        await zoe.sees(offer)
        await move(ana, "8C")
        await zoe.sees("4♥ 2→4")
        assert (offer in zoe.screen, heard) == (False, [True])
        assert zoe.app.visit.words("error.cannot_take_back") not in zoe.log


async def test_the_rooms_footer_shows_the_bell_and_fits_in_french(site):
    (ana,) = await site.table(1, start=False)
    async with terminal(site, ana.room, language="fr") as zoe:
        await ana.ok("start")
        await zoe.sees("à vous")
        await zoe.press("m")
        await zoe.sees("c Son : oui")
        assert "…" not in zoe.screen.splitlines()[-1]
        await zoe.click_command("c")
        await zoe.sees("c Son : non")
