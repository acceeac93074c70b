"""`furtif tournament`, with real bots in their processes."""

import json
import os
import re
import shutil
import signal
import socket
import sqlite3
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from furtif.bots.loading import read_bot
from furtif.bots.tournament import round_robin
from furtif.bots.tournament.fingerprints import fingerprint
from furtif.bots.tournament.saved_games import saved_games
from furtif.cli.commands import app
from furtif.system.failure import Failure
from tests.bots.samples import written
from tests.support.process import FURTIF, furtif

ROOT = Path(__file__).parents[3]
PAGE = (ROOT / "docs/arena.md").read_text("utf-8")

CALLS_ON_ITS_FOURTH_START = """
if (process.env.CALL) {
  const fs = await import("node:fs");
  fs.appendFileSync("starts", ".");
  if (fs.statSync("starts").size === 4) {
    (await import("node:net")).connect(Number(process.env.CALL), "127.0.0.1");
    await new Promise(() => {});
  }
}
"""

REMEMBERS = """
    import os, random, socket

    rng, games = random.Random(1), 0

    class Bot:
        def __init__(self):
            global games
            games += 1
            if games == 5 and "CALL" in os.environ:
                socket.create_connection(("127.0.0.1", int(os.environ["CALL"]))).recv(1)

        def choose(self, view, prompt):
            print("thinking")
            return rng.choice(prompt.legal)
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs the command in this process, and gives what it printed."""
    monkeypatch.chdir(tmp_path)

    def run(typed):
        app(["tournament", *typed.split(), "--jobs", "1"], standalone_mode=False)
        return capsys.readouterr()

    return run


@contextmanager
def waiting_for_a_bot(folder, *arguments):
    """Gives a tournament once one of its bots has called. When the block ends, that bot must have ended."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(120)
        env = os.environ | {"CALL": str(listener.getsockname()[1])}
        command = [*FURTIF, "tournament", *arguments]
        with subprocess.Popen(command, cwd=folder, env=env, stderr=subprocess.PIPE, text=True) as process:
            try:
                with listener.accept()[0] as line:
                    yield process
                    assert line.recv(1) == b""
            finally:
                process.kill()


def games_saved(folder):
    with closing(sqlite3.connect(folder / "tournament/games.db")) as database:
        return database.execute("SELECT pair, number, inputs FROM games ORDER BY 1, 2").fetchall()


@pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not on the PATH")
def test_twelve_entrants_get_the_same_standings_on_other_cores_and_after_a_kill(tmp_path):
    for folder in ("red", "blue", "Zoé"):
        (tmp_path / folder).mkdir()
    starter = (ROOT / "client/furtif/bots/starters/rest.mjs").read_text("utf-8")
    written(tmp_path, CALLS_ON_ITS_FOURTH_START + starter, "Zoé/bot.mjs")
    written(tmp_path, "import time\ndef choose(view, prompt):\n time.sleep(999)", "blue/bot.py")
    written(tmp_path, "def choose(view, prompt)", "red/bot.py")
    players = ["exec:node Zoé/bot.mjs", "red/bot.py", "blue/bot.py", *["easy"] * 6, *["normal"] * 3]
    flags = ["--games", "2", "--time-limit", "3", "--seed", "7", "--json"]

    whole = furtif("tournament", *players, *flags, "--jobs", 1, "--out", "whole", cwd=tmp_path)
    assert whole.returncode == 0, whole.stderr
    with waiting_for_a_bot(tmp_path, *reversed(players), *flags, "--jobs", "2") as process:
        process.kill()
    resumed = furtif("tournament", *reversed(players), *flags, "--jobs", 2, cwd=tmp_path)
    assert "Going on from the" in resumed.stderr

    report = json.loads(whole.stdout)
    standings = report["standings"]
    assert json.loads(resumed.stdout)["standings"] == standings
    assert json.loads((tmp_path / "whole/results.json").read_bytes()) == report
    assert len({line["name"] for line in standings}) == 12
    wins = [line["wins"] for line in standings]
    assert (wins, sum(wins)) == (sorted(wins, reverse=True), 2 * 65)  # both that are out lose to each other
    *playing, blue, red = standings
    assert (blue["name"], blue["wins"], blue["out"]) == ("blue", 0, "it hung in 3 games in a row")
    assert (red["name"], red["wins"]) == ("red", 0)
    assert red["out"] == "cannot load red/bot.py:1: SyntaxError: expected ':'"
    assert all((line["faults"], line["wins_against"]["blue"]) == (0, 2) for line in playing)
    assert next(line for line in playing if line["name"] == "Zoé")["wins"] > 4
    (hang,) = report["details"]["blue"]["faults"]
    assert (hang["count"], 'File "blue/bot.py", line 3' in hang["traceback"]) == (3, True)
    fields = [*report, *blue, *report["details"]["blue"], *hang]
    assert [field for field in fields if f"`{field}`" not in PAGE] == []


def test_a_bot_with_a_generator_of_its_own_plays_the_same_after_ctrl_c(tmp_path, run):
    written(tmp_path, REMEMBERS)
    with waiting_for_a_bot(tmp_path, "mine.py", "easy", "--games", "8", "--time-limit", "99") as process:
        with pytest.raises(Failure, match="another tournament is running in tournament"):
            run("easy easy")
        process.send_signal(signal.SIGINT)
        assert process.stderr.read() == "furtif: interrupted with 4 games saved; the same command goes on\n"
        assert process.wait() == 130
    assert "Going on from the 4 games" in run("mine.py easy --games 8 --time-limit 99").err
    resumed = games_saved(tmp_path)
    assert "Going on" not in run("mine.py easy --games 8 --time-limit 99 --fresh").err
    assert (games_saved(tmp_path), len(resumed)) == (resumed, 8)


def test_only_the_games_of_an_edited_or_added_entrant_are_played(tmp_path, run, monkeypatch):
    written(tmp_path, "from helper import choose", "[red].py")
    written(tmp_path, "def choose(view, prompt): return 1 / 0", "helper.py")
    shown = run("[red].py easy normal --games 4").out
    assert "[red]:\n  Lost 8 games at helper.py:1: ZeroDivisionError" in shown
    assert re.search(r"1 normal +- +\d +4 *\n +2 easy +\d +- +4 *\n +3 \[red\] +0 +0 +-", shown), shown

    jobs, job = [], round_robin.Job
    monkeypatch.setattr(round_robin, "Job", lambda *fields: jobs.append(fields) or job(*fields))
    assert (run("easy normal [red].py --games 4").out, jobs) == (shown, [])
    written(tmp_path, "def choose(view, prompt): return prompt.legal[-1]", "helper.py")
    shown, told = run("[red].py easy normal --games 4")
    assert ("[red] was edited" in told, "the 4 games" in told, "Lost" in shown, len(jobs)) == (
        True,
        True,
        False,
        8,
    )

    jobs.clear()
    run("easy normal easy --games 6")
    assert len(jobs) == 6 + 6 + 3  # the pair that goes on plays its last game again, as a check
    assert "other bots or settings" in run("easy normal --games 2 --seed 1").err


def test_the_last_one_left_must_load_and_is_tried_again_next_time(tmp_path, run):
    written(tmp_path, "exec(open('cure').read())", "a.py")
    written(tmp_path, "", "b.py")
    standings = json.loads(run("a.py b.py --json").out)["standings"]
    assert [(line["wins"], bool(line["out"])) for line in standings] == [(0, True), (0, True)]
    (tmp_path / "cure").write_text("def choose(view, prompt): return prompt.legal[0]")
    first = json.loads(run("a.py b.py --json").out)["standings"][0]
    assert (first["name"], first["wins"], first["out"]) == ("a", 100, None)


def test_a_fingerprint_covers_what_a_program_imports_but_not_what_it_writes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "lib").mkdir()
    written(tmp_path, 'const cards = require("./lib/cards");\nsave("log.txt");', "bot.js")
    seen = [fingerprint(read_bot("exec:node bot.js"))]
    for name in ("lib/cards.js", "log.txt", "other.js", "bot.js"):
        written(tmp_path, "// new", name)
        seen.append(fingerprint(read_bot("exec:node bot.js")))
    assert [seen.index(each) for each in seen] == [0, 1, 1, 1, 4]


@pytest.mark.parametrize(
    ("script", "told"),
    [("PRAGMA user_version = 2", "newer Furtif"), ("PRAGMA application_id = 0", "not a tournament's file")],
)
def test_a_resume_file_that_is_not_ours_is_left_alone(tmp_path, run, script, told):
    path = tmp_path / "tournament/games.db"
    with saved_games(path):
        pass
    with closing(sqlite3.connect(path)) as database:
        database.execute(script)
    before = path.read_bytes()
    with pytest.raises(Failure, match=told):
        run("easy normal --fresh")
    assert path.read_bytes() == before


def test_a_report_that_cannot_be_written_costs_no_standings_and_no_warning(
    tmp_path, run, capsys, monkeypatch
):
    monkeypatch.setattr(round_robin, "_SLOW_SECONDS", 0)
    (tmp_path / "tournament/results.csv").mkdir(parents=True)
    with pytest.raises(Failure, match=r"cannot write tournament/results\.csv"):
        run("easy normal --games 5")
    shown, told = capsys.readouterr()
    assert ("from one seat only" in shown, told.count("normal is slow")) == (True, 1)


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("easy", "for 2 to 200 players, not 1"),
        ("class", r"class is a folder; name its bots, as in class/\*\.py"),
        ("easy none.py", "none.py: no such file"),
        ("easy easy --time-limit 0", "--time-limit"),
        ("easy easy --out class/games.db", "cannot write in class/games.db"),
        ("easy easy --out class", "not a database; delete it"),
        ("easy " * 20 + "--games 100000", "19,000,000 games"),
    ],
)
def test_bad_input_is_named(tmp_path, run, typed, told):
    (tmp_path / "class").mkdir()
    (tmp_path / "class/games.db").write_text("a shopping list, and a long one" * 10)
    with pytest.raises(Failure, match=told):
        run(typed)
