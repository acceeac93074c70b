"""`furtif bot new`, `run` and `ask`."""

import os
import shlex
from importlib import resources
from pathlib import Path
from typing import Annotated

import typer

from furtif.cli.flags import (
    Data,
    GameName,
    Options,
    PackFile,
    Password,
    check_time_limit,
    data_flag,
    data_folder,
    write_new_file,
)
from furtif.system.failure import Failure

app = typer.Typer(name="bot", help="Write a bot, and run it here or on a server.", no_args_is_help=True)


BotArgument = Annotated[
    str,
    typer.Argument(help='FILE.py; FILE.py:NAME to pick one of its bots; or "exec:COMMAND" for a program.'),
]
_STARTERS = {".py": ".py", ".js": ".mjs", ".mjs": ".mjs"}


@app.command()
def new(
    file: Annotated[Path, typer.Argument(help="Python (.py) or JavaScript (.js).")] = Path("mybot.py"),
    game: GameName = None,
) -> None:
    """Write a bot that plays, to start from."""
    from furtif.bots.program import command_for

    if file.suffix not in _STARTERS:
        raise Failure(f"{file}: a starter is in Python or JavaScript, so end its name in .py or .js")
    starter = resources.files("furtif.bots") / "starters" / f"{game or 'rest'}{_STARTERS[file.suffix]}"
    write_new_file(file, starter.read_text("utf-8"))
    # Double quotes, which Windows' shells also read.
    typed = shlex.quote(file.as_posix()) if file.suffix == ".py" else f'"exec:{command_for(file)}"'
    flag = "" if game in (None, "rest") else f" --game {game}"
    print(f"Wrote {file}.")
    print(f"To play a game: furtif bot run {typed}{flag}")
    print(f"To measure it:  furtif arena {typed} normal{flag}")


@app.command()
def run(
    file: BotArgument,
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
    challenge: Annotated[
        str | None, typer.Option(metavar="NAME", help="Offer a rated duel to a player who is connected.")
    ] = None,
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
    seed: Annotated[
        int | None,
        typer.Option(help="With no server: play an earlier run's games again.  [default: a new one]"),
    ] = None,
    password: Password = None,
    data: Data = None,
) -> None:
    """Have a bot play: here, or on a server."""
    from furtif.bots.loading import read_bot
    from furtif.bots.run_log import RunLog
    from furtif.cli import bot_running, game_flags

    check_time_limit(time_limit)
    levels = [game_flags.read_level(each) for each in against or []]
    table = bot_running.TableFlags(game, game_flags.read_options(option or []), levels, seats, pack, ladder)
    table = table._replace(challenge=challenge)
    bot = read_bot(file)
    if url and file.startswith("exec:") and os.path.isfile(url):  # noqa: PTH113 (it never raises)
        raise Failure(f'{url} is a file, not a server; put the whole command in quotes: "{file} {url}"')
    log = RunLog(file, data_flag(data))
    if url is None:
        bot_running.locally(bot, table, games, time_limit, seed, log, data_folder(data))
    elif seed is not None:
        raise Failure("--seed is for games with no server, since a server deals its own cards")
    else:
        bot_running.on_a_server(bot, table, games, time_limit, url, name, password, log, data_folder(data))


@app.command()
def ask(
    bot: BotArgument,
    replay: Annotated[str, typer.Argument(help="A replay's file, or its link.")],
    step: Annotated[
        int | None, typer.Option(min=0, help="As `furtif replay` counts them.  [default: its first fault]")
    ] = None,
    seat: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="A player's name, or a number from 0.  [default: the bot's]"),
    ] = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Do not first put the game's earlier decisions to it.")
    ] = False,
    as_input: Annotated[
        bool,
        typer.Option("--input", help="Only print the lines that a program would read, for its debugger."),
    ] = False,
    data: Data = None,
) -> None:
    """Ask a bot what it would play at a step of a replay. Python runs in this process: breakpoint() works."""
    from furtif.bots.loading import read_bot
    from furtif.cli import bot_asking

    bot_asking.ask(read_bot(bot), replay, step, seat, fresh, as_input, data_folder(data))
