"""`furtif pack new` and `furtif pack check`."""

from pathlib import Path
from typing import Annotated

import typer

from furtif.cli.flags import Language, write_new_file
from furtif.texts import Texts, system_language

app = typer.Typer(name="pack", help="Write and check adventures for 4 Royaumes.", no_args_is_help=True)


@app.command()
def new(file: Annotated[Path, typer.Argument()] = Path("adventure.toml"), lang: Language = None) -> None:
    """Write a short, commented pack that plays, to start from."""
    from furtif.games.royaumes.packs import starter

    texts = Texts(lang or system_language())
    write_new_file(file, starter(texts.language))
    print(texts("pack.wrote", file=file))


@app.command()
def check(
    file: Path,
    simulate: Annotated[bool, typer.Option("--simulate", help="Have the house bot play it.")] = False,
    games: Annotated[int, typer.Option(min=1, max=100_000, help="For each hero, and for both.")] = 200,
    first_seed: Annotated[int, typer.Option(min=0, help="Of the simulated games.")] = 0,
    lang: Language = None,
) -> None:
    """Name each mistake in a pack. Exits 0 only when it has no mistake and no flaw."""
    from furtif.cli import pack_files, pack_simulation
    from furtif.games.royaumes.packs.problems import PackError

    texts = Texts(lang or system_language())
    try:
        pack, problems = pack_files.load(file)
    except PackError as error:
        pack, problems = None, list(error.problems)
    for problem in problems:
        print(f"{file}: {problem.told(texts.language)}")
    is_well = all(problem.severity == "note" for problem in problems)
    if pack and is_well:
        cards = sum(len(kingdom.cards) for kingdom in pack.kingdoms)
        counts = {"cards": cards, "items": len(pack.items), "bonuses": len(pack.bonuses)}
        print(texts("pack.all_is_well", title=getattr(pack.title, texts.language), **counts))
    if pack and simulate:
        pack_simulation.report(pack, games, first_seed)
    if not is_well:
        raise typer.Exit(1)
