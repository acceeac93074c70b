"""docs/bots.md, done as a reader would: each file is saved, and each command is run."""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from furtif.bots.arena.series import Referee, Series
from furtif.bots.loading import BotFile
from furtif.cli import bot
from furtif.cli.game_flags import read_setup
from tests.support.process import FURTIF, serving

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs/bots.md").read_text("utf-8")
PROGRAMS = {"furtif": FURTIF, "python": [sys.executable], "node": ["node"]}


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not on the PATH")
def test_every_example_runs_with_no_fault(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for source in blocks("python"):
        name = re.match(r"# (\w+\.py)\n", source)[1]
        assert name in "".join(blocks("sh")), "no command runs it"
        (tmp_path / name).write_text(source, "utf-8")
    settings = {"cwd": tmp_path, "env": os.environ | {"FURTIF_DATA": str(tmp_path), "NODE_NO_WARNINGS": "1"}}
    with serving(tmp_path / "server") as (_, address):
        for line in "".join(blocks("sh")).splitlines():
            ours = re.sub(r"localhost(:8470)?", address.removeprefix("http://"), line)
            program, *arguments = shlex.split(ours, comments=True)
            done = subprocess.run(
                [*PROGRAMS[program], *arguments], capture_output=True, text=True, **settings
            )
            assert (done.returncode, done.stderr) == (0, ""), line
            assert done.stdout, line
            assert "Faults of" not in done.stdout, line
            if "--json" in arguments:
                report = json.loads(done.stdout)
                arena = (ROOT / "docs/arena.md").read_text("utf-8")
                assert all(f"`{field}`" in arena for field in [*report, *report["players"][0]])
            if program == "node":
                assert done.stdout in ("won\n", "lost\n")


def test_the_javascript_bot_is_under_forty_lines():
    assert len((ROOT / "examples/bot.mjs").read_text("utf-8").splitlines()) < 40


def test_the_starter_for_royaumes_plays_to_the_end_with_a_partner(tmp_path):
    bot.new(tmp_path / "hero.py", "royaumes")
    with closing(
        Referee(Series(read_setup("royaumes", {}, None), [BotFile(tmp_path / "hero.py"), "normal"], 0, None))
    ) as play:
        played = play(0)
    assert (played.winners is not None, played.records[0].faults) == (True, [])
