"""Terminals that are not UTF-8, or that measure an emoji in their own way."""

import unicodedata

import pytest

from tests.terminal.console import Console
from tests.terminal.driver import terminal
from tests.terminal.machines import ready


def test_a_latin_1_terminal_gets_a_readable_table_and_can_type_accents(world):
    """Python gives its streams this encoding under the locale fr_FR.ISO-8859-1."""
    cabin = world.machine("cabin")
    ready(cabin.serve())
    console = Console(cabin, "127.0.0.1", "--lang", "fr", "--name", "Zoé李", encoding="iso-8859-1")
    console.sees("Bonjour, Zoé??.")
    for keys, then in [("b", "Quel jeu"), ("\r", "à vous"), ("t", "Envoyer"), ("été\r", "> été")]:
        console.press(keys)
        console.sees(then)
    lanes = [line for line in console.screen.splitlines() if " ** " in line]
    assert [lane.index("**") for lane in lanes] == [lanes[0].index("**")] * 2
    assert "?" not in console.screen.replace("Zoé??", "").replace("? Règles", "").replace(" ? ", "")


def test_a_byte_that_is_not_utf_8_does_not_stop_the_game(world):
    console = Console(world.machine("cabin"), "--game", "rest")
    console.sees("Choose your move")
    console.press(b"\xe9?")
    console.sees("The goal")


def cells(text):
    """Counted a character at a time, as tmux and the C library do."""
    shown = (each for each in text if unicodedata.category(each) not in ("Mn", "Cf"))
    return sum(2 if unicodedata.east_asian_width(each) in "WF" else 1 for each in shown)


@pytest.mark.parametrize("name", ["❤\ufe0f" * 4, "👍\U0001f3fd" * 2, "👩\u200d🚀", "李"])
async def test_a_name_of_emoji_keeps_the_lanes_aligned(site, name):
    (ana,) = await site.table(1, start=False)
    async with terminal(site, ana.room, name=name) as zoe:
        await ana.ok("start")
        await ana.ok("chat", text=name)
        await zoe.sees("your turn")
        await zoe.sees(f"Ana › {name[0]}")
        lanes = [line for line in zoe.screen.splitlines() if "●●" in line]
        assert name[0] in lanes[1]
        assert len({cells(lane.partition("●●")[0]) for lane in lanes}) == 1
        assert max(map(cells, zoe.screen.splitlines())) == 80
        assert {cells(line) for line in zoe.screen.splitlines() if "│" in line} == {80}
