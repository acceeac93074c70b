"""`furtif arena`."""

from pathlib import Path
from typing import Annotated

import typer

from furtif.cli.flags import Data, GameName, Options, PackFile, check_time_limit, data_flag, data_folder
from furtif.system.failure import Failure

_DEFAULT_MARGIN = 5.0
_MOST_GAMES_UNTIL_DECIDED = 100_000


def arena(
    context: typer.Context,
    players: Annotated[
        list[str],
        typer.Argument(
            metavar="PLAYER...", help="easy, normal, hard, FILE.py, FILE.py:NAME or exec:COMMAND."
        ),
    ],
    games: Annotated[int, typer.Option(min=1, max=10_000_000, help="How many in all.")] = 300,
    until_decided: Annotated[
        bool,
        typer.Option(
            "--until-decided",
            help="Is the first player better? Stops as soon as a sequential test (SPRT) knows. "
            f"--games is then the most, {_MOST_GAMES_UNTIL_DECIDED:,} by default.",
        ),
    ] = False,
    margin: Annotated[
        float | None,
        typer.Option(
            metavar="POINTS",
            help=f"The gain in win rate that --until-decided must not miss.  [default: {_DEFAULT_MARGIN:g}]",
        ),
    ] = None,
    game: GameName = None,
    option: Options = None,
    pack: PackFile = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same games.")] = 0,
    jobs: Annotated[int | None, typer.Option(min=1, max=256, help="[default: one a core]")] = None,
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", help="For one decision of a file or a program.")
    ] = 10.0,
    losses: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Save a replay of each game that the first player loses."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
    data: Data = None,
) -> None:
    """Measure bots against each other, with no server. Each deal is played from every seat."""
    from furtif.bots.arena.losses import LossRecorder
    from furtif.bots.arena.scores import Scores
    from furtif.bots.arena.sequential import SequentialTest
    from furtif.bots.arena.series import Series
    from furtif.bots.notes import Notebook
    from furtif.bots.program import joined
    from furtif.cli import arena_report, game_flags

    check_time_limit(time_limit)
    entrants = [game_flags.read_entrant(each) for each in players]
    setup = game_flags.read_setup(game, game_flags.read_options(option or []), pack)
    game_flags.check_seats(setup.game, len(entrants))
    test = None
    if until_decided or margin is not None:
        if 1 in setup.game.seats:
            raise Failure(
                f"--until-decided compares opponents, and in {setup.game.name} all win or lose together"
            )
        if margin is not None and not 0.1 <= margin <= 25:
            raise Failure(
                "--margin is in points of win rate, from 0.1 to 25: with 5, a duel tests 55% against 50%"
            )
        test = SequentialTest(len(entrants), (margin or _DEFAULT_MARGIN) / 100)
        if (source := context.get_parameter_source("games")) and source.name == "DEFAULT":
            games = _MOST_GAMES_UNTIL_DECIDED
    scores = Scores(Series(setup, entrants, seed, time_limit, losses is not None), test)
    names, notebook = [each.name for each in scores.players], Notebook(data_folder(data))
    recorder = LossRecorder(losses, scores.series, names, notebook) if losses else None
    stopped = scores.play(games, jobs, recorder)
    if scores.games:  # whatever stopped it early
        arena_report.show(scores, stopped, recorder, as_json)
    if recorder and recorder.example and not as_json:
        typed = joined(str(recorder.example), *data_flag(data))
        print(f"To watch one, with what it printed: furtif replay {typed}")
    if stopped == "interrupted":
        typer.echo(f"furtif: interrupted after {scores.games:,} of {games:,} games", err=True)
        raise typer.Exit(130)
    if stopped:
        raise Failure(f"stopped after {scores.games:,} of {games:,} games: {stopped}")
