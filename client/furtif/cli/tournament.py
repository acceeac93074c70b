"""`furtif tournament`."""

import os
from pathlib import Path
from typing import Annotated

import typer

from furtif.cli.flags import Options, check_time_limit
from furtif.system.failure import Failure

_MOST_ENTRANTS = 200
_MOST_GAMES = 10_000_000


def tournament(
    players: Annotated[
        list[str],
        typer.Argument(
            metavar="PLAYER...", help="easy, normal, hard, FILE.py, FILE.py:NAME or exec:COMMAND."
        ),
    ],
    games: Annotated[int, typer.Option(min=1, max=100_000, help="How many for each pair.")] = 100,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Gets the page, CSV and JSON, and the games to resume from.")
    ] = Path("tournament"),
    fresh: Annotated[bool, typer.Option("--fresh", help="Forget the games that are saved there.")] = False,
    option: Options = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same standings.")] = 0,
    jobs: Annotated[int | None, typer.Option(min=1, max=256, help="[default: one a core]")] = None,
    time_limit: Annotated[float, typer.Option(metavar="SECONDS", help="For one decision.")] = 10.0,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
) -> None:
    """Rank bots in a round-robin of REST duels. If it is stopped, the same command goes on.

    A fault loses its game. A bot that does not load, or keeps hanging, loses them all.
    """
    from furtif.bots.tournament.plan import Plan, entries_of
    from furtif.cli import game_flags, tournament_running

    check_time_limit(time_limit)
    for typed in players:
        if typed not in game_flags.LEVELS and os.path.isdir(typed):  # noqa: PTH112 - it takes any text
            folder = Path(typed)
            raise Failure(
                f"{folder} is a folder; name its bots, as in {folder / '*.py'} or {folder / '*' / 'bot.py'}"
            )
    if not 2 <= len(players) <= _MOST_ENTRANTS:
        raise Failure(f"a tournament is for 2 to {_MOST_ENTRANTS} players, not {len(players)}")
    entries = entries_of([game_flags.read_entrant(each) for each in players])
    setup = game_flags.read_setup(None, game_flags.read_options(option or []), None)
    plan = Plan(setup, entries, games, seed, time_limit)
    if plan.total_games > _MOST_GAMES:
        raise Failure(
            f"that makes {plan.total_games:,} games, and {_MOST_GAMES:,} is the most; lower --games"
        )
    tournament_running.run(plan, out.expanduser(), fresh, jobs, as_json)
