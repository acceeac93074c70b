"""The flags that several commands share, and what they do with them."""

import getpass
import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Annotated, Any, Literal

import platformdirs
import typer

from furtif.system.failure import Failure

_LONGEST_TIME_LIMIT = 86_400


def check_game(name: str | None) -> str | None:
    if name is None:
        return None
    from furtif.protocol.games import GAME_MODELS  # not at the top: the models would slow `--help` down

    if name not in GAME_MODELS:
        raise typer.BadParameter(f"{name!r} is not one of {', '.join(map(repr, GAME_MODELS))}.")
    return name


Data = Annotated[
    Path | None,
    typer.Option(metavar="DIR", envvar="FURTIF_DATA", help="The data folder.  [default: your user's]"),
]
Password = Annotated[
    str | None, typer.Option(envvar="FURTIF_PASSWORD", help="The server's, if it has one. It is needed once.")
]
Name = Annotated[
    str | None, typer.Option(envvar="FURTIF_NAME", help="Who you are.  [default: your login name]")
]
Language = Annotated[
    Literal["en", "fr"] | None, typer.Option(envvar="FURTIF_LANG", help="[default: your system's]")
]
GameName = Annotated[str | None, typer.Option(callback=check_game, help="rest, royaumes...  [default: rest]")]
Options = Annotated[
    list[str] | None, typer.Option("--option", metavar="NAME=VALUE", help="A game's option; may be repeated.")
]
PackFile = Annotated[Path | None, typer.Option(metavar="FILE", help="4 Royaumes: another adventure.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON.")]


def check_time_limit(seconds: float | None) -> None:
    if seconds is not None and not 0 < seconds <= _LONGEST_TIME_LIMIT:
        raise Failure(f"--time-limit is over 0 seconds, and {_LONGEST_TIME_LIMIT:,} at most")


def server_flag(name: str, help: str, **settings: Any) -> Any:
    """One that an environment variable can also set."""
    return typer.Option(f"--{name}", envvar=f"FURTIF_{name.upper().replace('-', '_')}", help=help, **settings)


def write_new_file(path: Path, text: str) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise Failure(f"{path} already exists; give another name") from None
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}") from None


def has_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def password_asker(given: str | None, label: str) -> Callable[[], str | None]:
    """What gives the server's password, if one turns out to be needed."""
    return lambda: given or (getpass.getpass(f"{label}: ") if has_terminal() else None)


def data_flag(given: Path | None) -> list[str]:
    """What a suggested command needs, to find the same data folder."""
    return ["--data", str(given)] if given and given != Path(os.environ.get("FURTIF_DATA", "")) else []


def data_folder(given: Path | None) -> Path:
    return given.expanduser() if given else platformdirs.user_data_path("furtif", appauthor=False)
