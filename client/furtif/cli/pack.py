"""`furtif pack new` and `furtif pack check`."""

from pathlib import Path
from typing import Annotated

import typer

from furtif.cli.flags import write_new_file

app = typer.Typer(name="pack", help="Write and check adventures for 4 Royaumes.", no_args_is_help=True)


@app.command()
def new(file: Annotated[Path, typer.Argument()] = Path("adventure.toml")) -> None:
    """Write a commented pack that plays, to start from."""
    from furtif.games.royaumes.packs import starter

    write_new_file(file, starter())
    print(f'Wrote {file}. To play it: furtif play --game royaumes --pack "{file}"')


@app.command()
def check(
    file: Path,
    simulate: Annotated[bool, typer.Option("--simulate", help="Have the house bot play it.")] = False,
    games: Annotated[int, typer.Option(min=1, max=100_000, help="For each hero, and for both.")] = 200,
    first_seed: Annotated[int, typer.Option(min=0, help="Of the simulated games.")] = 0,
) -> None:
    """Name each mistake in a pack. Exits 0 only when all is well."""
    from furtif.cli import pack_files, pack_simulation
    from furtif.games.royaumes.packs.problems import PackError

    try:
        pack, problems = pack_files.load(file)
    except PackError as error:
        pack, problems = None, list(error.problems)
    for problem in problems:
        print(f"{file}: {problem}")
    if pack and not problems:
        print(
            f"{pack.title.en}: all is well. 72 cards, {len(pack.items)} items, {len(pack.bonuses)} bonuses."
        )
    if pack and simulate:
        pack_simulation.report(pack, games, first_seed)
    if problems:
        raise typer.Exit(1)
