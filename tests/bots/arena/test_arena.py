"""`furtif arena`, and the games that it plays."""

import json
import signal
import socket
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from furtif.bots.arena import series as table
from furtif.bots.arena.losses import LossRecorder
from furtif.bots.arena.scores import Scores
from furtif.bots.arena.series import Referee, Series
from furtif.cli.commands import app
from furtif.cli.game_flags import read_setup
from furtif.games import GAMES
from furtif.games.royaumes.packs import starter
from furtif.protocol.deals import hash_of
from furtif.protocol.replay import digest_of, read_replay
from furtif.system.failure import Failure
from tests.bots.samples import AUDITOR, written
from tests.support.process import FURTIF, furtif


def replayed(path):
    replay = read_replay(path.read_bytes())
    assert replay.digest == digest_of(json.loads(path.read_bytes()))
    game, options = GAMES[replay.game], GAMES[replay.game].options(**replay.options)
    match, _ = game.deal(len(replay.seats), options, replay.seed, replay.rules_version, replay.material_text)
    for each in replay.inputs:
        assert each.action in match.decisions[each.seat].legal
        match.apply(each.seat, each.action)
    assert match.winners == replay.result.winners
    return replay


def test_a_seed_gives_the_same_games_on_any_number_of_cores_and_losses_replay(tmp_path):
    source = """
        import random

        def choose(view, prompt):
            print("thinking")
            if prompt.kind == "move":
                return {"type": "move", "card": random.choice(list(set(view.hand)))}
            return None
    """
    written(tmp_path, source)
    runs = []
    for jobs in ("1", "2"):
        flags = ["--games", 11, "--jobs", jobs, "--losses", jobs, "--json"]
        report = json.loads(furtif("arena", "mine.py", "normal", *flags, cwd=tmp_path).stdout)
        for player in report["players"]:
            assert player.pop("slowest_ms") >= player.pop("mean_ms") > 0
        runs.append((report, {path.name: replayed(path) for path in (tmp_path / jobs).iterdir()}))
    assert runs[0] == runs[1]
    (report, losses), (mine, normal) = runs[0], runs[0][0]["players"]
    assert (report["games"], report["deals"], mine["wins"] + normal["wins"]) == (11, 6, 11)
    assert [(fault["kind"], fault["where"]) for fault in mine["faults"]] == [("illegal", "mine.py:7")]
    assert len(losses) == normal["wins"] > 0
    assert all(loss.seats[loss.result.winners[0]].name == "normal" for loss in losses.values())


def test_the_example_bot_plays_with_no_fault():
    example = Path(__file__).parents[3] / "examples" / "bot.py"
    result = furtif("arena", example, "normal", "--games", 4, "--jobs", 1, "--json")
    assert (result.returncode, result.stderr) == (0, "")
    report = json.loads(result.stdout)
    assert (report["games"], report["players"][0]["faults"]) == (4, [])


def test_each_deal_is_played_from_every_seat():
    series = Series(read_setup("rest", {}, None), ["easy"] * 3, 0, None)
    assert len({(series.seed_of(game), series.seating(game).index(0)) for game in range(6)}) == 6
    assert len({series.seed_of(game) for game in range(6)}) == 2
    assert series.seed_of(0) != series._replace(seed=1).seed_of(0)


def test_a_bot_is_given_the_events_of_its_seat(tmp_path):
    with closing(
        Referee(Series(read_setup("rest", {}, None), [written(tmp_path, AUDITOR), "easy"], 0, None))
    ) as play:
        assert [play(game).records[0].faults for game in range(6)] == [[]] * 6


def test_a_lost_adventure_is_saved_with_its_pack(tmp_path):
    (tmp_path / "mine.toml").write_text(starter(), "utf-8")
    bot = written(
        tmp_path, "import random\ndef choose(view, prompt, events): return random.choice(prompt.legal)"
    )
    series = Series(read_setup(None, {"difficulty": "expert"}, tmp_path / "mine.toml"), [bot], 0, None, True)
    with closing(Referee(series)) as play:
        played = next(each for each in map(play, range(20)) if each.winners == [])
    LossRecorder(tmp_path / "lost", series, ["a long name\n" * 9]).add(played)
    (replay,) = map(replayed, (tmp_path / "lost").iterdir())
    assert (played.records[0].faults, replay.material) == ([], hash_of(replay.material_text))


def test_games_that_never_end_are_stopped_and_then_the_arena(monkeypatch):
    monkeypatch.setattr(table, "MOST_DECISIONS", 3)
    series = Series(read_setup("rest", {}, None), ["easy", "easy"], 0, None)
    scores = Scores(series)
    with closing(Referee(series)) as play:
        for game in range(3):
            assert not scores.reason_to_stop
            scores.add(play(game))
    assert (scores.unfinished, [score.wins.total() for score in scores.players]) == (3, [0, 0])
    assert "had not ended" in scores.reason_to_stop


def test_a_bot_that_never_returns_stops_the_arena(tmp_path):
    written(tmp_path, "def choose(view, prompt):\n while True: pass")
    result = furtif("arena", "mine.py", "easy", "--time-limit", 0.05, "--jobs", 1, cwd=tmp_path)
    assert "mine.py: no answer to a move prompt in 0.05 s (3 times" in result.stdout
    assert result.stderr == "furtif: stopped after 3 of 300 games: mine hung or died in 3 games in a row\n"


def test_a_bot_that_kills_its_worker_gets_one_line(tmp_path):
    written(tmp_path, "import os\ndef choose(view, prompt): os.kill(os.getppid(), 9)")
    result = furtif("arena", "mine.py", "easy", "--jobs", 1, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (1, "furtif: a worker process died (signal 9, Killed)\n")


def test_ctrl_c_ends_every_process(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        call = f"socket.create_connection({listener.getsockname()})"
        written(tmp_path, f"import socket\ndef choose(view, prompt):\n line = {call}\n 9 ** 9 ** 9")
        command = [*FURTIF, "arena", "mine.py", "easy", "--jobs", "1", "--time-limit", "200"]
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True) as arena:
            with listener.accept()[0] as line:
                arena.send_signal(signal.SIGINT)
                assert line.recv(1) == b""
            assert arena.stderr.read() == "furtif: interrupted after 0 of 300 games\n"
            assert arena.wait() == 130


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("arena easy", "rest is for 2 to 5 players, not 1"),
        ("arena easy norml", "nor a house bot"),
        ("arena easy none.py", "none.py: no such file"),
        ("arena easy easy --option brawl", "name=value"),
        ("arena easy easy --option brawl=maybe", "valid boolean"),
        ("arena easy easy --option colour=red", "it has showdown, open"),
        ("arena easy easy --time-limit nan", "--time-limit"),
        ("arena easy easy --losses mine.py", "cannot write in mine.py"),
        ("arena easy --pack none.toml", "cannot be read"),
        ("arena easy --game royaumes --option pack=other", "--pack"),
        ("bot new mine.py", "already exists"),
        ("bot run mine.py --against mine.py", "use furtif arena"),
        ("bot run mine.py localhost/?room=K7QMXW --against easy", "the host sets"),
        ("bot run mine.py localhost --seats 6", "not 6"),
        ("bot run mine.py localhost --seed 1", "a server deals its own"),
        ("bot run exec:python mine.py --seed 1", 'in quotes: "exec:python mine.py"'),
        ("bot new mine.c", "Python or JavaScript"),
        ("bot run mine.py --ladder", "give its address"),
        ("bot run mine.py localhost/?room=K7QMXW --ladder", "not an invitation"),
        ("bot run mine.py localhost --ladder --game royaumes", "standard duels"),
        ("bot run mine.py localhost --ladder --against easy --against easy", "once at most"),
    ],
)
def test_bad_input_is_named(tmp_path, monkeypatch, typed, told):
    monkeypatch.chdir(tmp_path)
    written(tmp_path, "")
    with pytest.raises(Failure, match=told):
        app(typed.split(), standalone_mode=False)
