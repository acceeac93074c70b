"""An arena's results, for people and for programs."""

import json
from textwrap import indent

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from furtif.bots.arena.losses import LossRecorder
from furtif.bots.arena.scores import Score, Scores
from furtif.bots.arena.sequential import BOUND, ERROR_RATE, SequentialTest
from furtif.bots.arena.series import MOST_DECISIONS
from furtif.bots.wording import counted
from furtif.protocol.wire import Json

_MOST_FAULTS_SHOWN = 5


def show(scores: Scores, stopped: str | None, losses: LossRecorder | None, as_json: bool) -> None:
    if as_json:
        print(json.dumps(_as_json(scores, stopped), indent=2))
        return
    series = scores.series
    deals = counted(len(scores.deals), "deal")
    print(f"{counted(scores.games, 'game')} of {series.setup.game.name}, from {deals}, seed {series.seed}")
    table = Table(box=box.SIMPLE)
    table.add_column("player", overflow="fold")
    for title in ("wins", "rate (95% interval)", "ms a decision", "slowest", "faults"):
        table.add_column(title, justify="right")
    for score in scores.players:
        table.add_row(
            Text(score.name),
            f"{score.wins.total():,}",
            str(scores.rate(score)),
            *(
                f"{1000 * each:,.2f}" if score.decisions else "-"
                for each in (score.mean_seconds, score.slowest)
            ),
            f"{score.fault_count:,}",
        )
    Console(highlight=False).print(table)
    if scores.unfinished:
        print(f"Nobody won {counted(scores.unfinished, 'game')}, stopped at {MOST_DECISIONS:,} decisions.")
    for score in scores.players:
        _show_faults(score)
    if losses:
        lost = f"{counted(losses.saved, 'game')} that {scores.players[0].name} lost"
        print(f"Saved the {lost} in {losses.folder}.")
    if scores.test:
        print(_verdict(scores, scores.test))


def _verdict(scores: Scores, test: SequentialTest) -> str:
    first, *others = (score.name for score in scores.players)
    rivals = others[0] if len(others) == 1 else "the others"
    if test.verdict == "better":
        return (
            f"Yes: {first} is better than {rivals}.\n"
            f"A bot that is no better gets this answer about {ERROR_RATE:.0%} of the time."
        )
    if test.verdict == "undecided":
        return f"Undecided: it takes more --games to tell whether {first} is better than {rivals}."
    if scores.rate(scores.players[0]).high < test.fair_share * (1 - scores.unfinished / scores.games):
        return f"No: {first} is not better than {rivals}, and seems worse."
    return (
        f"No: {first} is not better than {rivals} by {100 * test.margin:g} points of win rate.\n"
        f"A bot with that gain gets this answer about {ERROR_RATE:.0%} of the time. "
        "For a smaller gain, lower --margin."
    )


def _show_faults(score: Score) -> None:
    faults = sorted(score.faults.values(), key=lambda each: -each.count)
    if faults:
        print(f"Faults of {score.name}, for which a random legal action was played:")
    for each in faults[:_MOST_FAULTS_SHOWN]:
        print(f"  {each.first} ({counted(each.count, 'time')}, first in game {each.game})")
        print(indent(each.first.traceback + "\n", "    ") if each.first.traceback else "", end="")
    if rest := faults[_MOST_FAULTS_SHOWN:]:
        print(f"  and at {counted(len(rest), 'other line')}, which --json lists")


def _as_json(scores: Scores, stopped: str | None) -> Json:
    series = scores.series
    return {
        "game": series.setup.game.name,
        "options": series.setup.options.model_dump(),
        "seed": series.seed,
        "games": scores.games,
        "deals": len(scores.deals),
        "unfinished": scores.unfinished,
        "stopped": stopped,
        "test": scores.test and _test(scores.test),
        "players": [_player(scores, score) for score in scores.players],
    }


def _test(test: SequentialTest) -> Json:
    margin, log_ratio = round(100 * test.margin, 6), round(test.log_ratio, 3)
    return {"verdict": test.verdict, "margin": margin, "llr": log_ratio, "bound": round(BOUND, 3)}


def _player(scores: Scores, score: Score) -> Json:
    rate = scores.rate(score)
    return {
        "name": score.name,
        "wins": score.wins.total(),
        "win_rate": round(rate.share, 4),
        "interval": [round(rate.low, 4), round(rate.high, 4)],
        "decisions": score.decisions,
        "mean_ms": round(1000 * score.mean_seconds, 3),
        "slowest_ms": round(1000 * score.slowest, 3),
        "faults": [
            each.first._asdict() | {"count": each.count, "first_game": each.game}
            for each in score.faults.values()
        ],
    }
