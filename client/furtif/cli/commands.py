"""The commands and their flags. Each imports what it needs when it runs, so that `--help` is quick."""

import io
import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from furtif.cli import bench as bench_commands
from furtif.cli import bot as bot_commands
from furtif.cli import serve as server_commands
from furtif.cli.flags import Data, Password, data_folder
from furtif.system.failure import Failure

app = typer.Typer(
    help="Furtif: a card-game server for REST and 4 Royaumes, with web and terminal clients.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # they print local variables, which may hold tokens and hands
)

pack_app = typer.Typer(help="Write and check adventures for 4 Royaumes.", no_args_is_help=True)
app.add_typer(pack_app, name="pack")
app.add_typer(server_commands.app)
app.add_typer(bot_commands.app)
app.add_typer(bench_commands.app)

Name = Annotated[
    str | None, typer.Option(envvar="FURTIF_NAME", help="Who you are.  [default: your login name]")
]
Language = Annotated[
    Literal["en", "fr"] | None, typer.Option(envvar="FURTIF_LANG", help="[default: your system's]")
]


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


@app.command()
def play(
    url: Annotated[
        str | None, typer.Argument(help="A server's address, or an invitation link.  [default: play a bot]")
    ] = None,
    name: Name = None,
    lang: Language = None,
    password: Password = None,
    code: Annotated[
        str | None, typer.Option(help="Become the player whose other device showed this code.")
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Watch the link's room; take no seat.")] = False,
    game: Annotated[Literal["rest", "royaumes"] | None, typer.Option(help="What to play alone.")] = None,
    new: Annotated[bool, typer.Option("--new", help="Alone: drop the saved game, and start afresh.")] = False,
    difficulty: Annotated[
        Literal["easy", "medium", "expert"] | None, typer.Option(help="4 Royaumes.")
    ] = None,
    hero: Annotated[Literal["alec", "mia"] | None, typer.Option(help="4 Royaumes: whom you play.")] = None,
    partner: Annotated[
        Literal["none", "bot", "me"] | None, typer.Option(help="4 Royaumes: who plays the other hero.")
    ] = None,
    pack: Annotated[Path | None, typer.Option(metavar="FILE", help="4 Royaumes: another adventure.")] = None,
    data: Data = None,
) -> None:
    """Play in this terminal: alone, or on a server."""
    from furtif.cli import playing
    from furtif.terminal.entering import Practice

    given = {"difficulty": difficulty, "hero": hero, "heroes": partner and (2 if partner == "me" else 1)}
    options = {option: value for option, value in given.items() if value}
    if game == "rest" and (options or pack):
        raise Failure("--difficulty, --hero, --partner and --pack are for --game royaumes")
    bot = None if partner is None else partner == "bot"
    practice = Practice(game or ("royaumes" if options or pack else "rest"), options, bot, new)
    playing.play(
        playing.Wish(url, watch, practice, pack, alone=game is not None),
        playing.Who(name, lang, data_folder(data), password, code),
    )


@app.command()
def verify(
    file: Annotated[str, typer.Argument(help="A replay's file, or its link.")],
    digest: Annotated[str | None, typer.Option(help="What the players were shown at the end.")] = None,
) -> None:
    """Play a finished game again. Exits 0 only when nothing in it was changed."""
    from furtif.cli import verifying

    verifying.verify(file, digest)


@app.command()
def replay(
    file: Annotated[str, typer.Argument(help="A replay's file, or its link.")],
    name: Name = None,
    lang: Language = None,
    password: Password = None,
    data: Data = None,
) -> None:
    """Watch a finished game in this terminal, and play on from any step."""
    from furtif.cli import playing

    playing.replay(file, playing.Who(name, lang, data_folder(data), password))


@pack_app.command()
def new(file: Annotated[Path, typer.Argument()] = Path("adventure.toml")) -> None:
    """Write a commented pack that plays, to start from."""
    from furtif.cli import pack as packing

    packing.new(file)


@pack_app.command()
def check(
    file: Path,
    simulate: Annotated[bool, typer.Option("--simulate", help="Have the house bot play it.")] = False,
    games: Annotated[int, typer.Option(min=1, max=100_000, help="For each hero, and for both.")] = 200,
) -> None:
    """Name each mistake in a pack. Exits 0 only when all is well."""
    from furtif.cli import pack as packing

    packing.check(file, games if simulate else None)


@app.command()
def schema() -> None:
    """Print the protocol's JSON Schema."""
    from furtif.protocol import schema as protocol

    print(json.dumps(protocol.schema(), indent=2))


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace", line_buffering=True)
    try:
        app(prog_name="furtif")
    except Failure as failure:
        sys.exit(f"furtif: {failure}")
