"""Loading a bot's file, and telling its faults."""

import sys
from contextlib import ExitStack

import pytest

from furtif.bots.loading import BotFile, load
from furtif.bots.players import FileBot
from furtif.system.failure import Failure
from tests.bots.samples import first_sight, written


@pytest.fixture
def loaded(tmp_path, monkeypatch):
    """Loads in this process, which is then put back as it was."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr(sys, "argv", sys.argv[:])
    (tmp_path / "broken_sibling.py").write_text("\n1 / 0")
    (tmp_path / "sibling.py").write_text("ANSWER = 'sibling'")

    def loaded(source, pick=""):
        written(tmp_path, source)
        return load(BotFile.parse(f"mine.py{pick}"))

    yield loaded
    for name in ("mine", "sibling"):
        sys.modules.pop(name, None)


TWO = """
class A:
    def choose(self, view, prompt): return "a"
class B(A):
    choose = staticmethod(lambda view, prompt: "b")
"""


@pytest.mark.parametrize(
    ("source", "pick", "answer"),
    [
        ("\ufeffdef choose(view, prompt): return 'bom'", "", "bom"),
        ("from sibling import ANSWER\ndef choose(view, prompt): return ANSWER", "", "sibling"),
        ("def other(view, prompt): return 'other'\nif __name__ == '__main__': 1 / 0", ":other", "other"),
        (TWO, ":A", "a"),
        (TWO, ":B", "b"),
        (f"{TWO}\nmade = A()", ":made", "a"),
    ],
)
def test_the_bot_is_found(loaded, source, pick, answer):
    assert loaded(source, pick).for_a_game()(None, None) == answer


@pytest.mark.parametrize(
    ("source", "pick", "told"),
    [
        ("\n#\ndef choose(view, prompt)", "", "mine.py:2: SyntaxError: expected ':'"),
        ("import sys\nsys.exit(3)", "", "mine.py:2: it called sys.exit(3)"),
        ("import nothing_such", "", "mine.py:1: ModuleNotFoundError: No module named 'nothing_such'"),
        ("import broken_sibling", "", "broken_sibling.py:2: ZeroDivisionError"),
        ("x = 1", "", "mine.py has no bot"),
        ("x = 1", ":x", "x is not a function"),
        ("x = 1", ":y", "has nothing called y"),
        (TWO, "", "several bots (A, B)"),
        ("def choose(view): ...", "", "must take (view, prompt)"),
        ("class A:\n def choose(view, prompt): ...", "", "must take (self, view, prompt)"),
        ("class A:\n def __init__(self, x): ...\n def choose(self, v, p): ...", "", "must need no arguments"),
    ],
)
def test_a_file_that_does_not_load_gets_one_line(loaded, source, pick, told):
    with pytest.raises(Failure) as failure:
        loaded(source, pick)
    (line,) = str(failure.value).splitlines()
    assert told in line


@pytest.mark.parametrize(
    ("first_line", "encoding"),
    [
        *(("# Zoé", each) for each in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *(("# coding: utf-8", each) for each in ("utf-16", "cp1252")),
        *((f"# -*- coding: {each} -*-", each) for each in ("iso-8859-15", "mac-roman")),
    ],
)
def test_however_it_is_saved_it_reads_the_same(loaded, tmp_path, first_line, encoding):
    source = f"{first_line}\r\ndef choose(view, prompt): return 'cœur à 5 €'\r\n"
    (tmp_path / "mine.py").write_bytes(source.encode(encoding))
    assert load(BotFile.parse("mine.py")).for_a_game()(None, None) == "cœur à 5 €"


def test_a_file_in_two_encodings_is_refused_at_its_line(loaded, tmp_path):
    (tmp_path / "mine.py").write_bytes("a = 'é'\n".encode() + "b = 'é'\n".encode("cp1252"))
    with pytest.raises(Failure, match=r"mine\.py:2: this is neither UTF-8 nor Windows-1252"):
        load(BotFile.parse("mine.py"))


def test_each_fault_names_its_line_and_is_played_legally(tmp_path):
    source = """
        import json, os, sys

        async def choose(view, prompt):
            if prompt.id == 1:
                return json.loads("{")
            if prompt.id == 2:
                return "7H"
            if prompt.id == 3:
                sys.exit()
            if prompt.id == 4:
                os._exit(7)
            return prompt.legal.pop().model_dump()
    """
    observation = first_sight()
    with ExitStack() as stack:
        bot = stack.enter_context(FileBot(written(tmp_path, source)))
        answers = [
            bot.answer(observation._replace(prompt=observation.prompt | {"id": n}), None) for n in range(1, 6)
        ]
    raised, illegal, exited, died, _ = (str(answer.fault) for answer in answers)
    assert "mine.py:5: JSONDecodeError: Expecting" in raised
    assert "mine.py:7: it returned '7H' to a move prompt; legal: " in illegal
    assert all(card in illegal for card in observation.view["hand"])
    assert exited.endswith("mine.py:9: it called sys.exit()")
    assert died.endswith("its process died (exit status 7)")
    assert all(answer.action in observation.prompt["legal"] for answer in answers)
    assert (answers[-1].action, answers[-1].fault) == (observation.prompt["legal"][-1], None)
