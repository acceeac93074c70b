"""`furtif arena --until-decided`."""

import json
from pathlib import Path
from random import Random

import pytest

from benchmarks.sequential import simulate
from furtif.bots.arena.scores import Scores
from furtif.bots.arena.sequential import SequentialTest
from furtif.bots.arena.series import EntrantRecord, GameResult, Series
from furtif.cli import arena_report
from furtif.cli.commands import app
from furtif.cli.game_flags import read_setup
from furtif.system.failure import Failure

PAGE = (Path(__file__).parents[3] / "docs/arena.md").read_text("utf-8")


@pytest.mark.parametrize(("players", "luck"), [(2, 0.6), (4, 0)])
def test_each_error_comes_about_one_time_in_twenty(players, luck):
    """A wide margin keeps the runs short. benchmarks/sequential.py measures the default one."""
    rng, margin = Random(1), 0.15
    called_better = [
        sum(simulate(players, margin, gain, luck, rng)[0] for _ in range(200)) for gain in (0, margin)
    ]
    assert 2 <= called_better[0] <= 17
    assert 2 <= 200 - called_better[1] <= 17


def decided(winners_of, capsys):
    scores = Scores(Series(read_setup("rest", {}, None), ["hard", "easy"], 0, None), SequentialTest(2, 0.05))
    while scores.test.verdict == "undecided":
        scores.add(GameResult(scores.games, winners_of(scores.games), [EntrantRecord(), EntrantRecord()], []))
    arena_report.show(scores, None, None, as_json=False)
    return scores.games, capsys.readouterr().out


@pytest.mark.parametrize(
    ("winners_of", "games", "told"),
    [
        (lambda game: [game % 2], 62, "Yes: hard is better than easy."),  # 1.1 ** 31 is the first over 19
        (lambda game: [1 - game % 2], 56, "No: hard is not better than easy, and seems worse."),
        (lambda game: [0], 56, "No: hard is not better than easy by 5 points"),  # the cards decide each deal
        (lambda game: None, 56, "No: hard is not better than easy by 5 points"),
    ],
)
def test_deals_that_all_end_alike_decide_it(capsys, winners_of, games, told):
    played, shown = decided(winners_of, capsys)
    assert (played, told in shown) == (games, True), shown


def test_the_arena_stops_at_the_end_of_a_deal_once_it_knows_or_else_at_its_games(capsys):
    def run(flags):
        app(f"arena normal easy --until-decided --margin 15 --json {flags}".split(), standalone_mode=False)
        return json.loads(capsys.readouterr().out)

    one, short = run("--jobs 1"), run("--jobs 1 --games 10")
    assert (one["test"]["verdict"], one["stopped"], one["games"] % 2) == ("better", None, 0)
    assert one["games"] < 100
    assert (short["games"], short["test"]["verdict"]) == (10, "undecided")
    assert [field for field in [*one, *one["test"], *one["players"][0]] if f"`{field}`" not in PAGE] == []


@pytest.mark.parametrize(
    ("typed", "told"),
    [
        ("easy easy --margin 0.05", "points of win rate"),
        ("easy easy --margin nan", "points of win rate"),
        ("easy easy --until-decided --game royaumes", "win or lose together"),
    ],
)
def test_bad_input_is_named(typed, told):
    with pytest.raises(Failure, match=told):
        app(["arena", *typed.split()], standalone_mode=False)
