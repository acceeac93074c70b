"""The commands for people who write bots. Each imports what it needs when it runs."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from furtif.cli.flags import Data, Password, data_folder
from furtif.system.failure import Failure

app = typer.Typer()
bot_app = typer.Typer(help="Write a bot, and run it here or on a server.", no_args_is_help=True)
app.add_typer(bot_app, name="bot")

GameName = Annotated[Literal["rest", "royaumes"] | None, typer.Option(help="[default: rest]")]
Options = Annotated[
    list[str] | None, typer.Option("--option", metavar="NAME=VALUE", help="A game's option; may be repeated.")
]
PackFile = Annotated[Path | None, typer.Option(metavar="FILE", help="4 Royaumes: another adventure.")]

TIME_LIMIT = 10.0
_LONGEST_TIME_LIMIT = 86_400


def _check_time_limit(seconds: float | None) -> None:
    if seconds is not None and not 0 < seconds <= _LONGEST_TIME_LIMIT:
        raise Failure(f"--time-limit is over 0 seconds, and {_LONGEST_TIME_LIMIT:,} at most")


@bot_app.command()
def new(file: Annotated[Path, typer.Argument()] = Path("mybot.py"), game: GameName = None) -> None:
    """Write a bot that plays, to start from."""
    from furtif.bots import starters

    starters.write(file, game or "rest")


@bot_app.command()
def run(
    file: Annotated[str, typer.Argument(help="FILE.py, or FILE.py:NAME to pick one of its bots.")],
    url: Annotated[
        str | None,
        typer.Argument(
            help="An invitation link to join, or a server to open a room on.  [default: no server]"
        ),
    ] = None,
    ladder: Annotated[
        bool,
        typer.Option(
            "--ladder", help="Play rated quick matches. With --against, a house bot if nobody is waiting."
        ),
    ] = False,
    against: Annotated[
        list[str] | None,
        typer.Option(metavar="LEVEL", help="Seat a house bot: easy, normal or hard; may be repeated."),
    ] = None,
    games: Annotated[
        int | None, typer.Option(min=1, help="[default: 1; with people or --ladder, no end]")
    ] = None,
    game: GameName = None,
    option: Options = None,
    pack: PackFile = None,
    seats: Annotated[
        int | None, typer.Option(min=1, help="In a room that it opens: wait until this many sit.")
    ] = None,
    name: Annotated[
        str | None, typer.Option(help="Who it is on a server.  [default: the file's name]")
    ] = None,
    time_limit: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="For one decision.  [default: the room's clock]")
    ] = None,
    password: Password = None,
    data: Data = None,
) -> None:
    """Have a bot play: here, or on a server."""
    from furtif.bots.loading import BotFile
    from furtif.cli import bot_running as running
    from furtif.cli import game_flags as terms

    _check_time_limit(time_limit)
    levels = [terms.read_level(each) for each in against or []]
    wish = running.Wish(game, terms.read_options(option or []), levels, seats, pack, ladder)
    wanted = running.Run(BotFile.parse(file), games, time_limit)
    if url is None:
        running.locally(wanted, wish)
    else:
        running.on_a_server(wanted, wish, url, running.Who(name, password, data_folder(data)))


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
    from furtif.bots.arena.series import Series
    from furtif.cli import arena
    from furtif.cli import game_flags as terms

    _check_time_limit(time_limit)
    entrants = [terms.read_entrant(each) for each in players]
    agreed = terms.read_setup(game, terms.read_options(option or []), pack)
    terms.check_seats(agreed.game, len(entrants))
    arena.run(Series(agreed, entrants, seed, time_limit, losses is not None), games, jobs, as_json, losses)
