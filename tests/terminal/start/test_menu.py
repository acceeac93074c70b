"""The start menu. Its servers are fed by hand: nothing here touches a network."""

import asyncio
from contextlib import aclosing, nullcontext

import pytest

from furtif.cli.playing import practising
from furtif.terminal.discovery.neighbours import MAX_SERVERS, Found, Neighbours
from furtif.terminal.entering import Practice
from furtif.terminal.preferences import Preferences
from furtif.terminal.start.menu import StartMenu
from furtif.terminal.words import Words
from furtif.texts import LANGUAGES
from tests.terminal.console import Console
from tests.terminal.driver import driving

ALONE = Practice("rest", bot=True)
DOWN = "\x1b[B"


@pytest.fixture
async def neighbours():
    async with aclosing(Neighbours()) as made:
        yield made


def hear(neighbours, name, number, answers=True):
    async def check():
        return Found(name, f"http://10.0.0.{number}:8470") if answers else None

    neighbours.hear(f"{name} {number}", check)


def listing(neighbours, preferences=None, language="en"):
    return driving(nullcontext(StartMenu(neighbours, Words(language), preferences or Preferences())))


async def test_a_name_is_shown_as_text_and_cannot_hide_the_address(neighbours):
    hear(neighbours, "[red]\x1b[2J\n\u202e" + "語" * 30, 1)
    async with listing(neighbours) as driver:
        await driver.sees("10.0.0.1:8470")
        assert "[red]�[2J��語" in driver.screen


async def test_the_mark_stays_on_its_server_as_others_come(neighbours):
    hear(neighbours, "cellar", 1)
    async with listing(neighbours) as driver:
        await driver.sees("cellar")
        await driver.press("end")
        await driver.sees("▸ cellar")
        hear(neighbours, "attic", 2)
        await driver.sees("attic")
        await driver.press("enter")
    assert driver.app.return_value == "http://10.0.0.1:8470"


async def test_the_mark_never_falls_to_another_server(neighbours):
    hear(neighbours, "attic", 1)
    hear(neighbours, "cellar", 2)
    async with listing(neighbours) as driver:
        await driver.sees("cellar")
        await driver.press("end", "up")
        await driver.sees("▸ attic")
        neighbours.forget("attic 1")
        await driver.sees("▸ Play REST")


@pytest.mark.parametrize(("key", "choice"), [("b", ALONE), ("q", None)])
async def test_a_full_list_is_bounded_and_can_be_left(neighbours, key, choice):
    for number in range(MAX_SERVERS + 9):
        hear(neighbours, "attic", number)
    async with listing(neighbours) as driver:
        await driver.sees("attic")
        assert (len(neighbours.servers), driver.fits()) == (MAX_SERVERS, True)
        await driver.press(key)
        assert (driver.app.return_code, driver.app.return_value) == (0, choice)


async def test_silent_servers_give_way_to_one_that_answers(neighbours):
    for number in range(MAX_SERVERS):
        hear(neighbours, "gone", number, answers=False)
    await neighbours.changed()
    assert neighbours.servers == []
    hear(neighbours, "attic", 99)
    await neighbours.changed()
    assert neighbours.servers == [Found("attic", "http://10.0.0.99:8470")]


async def test_a_server_heard_under_two_labels_shows_once(neighbours):
    hear(neighbours, "before", 1)
    hear(neighbours, "after", 1)
    await neighbours.changed()
    assert neighbours.servers == [Found("after", "http://10.0.0.1:8470")]


async def test_a_server_that_has_gained_an_address_shows_once_though_its_goodbye_was_missed(neighbours):
    old, new = "http://10.0.0.1:8470", "http://192.168.1.1:8470"
    heard = [Found("attic", old, frozenset([old])), Found("attic", new, frozenset([old, new]))]
    for found in heard:
        neighbours.hear(found.url, lambda found=found: asyncio.sleep(0, found))
    await neighbours.changed()
    assert neighbours.servers == heard[1:]


async def test_enter_plays_rest_even_with_a_server_in_sight(neighbours):
    hear(neighbours, "attic", 1)
    async with listing(neighbours) as driver:
        await driver.sees("attic")
        await driver.press("enter")
    assert driver.app.return_value == ALONE


@pytest.mark.parametrize("language", LANGUAGES)
async def test_no_line_and_no_explanation_is_cut(neighbours, language):
    words = Words(language)
    async with listing(neighbours, language=language) as driver:
        for line in [line for line in driver.app._lines if line.id]:
            await driver.sees(f"▸ {line.text.plain}")
            await driver.reads(words(line.help))
            await driver.press("down")
        assert driver.fits()


async def test_the_level_and_the_opponents_are_remembered_and_dealt(neighbours, tmp_path):
    async with listing(neighbours, Preferences.load(tmp_path)) as driver:
        await driver.press("down", "right", "down", "enter", "enter", "enter", "left")
        await driver.sees("against 3 bots, level hard")
    async with listing(neighbours, Preferences.load(tmp_path)) as driver:
        await driver.sees("against 3 bots, level hard")
        await driver.press("enter")
    codes = []
    for practice in (driver.app.return_value, Practice(), driver.app.return_value):
        async with driving(practising("Zoé", Words("en"), tmp_path, practice)) as zoe:
            await zoe.sees("Choose your move")
            assert zoe.screen.count("●●") == 1 + practice.opponents
            assert {seat.bot for seat in zoe.room.info.seats} == {None, practice.level}
            codes.append(zoe.room.code)
    assert codes[0] == codes[2] != codes[1]


async def test_an_adventure_is_dealt_with_the_chosen_hero_and_a_bot(neighbours, tmp_path):
    async with listing(neighbours) as driver:
        await driver.press(*["down"] * 6, "right", "down", "right")
        await driver.sees("◂ a bot ▸")
        await driver.press("up", "up", "up", "enter")
    async with driving(practising("Zoé", Words("en"), tmp_path, driver.app.return_value)) as zoe:
        await zoe.press("escape")
        await zoe.sees("Mia (you)")
        assert f"Alec ({zoe.room.info.lineup[1]})" in zoe.screen


@pytest.mark.parametrize(
    ("saved", "is_kept"), [("{", False), ('{"opponents": 9}', False), ('{"format": 2, "level": 7}', True)]
)
def test_a_damaged_or_newer_file_gives_the_defaults_and_a_newer_one_is_kept(tmp_path, saved, is_kept):
    (file := tmp_path / "terminal.json").write_text(saved)
    preferences = Preferences.load(tmp_path)
    assert preferences.duel() == ALONE
    preferences.change("bell", False)
    assert (file.read_text() == saved) == is_kept


def test_the_command_goes_from_the_menu_to_the_lesson_back_and_to_the_adventure(world):
    console = Console(world.machine("cabin"))
    console.sees("▸ Play REST")
    for keys, then in [
        (DOWN * 3 + "\r", "Type 4 to pick"),
        ("\x1b", "Back to the menu"),
        (DOWN + "\r", "▸ Play REST"),
        (DOWN * 4 + "\r", "Alec"),
    ]:
        console.press(keys)
        console.sees(then)
