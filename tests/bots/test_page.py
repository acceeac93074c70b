"""The pages on writing a bot, done as a reader would: each file is saved, and each command is run."""

import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from furtif.bots.arena.series import Referee, Series
from furtif.bots.loading import BotFile
from furtif.cli import bot
from furtif.cli.game_flags import read_setup
from tests.support.process import FURTIF

ROOT = Path(__file__).parents[2]
PROGRAMS = {"furtif": FURTIF, "python": [sys.executable]}


def blocks(page, language):
    text = (ROOT / "docs" / page).read_text("utf-8")
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", ["bots.md", "learning.md"])
def test_every_example_runs_with_no_fault(page, tmp_path):
    commands = "".join(blocks(page, "sh"))
    for source in blocks(page, "python"):
        name = re.match(r"# (\w+\.py)\n", source)[1]
        assert name in commands, "no command runs it"
        (tmp_path / name).write_text(source, "utf-8")
    settings = {"cwd": tmp_path, "env": os.environ | {"FURTIF_DATA": str(tmp_path)}}
    for line in commands.splitlines():
        program, *arguments = shlex.split(line, comments=True)
        done = subprocess.run([*PROGRAMS[program], *arguments], capture_output=True, text=True, **settings)
        assert (done.returncode, done.stderr) == (0, ""), line
        assert done.stdout, line
        assert "Faults of" not in done.stdout, line
        if "--json" in arguments:
            report, arena = json.loads(done.stdout), (ROOT / "docs/arena.md").read_text("utf-8")
            assert all(f"`{field}`" in arena for field in [*report, *report["players"][0]])
            assert not any(player["faults"] for player in report["players"])


def test_the_page_shows_the_search_example_which_has_at_most_forty_lines():
    source = (ROOT / "examples/search.py").read_text("utf-8")
    assert f"# search.py\n{source}" in blocks("bots.md", "python")
    assert len(source.splitlines()) <= 40


def test_the_starter_beats_the_easy_bot(tmp_path):
    bot.new(tmp_path / "mine.py", "rest")
    series = Series(read_setup("rest", {}, None), [BotFile(tmp_path / "mine.py"), "easy"], 0, None)
    with closing(Referee(series)) as play:
        wins = sum(play(number).winners == [series.seating(number).index(0)] for number in range(100))
    assert wins >= 65


def test_the_javascript_bot_is_under_forty_lines():
    assert len((ROOT / "examples/bot.mjs").read_text("utf-8").splitlines()) < 40


def test_the_starter_for_royaumes_plays_to_the_end_with_a_partner(tmp_path):
    bot.new(tmp_path / "hero.py", "royaumes")
    with closing(
        Referee(Series(read_setup("royaumes", {}, None), [BotFile(tmp_path / "hero.py"), "normal"], 0, None))
    ) as play:
        played = play(0)
    assert (played.winners is not None, played.records[0].faults) == (True, [])
