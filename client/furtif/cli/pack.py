"""`furtif pack new` and `furtif pack check`."""

from pathlib import Path

import typer

from furtif.cli import pack_files
from furtif.games.royaumes import packs
from furtif.games.royaumes.packs.problems import PackError
from furtif.system.failure import Failure


def new(path: Path) -> None:
    try:
        with path.open("x", encoding="utf-8") as file:
            file.write(packs.starter())
    except FileExistsError:
        raise Failure(f"{path} already exists; give another name") from None
    except OSError as error:
        raise Failure(f"cannot write {path}: {error.strerror}") from None
    print(f'Wrote {path}. To play it: furtif play --game royaumes --pack "{path}"')


def check(path: Path, games: int | None) -> None:
    """With `games`, also simulate that many for each party."""
    try:
        pack, flaws = pack_files.load(path)
    except PackError as error:
        print(*(f"{path}: {problem}" for problem in error.problems), sep="\n")
        raise typer.Exit(1) from None
    for flaw in flaws:
        print(f"{path}: {flaw}")
    if not flaws:
        print(
            f"{pack.title.en}: all is well. 72 cards, {len(pack.items)} items, {len(pack.bonuses)} bonuses."
        )
    if games:
        from furtif.cli import pack_simulation as simulating

        simulating.report(pack, games)
    if flaws:
        raise typer.Exit(1)
