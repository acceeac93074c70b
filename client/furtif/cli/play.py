"""`furtif play`."""

from typing import Annotated, Literal

import typer

from furtif.cli.flags import Data, Language, Name, PackFile, Password, check_game, data_folder
from furtif.system.failure import Failure


def play(
    url: Annotated[
        str | None, typer.Argument(help="A server's address, or an invitation link.  [default: a menu]")
    ] = None,
    name: Name = None,
    lang: Language = None,
    password: Password = None,
    code: Annotated[
        str | None, typer.Option(help="Become the player of this one-time code, or personal key.")
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Watch the link's room; take no seat.")] = False,
    game: Annotated[str | None, typer.Option(callback=check_game, help="Alone: rest, royaumes...")] = None,
    new: Annotated[bool, typer.Option("--new", help="Alone: drop the saved game, and start afresh.")] = False,
    difficulty: Annotated[
        Literal["easy", "medium", "expert"] | None, typer.Option(help="4 Royaumes.")
    ] = None,
    hero: Annotated[Literal["alec", "mia"] | None, typer.Option(help="4 Royaumes: whom you play.")] = None,
    partner: Annotated[
        Literal["none", "bot", "me"] | None, typer.Option(help="4 Royaumes: who plays the other hero.")
    ] = None,
    pack: PackFile = None,
    data: Data = None,
) -> None:
    """Play in this terminal: alone, or on a server."""
    from furtif.cli import playing
    from furtif.terminal.entering import Practice

    given = {"difficulty": difficulty, "hero": hero, "heroes": partner and (2 if partner == "me" else 1)}
    options = {option: value for option, value in given.items() if value}
    if game not in (None, "royaumes") and (options or pack):
        raise Failure("--difficulty, --hero, --partner and --pack are for --game royaumes")
    bot = None if partner is None else partner == "bot"
    practice = Practice(game or ("royaumes" if options or pack else "rest"), options, bot, new)
    is_alone = game or pack or practice != Practice()
    user = playing.UserFlags(name, lang, data_folder(data), password, code)
    playing.play(url, watch, practice if is_alone else None, pack, user)
