from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from furtif.bots.arena.names import distinct_names
from furtif.bots.loading import BotFile
from furtif.bots.program import Program
from furtif.protocol.text import checked_name


def entrant(typed):
    if typed.startswith("exec:"):
        return Program.parse(typed.removeprefix("exec:"))
    file, _, pick = typed.partition(":")
    return BotFile(Path(file), pick or None) if "." in typed else typed


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("red/bot.py, blue/bot.py, exec:node green/bot.js", "red, blue, green"),
        ("red/bot.py, ana.py, bot.py", "red, ana, bot"),
        ("class/bot.py, class/ana.py", "bot, ana"),
        ("new/mine.py, old/mine.py, hard", "new, old, hard"),
        ("a/src/bot.py, b/src/bot.py", "a/src, b/src"),
        ("6a/ana.py, 6b/ana.py, 6a/bob.py, 6b/eve.py", "6a/ana, 6b/ana, bob, eve"),
        ("class/ana.py, exec:node class/ana.js", "ana.py, ana.js"),
        ("exec:node ana.js 3, exec:node ana.js 5", "ana.js 3, ana.js 5"),
        ("autumn-term-homework-3-handed-in-by-ana.py", "autumn-term-home…anded-in-by-ana"),
        ("two.py:A, two.py:B", "two:A, two:B"),
        ("easy, easy.py, hard, hard", "easy, easy.py, hard #1, hard #2"),
        ("a/Zoe\u0301.py, b/zoé.py, c.py, d.py", "a/Zoé, b/zoé, c, d"),
        ("\x1b[31m.py, \u3164.py", "?[31m, ?"),
    ],
)
def test_names(typed, names):
    assert distinct_names([entrant(each) for each in typed.split(", ")]) == names.split(", ")


@settings(max_examples=60)
@given(
    st.lists(
        st.lists(st.sampled_from(["a", "A", " #1", "/", "x" * 30, "\n", "\udce9"]), max_size=4), max_size=6
    )
)
def test_no_two_are_alike_and_a_replay_takes_each(parts):
    names = distinct_names([BotFile(Path("".join(each) + ".py")) for each in parts])
    assert len({checked_name(name).casefold() for name in names}) == len(parts)
