"""`furtif ladder`."""

from typing import Annotated

import typer

from furtif.cli.flags import AsJson, GameName
from furtif.system.failure import Failure


def ladder(
    address: Annotated[str, typer.Argument(help="A server, or any link to it.")] = "localhost",
    people: Annotated[bool, typer.Option("--people", help="Rank people apart.")] = False,
    programs: Annotated[bool, typer.Option("--programs", help="Rank programs and house bots apart.")] = False,
    game: GameName = None,
    as_json: AsJson = False,
    password: Annotated[
        str | None, typer.Option(envvar="FURTIF_PASSWORD", help="The server's, if it has one.")
    ] = None,
) -> None:
    """Show a server's best rated players."""
    from furtif.cli import ladder_table
    from furtif.client import ConnectionFailed

    only = None if people == programs else "people" if people else "programs"
    try:
        page = ladder_table.read(address, game or "rest", only, password)
    except ConnectionFailed as error:
        raise Failure(error) from None
    if as_json:
        print(page.model_dump_json(indent=2))
    else:
        print("\n".join(ladder_table.lines(page)))
