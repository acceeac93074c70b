"""The list, fed by hand: nothing here touches a network."""

from contextlib import aclosing, nullcontext

import pytest

from furtif.terminal.discovery.listing import ALONE, Choice, ServerList
from furtif.terminal.discovery.neighbours import MAX_SERVERS, Found, Neighbours
from furtif.terminal.words import Words
from tests.terminal.driver import driving


@pytest.fixture
async def neighbours():
    async with aclosing(Neighbours()) as made:
        yield made


def hear(neighbours, name, number, answers=True):
    async def check():
        return Found(name, f"http://10.0.0.{number}:8470") if answers else None

    neighbours.hear(f"{name} {number}", check)


def listing(neighbours):
    return driving(nullcontext(ServerList(neighbours, Words("en"))))


async def test_a_name_is_shown_as_text_and_cannot_hide_the_address(neighbours):
    hear(neighbours, "[red]\x1b[2J\n\u202e" + "語" * 30, 1)
    async with listing(neighbours) as driver:
        await driver.sees("10.0.0.1:8470")
        assert "[red]�[2J��語" in driver.screen


async def test_the_mark_stays_on_its_server_as_others_come(neighbours):
    hear(neighbours, "cellar", 1)
    async with listing(neighbours) as driver:
        await driver.sees("▸ cellar")
        hear(neighbours, "attic", 2)
        await driver.sees("attic")
        await driver.press("enter")
    assert driver.app.return_value == Choice("http://10.0.0.1:8470")


async def test_the_mark_never_falls_to_another_server(neighbours):
    hear(neighbours, "attic", 1)
    hear(neighbours, "cellar", 2)
    async with listing(neighbours) as driver:
        await driver.sees("▸ attic")
        neighbours.forget("attic 1")
        await driver.sees("▸ Play alone")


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
    assert not await neighbours.any_within(0, grace=20)
    hear(neighbours, "attic", 99)
    assert await neighbours.any_within(0, grace=20)


async def test_a_server_heard_under_two_labels_shows_once(neighbours):
    hear(neighbours, "before", 1)
    hear(neighbours, "after", 1)
    assert await neighbours.any_within(0, grace=20)
    assert neighbours.servers == [Found("after", "http://10.0.0.1:8470")]
