"""The commands for people who write bots. Each imports what it needs when it runs."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from furtif.cli.failure import Failure

app = typer.Typer()

GameName = Annotated[Literal["rest", "royaumes"] | None, typer.Option(help="[default: rest]")]
Options = Annotated[
    list[str] | None, typer.Option("--option", metavar="NAME=VALUE", help="A game's option; may be repeated.")
]
PackFile = Annotated[Path | None, typer.Option(metavar="FILE", help="4 Royaumes: another adventure.")]

TIME_LIMIT = 10.0
_LONGEST_TIME_LIMIT = 86_400


@app.command()
def arena(
    players: Annotated[
        list[str], typer.Argument(metavar="PLAYER...", help="easy, normal, hard, FILE.py or FILE.py:NAME.")
    ],
    games: Annotated[int, typer.Option(min=1, max=10_000_000, help="How many in all.")] = 300,
    game: GameName = None,
    option: Options = None,
    pack: PackFile = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same games.")] = 0,
    jobs: Annotated[int | None, typer.Option(min=1, max=256, help="[default: one a core]")] = None,
    time_limit: Annotated[
        float, typer.Option(metavar="SECONDS", help="For one decision of a file's bot.")
    ] = TIME_LIMIT,
    losses: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Save a replay of each game that the first player loses."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the results as JSON.")] = False,
) -> None:
    """Measure bots against each other, with no server. Each deal is played from every seat."""
    from furtif.cli.bots import arena, terms
    from furtif.cli.bots.table import Series

    if not 0 < time_limit <= _LONGEST_TIME_LIMIT:
        raise Failure(f"--time-limit is over 0 seconds, and {_LONGEST_TIME_LIMIT:,} at most")
    entrants = [terms.read_entrant(each) for each in players]
    agreed = terms.read_terms(game, terms.read_options(option or []), pack)
    agreed.check_seats(len(entrants))
    arena.run(Series(agreed, entrants, seed, time_limit, losses is not None), games, jobs, as_json, losses)
