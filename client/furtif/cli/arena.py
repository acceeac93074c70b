"""`furtif arena`."""

import json
import sys
from contextlib import closing
from functools import partial
from pathlib import Path

import typer

from furtif.bots.arena.losses import Losses
from furtif.bots.arena.parallel import on_every_core
from furtif.bots.arena.scores import Scores
from furtif.bots.arena.series import Referee, Series
from furtif.bots.wording import counted
from furtif.cli import arena_report as reporting
from furtif.system.failure import Failure

_INTERRUPTED = "interrupted"


def run(series: Series, games: int, jobs: int | None, as_json: bool, losses_in: Path | None) -> None:
    """Whatever stops it early, the games that were played are reported."""
    scores = Scores(series)
    losses = Losses(losses_in, series, [score.name for score in scores.players]) if losses_in else None
    stopped = _play(scores, games, jobs, losses)
    if scores.games and as_json:
        print(json.dumps(reporting.as_json(scores, stopped), indent=2))
    elif scores.games:
        reporting.show(scores)
        if losses:
            lost = f"{counted(losses.saved, 'game')} that {scores.players[0].name} lost"
            print(f"Saved the {lost} in {losses.folder}.")
    if stopped == _INTERRUPTED:
        print(f"furtif: interrupted after {scores.games:,} of {games:,} games", file=sys.stderr)
        raise typer.Exit(130)
    if stopped:
        raise Failure(f"stopped after {scores.games:,} of {games:,} games: {stopped}")


def _play(scores: Scores, games: int, jobs: int | None, losses: Losses | None) -> str | None:
    """Returns why it stopped early, if it did."""
    try:
        with closing(on_every_core(partial(Referee, scores.series), range(games), jobs)) as results:
            for played in results:
                scores.add(played)
                if losses:
                    losses.add(played)
                if scores.hopeless and played.number + 1 < games:
                    return scores.hopeless
    except KeyboardInterrupt:
        return _INTERRUPTED
    except Failure as failure:
        if not scores.games:
            raise
        return str(failure)
    return None
