"""The commands and their flags. Each imports what it needs when it runs, so that `--help` is quick."""

import io
import json
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import platformdirs
import typer

from furtif.cli.failure import Failure
from furtif.protocol.invitations import DEFAULT_PORT

app = typer.Typer(
    help="Furtif: a card-game server for REST, and its terminal client.",
    add_completion=False,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,  # they print local variables, which may hold tokens and hands
)

Data = Annotated[
    Path | None,
    typer.Option(metavar="DIR", envvar="FURTIF_DATA", help="The data folder.  [default: your user's]"),
]


class Language(StrEnum):
    en = "en"
    fr = "fr"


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
def serve(
    host: Annotated[str | None, typer.Option(help="The address to listen on.  [default: 127.0.0.1]")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = DEFAULT_PORT,
    lan: Annotated[bool, typer.Option("--lan", help="Let your network in, and show what to share.")] = False,
    data: Data = None,
    no_rate_limits: Annotated[
        bool, typer.Option("--no-rate-limits", help="Lift rates and counts, for load tests and bot farms.")
    ] = False,
) -> None:
    """Run a server."""
    from furtif.cli import serving

    serving.serve(host or ("0.0.0.0" if lan else "127.0.0.1"), port, _folder(data), no_rate_limits)


@app.command()
def play(
    url: Annotated[
        str | None, typer.Argument(help="A server's address, or an invitation link.  [default: play a bot]")
    ] = None,
    name: Annotated[str | None, typer.Option(help="Who you are.  [default: your login name]")] = None,
    lang: Annotated[Language | None, typer.Option(help="[default: your system's]")] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Watch the link's room; take no seat.")] = False,
    data: Data = None,
) -> None:
    """Play in this terminal: against a bot, or on a server."""
    from furtif.cli import playing

    playing.play(url, name, lang.value if lang else None, watch, _folder(data))


@app.command()
def schema() -> None:
    """Print the protocol's JSON Schema."""
    from furtif.protocol import schema as protocol

    print(json.dumps(protocol.schema(), indent=2))


def _folder(given: Path | None) -> Path:
    return given.expanduser() if given else platformdirs.user_data_path("furtif", appauthor=False)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace", line_buffering=True)
    try:
        app(prog_name="furtif")
    except Failure as failure:
        sys.exit(f"furtif: {failure}")
