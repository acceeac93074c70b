"""The guided game, played from what the screen says."""

import re
from dataclasses import replace

import pytest

from furtif.cli.playing import practising
from furtif.terminal.entering import LESSON
from furtif.terminal.words import Words
from furtif.texts import LANGUAGES
from tests.terminal.driver import driving

STEPS = ["move", "cross", "battle", "stealth", "dodge", "bait", "block", "finish"]
INSTANT = replace(LESSON, options={**LESSON.options, "pace": "instant"})


def coach(driver):
    return " ".join(" ".join(re.findall(r"^▌(.*)", driver.screen, re.MULTILINE)).split())


@pytest.mark.parametrize("language", LANGUAGES)
async def test_the_lesson_says_what_to_press_explains_each_wound_and_offers_a_game(tmp_path, language):
    words, wounds = Words(language), {"stealth": "7♦ 7♠", "done": "8♦ 8♥ 8♠"}
    async with driving(practising("Zoé", words, tmp_path, INSTANT)) as zoe:
        for step in [*STEPS, "done"]:
            await zoe.until(lambda step=step: coach(zoe) == " ".join(words(f"lesson.{step}").split()))
            assert zoe.fits()
            if step in wounds:
                await zoe.sees(words("rest.log.wounded", name=zoe.room.info.lineup[1], cards=wounds[step]))
            if step != "done":
                await zoe.press(re.search(r"^ (?:Type|Tapez) (\w)", zoe.screen, re.MULTILINE)[1], "enter")
        await zoe.sees(f"n ▸ {words('lesson.real')}")
        assert "Score" not in zoe.screen
        await zoe.press("n", "n")
        await zoe.sees(words("rest.hint.pick"))
        assert (coach(zoe), len(zoe.app.visit.client.rooms)) == ("", 1)
        assert [seat.wins for seat in zoe.room.info.seats] == [0, 0]


async def test_only_what_is_taught_can_be_played_and_a_lesson_is_not_resumed_as_a_game(tmp_path):
    async with driving(practising("Zoé", Words("en"), tmp_path, LESSON)) as zoe:
        await zoe.sees("Type 4 to pick 4♥")
        await zoe.press("7", "enter", "k", "enter")
        await zoe.click_card("9C", times=2)
        assert "Type 4 to pick 4♥" in zoe.screen
        await zoe.press("right", "right")
        await zoe.sees("Play 4♥")
    async with driving(practising("Zoé", Words("en"), tmp_path)) as zoe:
        await zoe.sees("Type a card's rank")
        assert coach(zoe) == ""
