"""What a bot printed, its replays, and asking it again."""

import json
import os
import re
import shlex
import subprocess
from contextlib import asynccontextmanager
from types import SimpleNamespace

import pytest

from furtif.bots import notes
from furtif.bots.looking_back import decisions_of
from furtif.bots.notes import Note, Notebook, SeatNotes
from furtif.bots.players import FileBot
from furtif.cli.commands import app
from furtif.cli.playing import replaying
from furtif.cli.replay_reading import bot_notes
from furtif.cli.verifying import verified
from furtif.system.failure import Failure
from furtif.terminal.words import Words
from tests.bots.samples import first_sight, written
from tests.support.process import FURTIF, furtif
from tests.terminal.driver import driving

FORGETFUL = """
    import random

    class Forgetful:
        asked = 0

        def choose(self, view, prompt, events):
            self.asked += 1
            print(f"[b]SECRET {self.asked} {len(events)} {random.random()} é\\x1b[2J")
            if self.asked == 3:
                return view.hand[99]
            return random.choice(prompt.legal)
"""


@pytest.fixture(scope="module")
def lost(tmp_path_factory):
    """A game that was lost in the arena, with a fault at the bot's third decision."""
    folder = tmp_path_factory.mktemp("lost")
    written(folder, FORGETFUL)
    flags = ["--games", 2, "--jobs", 1, "--losses", "lost", "--data", "data", "--json"]
    done = furtif("arena", "mine.py", "normal", *flags, cwd=folder)
    file, data = min((folder / "lost").iterdir()), folder / "data"
    by_step = bot_notes(str(file), data)
    return SimpleNamespace(folder=folder, file=file, data=data, done=done, by_step=by_step, steps=[*by_step])


def run(capsys, *arguments):
    app([*map(str, arguments)], standalone_mode=False)
    return capsys.readouterr().out


def test_what_it_printed_is_in_no_replay_nor_in_their_folder(lost):
    assert "SECRET 1 " in lost.done.stderr
    for file in (lost.folder / "lost").iterdir():
        assert verified(str(file))
        assert not re.search("SECRET|IndexError", file.read_text("utf-8"))


def test_a_fault_keeps_its_traceback_and_its_view(lost):
    (fault,) = json.loads(lost.done.stdout)["players"][0]["faults"]
    assert re.findall(r'File ".*?(\w+\.py)", line (\d+)', fault["traceback"]) == [("mine.py", "10")]
    assert (fault["view"]["game"], bool(fault["prompt"]["legal"])) == ("rest", True)


def test_a_hang_shows_where_it_was_and_a_breakpoint_where_it_works(tmp_path):
    source = "def choose(view, prompt):\n if prompt.id == 1: breakpoint()\n while True: pass"
    sight = first_sight()
    with FileBot(written(tmp_path, source)) as bot:
        stopped = bot.answer(sight, None).fault
        hung = bot.answer(sight._replace(prompt=sight.prompt | {"id": 2}), 0.2).fault
    assert "furtif bot ask" in stopped.cause
    assert (hung.kind, hung.traceback.splitlines()[-1].strip()) == ("hung", "while True: pass")


def test_a_game_as_text_tells_each_decision_at_its_step(lost, capsys):
    text = run(capsys, "replay", lost.file, "--data", lost.data, "--lang", "en")
    replay = verified(str(lost.file))
    mine = [step for step, each in enumerate(replay.inputs) if replay.seats[each.seat].name == "mine"]
    told = re.findall(
        r"mine decides, at step (\d+):\n(?:.*Fault: .*\n)? +│ \[b\]SECRET (\d+) .* é\?\[2J", text
    )
    assert told == [(str(step), str(number)) for number, step in enumerate(mine, 1)]
    assert all(each in text for each in ("Turn 2", "view.hand[99]", 'Its view: {"game"'))
    assert text.endswith("normal wins!\n")
    for elsewhere in (["--data", lost.folder / "other"], ["--data", lost.data, "--no-notes"]):
        text = run(capsys, "replay", lost.file, "--text", "--lang", "fr", *elsewhere)
        assert ("SECRET" in text, "Tour 2" in text) == (False, True)


async def test_the_replay_screen_goes_from_output_to_output_and_to_the_fault(lost, tmp_path):
    @asynccontextmanager
    async def opening():
        async with replaying(verified(str(lost.file)), "Zoé", Words("en"), tmp_path) as terminal:
            terminal.bot_notes = lost.by_step
            yield terminal

    async with driving(opening()) as zoe:
        await zoe.press("f")
        await zoe.sees(f"mine, at step {lost.steps[2]}")
        assert ("Fault: mine.py:10" in zoe.screen, "[b]SECRET 3" in zoe.screen, zoe.fits()) == (True,) * 3
        await zoe.press("o")
        await zoe.sees("return view.hand[99]")
        await zoe.press("escape", "n")
        await zoe.sees("[b]SECRET 4")


def test_the_edited_bot_stops_at_its_breakpoint_once_and_as_it_was_in_the_game(lost):
    written(lost.folder, FORGETFUL.replace("return view.hand[99]", "breakpoint()"), "mended.py")
    done = subprocess.run(
        [*FURTIF, "bot", "ask", "mended.py", lost.file, "--data", lost.data],
        input="p ('asked', self.asked)\nc\n",
        capture_output=True,
        text=True,
        cwd=lost.folder,
    )
    (note,) = lost.by_step[lost.steps[2]]
    assert re.findall(r"\[b\]SECRET .* é", done.stdout) == [note.printed.partition("?")[0]]
    assert (done.returncode, done.stdout.count("(Pdb) ('asked', 3)")) == (0, 1)
    assert re.search(r"In the game: mine.py:10: IndexError(.|\n)*Now: +\{", done.stdout)


def test_a_program_is_asked_with_the_lines_that_it_can_also_be_given(lost, tmp_path, capsys):
    script = f"""while read -r line; do echo "$line" >> {tmp_path}/read; echo '{{"type": "fly"}}'; done"""
    command = ["bot", "ask", f"exec:sh -c {shlex.quote(script)}", lost.file, "--data", lost.data]
    assert 'it wrote {"type": "fly"}' in run(capsys, *command)
    lines = run(capsys, *command, "--input").splitlines()
    assert ((tmp_path / "read").read_text().splitlines(), len(lines)) == (lines, 3)
    (alone,) = map(json.loads, run(capsys, *command, "--input", "--fresh").splitlines())
    assert alone["events"] == [event for line in lines for event in json.loads(line)["events"]]


@pytest.mark.parametrize(
    ("flags", "told"),
    [
        ("--step 999", r"mine has nothing to decide at step 999; mine decides at \d+, \d+"),
        ("--seat normal", "give a --step; normal decides at"),
        ("--seat 7", r"--seat takes one of: 0 \(\w+\), 1 "),
        ("--data none", "say whose decision it is"),
    ],
)
def test_a_question_that_cannot_be_put_says_which_can(lost, capsys, flags, told):
    with pytest.raises(Failure, match=told):
        run(capsys, "bot", "ask", "exec:other", lost.file, "--data", lost.data, *flags.split())


def test_bot_run_takes_the_seed_that_it_prints_and_gives_each_replay(lost, capsys, monkeypatch):
    monkeypatch.chdir(lost.folder)
    first = run(capsys, "bot", "run", "mine.py", "--games", 2)
    seed = re.search(r"seed (\d+)", first)[1]
    assert run(capsys, "bot", "run", "mine.py", "--games", 2, "--seed", seed) == first
    commands = re.findall("Replay: furtif (.*)", first)
    assert len(set(commands)) == 2
    assert all("SECRET 1 " in run(capsys, *shlex.split(each)) for each in commands)


def test_notes_find_their_steps_though_some_are_missing_or_were_asked_twice(lost):
    replay = verified(str(lost.file))
    ((seat, kept),) = Notebook(lost.data).find(replay.digest)
    past = decisions_of(replay, seat, [kept[1], kept[1], Note(10**6, "move"), kept[3]])
    printed = [each.note and each.note.printed for each in past[:4]]
    assert printed == [None, kept[1].printed * 2, None, kept[3].printed]


def test_the_notebook_drops_its_oldest_and_names_what_it_cannot_read(tmp_path, monkeypatch, capsys):
    seat = SeatNotes(1, [Note(0, "move", 7, "x" * 1000)])
    for age, digest in enumerate("abc"):
        Notebook(tmp_path).keep(digest, seat)
        os.utime(tmp_path / "bot-games" / f"{digest}.1.notes", (age, age))
    monkeypatch.setattr(notes, "MOST_BYTES", 2500)
    (book := Notebook(tmp_path)).keep("d", seat)
    assert [book.find(digest) for digest in "abcd"] == [[], [seat], [seat], [seat]]
    for text, told in (
        ('{"format": 2}', "newer Furtif"),
        ('{"format": 1, "se', "damaged"),
        ("[]", "damaged"),
    ):
        (book.folder / "d.1.notes").write_text(text)
        with pytest.raises(Failure, match=told):
            book.find("d")
    blocked = Notebook(book.folder / "d.1.notes")
    assert [blocked.write(name, "") for name in "ab"] == [None, None]
    assert capsys.readouterr().err.count("cannot write in") == 1
