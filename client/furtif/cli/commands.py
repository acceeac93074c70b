"""Puts the commands together, and runs the one that is asked for."""

import io
import sys
from typing import Annotated

import typer

from furtif.cli import (
    admin,
    arena,
    backup,
    bench,
    bot,
    ladder,
    move,
    pack,
    play,
    replay,
    schema,
    serve,
    tournament,
    verify,
)
from furtif.system.failure import Failure

app = typer.Typer(
    help="Furtif: a card-game server for REST and 4 Royaumes, with web and terminal clients.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # they print local variables, which may hold tokens and hands
)
_FOR_PLAYERS = (play.play, ladder.ladder, verify.verify, replay.replay, schema.schema, pack.app)
_FOR_HOSTS = (serve.serve, backup.backup, move.move, admin.app)
for command in (*_FOR_PLAYERS, *_FOR_HOSTS, arena.arena, tournament.tournament, bot.app, bench.bench):
    if isinstance(command, typer.Typer):
        app.add_typer(command)
    else:  # in a nameless group of its own, or the help would list it before every group
        app.add_typer(group := typer.Typer())
        group.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"furtif {version('furtif')}")
        raise typer.Exit


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", help="Show the version.", callback=_show_version, is_eager=True)
    ] = False,
) -> None:
    pass


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace", line_buffering=True)
    try:
        app(prog_name="furtif")
    except Failure as failure:
        sys.exit(f"furtif: {failure}")
