"""docs/programs.md, done as a reader would. The websocket example is run in online/test_online.py."""

import re
import shlex
import shutil
import sys
from contextlib import closing
from pathlib import Path

import pytest

from furtif.bots.arena.series import Referee, Series
from furtif.bots.loading import read_bot
from furtif.cli.commands import app
from furtif.cli.game_flags import read_setup

PAGE = (Path(__file__).parents[2] / "docs/programs.md").read_text("utf-8")
pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not on the PATH")


def blocks(language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)


def test_every_command_with_no_server_runs_with_no_fault(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", sys.path[:])
    monkeypatch.setattr(sys, "argv", sys.argv[:])
    Path("first.py").write_text(*blocks("python"), "utf-8")
    Path("mybot.py").write_text("def choose(view, prompt): return prompt.legal[-1]", "utf-8")
    for line in "".join(blocks("sh")).splitlines():
        if "localhost" not in line:
            ours = line.replace("exec:python", f"exec:{shlex.quote(sys.executable)}")
            ours = ours.replace("lost/GAME.json", str(min(Path("lost").glob("*"), default="")))
            arguments = shlex.split(ours, comments=True)[1:] + ["--jobs", "1"] * ("arena" in line)
            assert not app(arguments, standalone_mode=False), line
            out = capfd.readouterr().out
            assert out, line
            assert not re.search(r"Faults of|with \d+ fault", out), line
    sys.modules.pop("mybot")


@pytest.mark.parametrize(("game", "file", "games"), [("rest", "my bot.js", 100), ("royaumes", "hero.mjs", 1)])
def test_the_javascript_starters_play_as_they_are_told_to_be_run(tmp_path, capsys, game, file, games):
    app(["bot", "new", str(tmp_path / file), "--game", game], standalone_mode=False)
    typed = shlex.split(capsys.readouterr().out.splitlines()[1].partition("furtif bot run ")[2])[0]
    series = Series(read_setup(game, {}, None), [read_bot(typed), "easy"][: 1 + (game == "rest")], 2026, None)
    with closing(Referee(series)) as play:
        played = [play(number) for number in range(games)]
    assert [each.records[0].faults for each in played] == [[]] * games
    wins = sum(series.seating(each.number).index(0) in each.winners for each in played)
    assert wins >= 70 or game == "royaumes"
