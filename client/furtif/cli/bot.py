"""`furtif bot new` and `furtif bot run`."""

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
    data_folder,
    write_new_file,
)
from furtif.system.failure import Failure

app = typer.Typer(name="bot", help="Write a bot, and run it here or on a server.", no_args_is_help=True)


@app.command()
def new(file: Annotated[Path, typer.Argument()] = Path("mybot.py"), game: GameName = None) -> None:
    """Write a bot that plays, to start from."""
    if file.suffix != ".py":
        raise Failure(f"{file}: a bot is a Python file, ending in .py")
    starter = resources.files("furtif.bots") / "starters" / f"{game or 'rest'}.py"
    write_new_file(file, starter.read_text("utf-8"))
    typed, flag = shlex.quote(file.as_posix()), "" if game in (None, "rest") else f" --game {game}"
    print(f"Wrote {file}.")
    print(f"To play a game: furtif bot run {typed}{flag}")
    print(f"To measure it:  furtif arena {typed} normal{flag}")


@app.command()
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
    password: Password = None,
    data: Data = None,
) -> None:
    """Have a bot play: here, or on a server."""
    from furtif.bots.loading import BotFile
    from furtif.cli import bot_running, game_flags

    check_time_limit(time_limit)
    levels = [game_flags.read_level(each) for each in against or []]
    table = bot_running.TableFlags(game, game_flags.read_options(option or []), levels, seats, pack, ladder)
    table = table._replace(challenge=challenge)
    bot = BotFile.parse(file)
    if url is None:
        bot_running.locally(bot, table, games, time_limit)
    else:
        bot_running.on_a_server(bot, table, games, time_limit, url, name, password, data_folder(data))
