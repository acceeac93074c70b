"""`furtif pack check --simulate`: games on every core, and their tables."""

from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing
from functools import partial
from statistics import median
from typing import get_args

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from furtif.bots.arena.intervals import wilson
from furtif.bots.arena.parallel import on_every_core
from furtif.games.royaumes.packs.model import Pack
from furtif.games.royaumes.simulation import Party, Place, Report, play
from furtif.protocol.adventure import CARD_IDS

_DIFFICULTIES = ("expert", "medium", "easy")
_Job = tuple[Party, int, bool]


def _set_up_worker(stored: str) -> Callable[[_Job], Report]:
    pack = Pack.model_validate_json(stored)
    return lambda job: play(pack, *job)


def report(pack: Pack, games: int) -> None:
    """Seeds are 0 to `games` - 1, so the same pack gives the same figures."""
    parties: tuple[Party, ...] = get_args(Party)
    jobs = [
        (party, seed, at_random) for at_random in (False, True) for party in parties for seed in range(games)
    ]
    jobs.sort(key=lambda job: job[1])  # so that the progress bar moves evenly
    results: dict[tuple[Party, bool], list[Report]] = {}
    with closing(on_every_core(partial(_set_up_worker, pack.stored), jobs)) as done:
        for result, (party, _, at_random) in zip(done, jobs, strict=True):
            results.setdefault((party, at_random), []).append(result)
    console = Console(highlight=False)
    console.print(_cards(pack, [each for party in parties for each in results[party, False]]))
    console.print(_summary(pack, [(results[party, False], results[party, True]) for party in parties]))


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "-"


def _summary(pack: Pack, columns: Sequence[tuple[list[Report], list[Report]]]) -> Table:
    def column(games: list[Report], at_random: list[Report]) -> dict[str, str]:
        def total(name: str) -> int:
            return sum(len(getattr(game, f"dangers_{name}")) for game in games)

        rows = {}
        for level in _DIFFICULTIES:
            wins = sum(game.won_on(level) for game in games)
            rows[f"bot wins on {level}"] = str(wilson(wins / len(games), len(games)))
        for level in _DIFFICULTIES:
            moves = [game.moves for game in games if game.won_on(level)]
            rows[f"median moves, {level}"] = f"{median(moves):g}" if moves else "-"
        return rows | {
            "dangers entered": _share(total("entered"), total("laid")),
            "  given a safe step": _share(total("chosen"), total("offered")),
            "random wins on easy": _share(sum(game.won for game in at_random), len(at_random)),
        }

    table = Table("", box=box.SIMPLE, title=f"{len(columns[0][0]):,} games each, with 95% intervals")
    for name in (pack.heroes["alec"].name.en, pack.heroes["mia"].name.en, "both"):
        table.add_column(Text(name), justify="right")
    filled = [column(*each) for each in columns]
    for label in filled[0]:
        table.add_row(label, *(each[label] for each in filled))
    return table


def _cards(pack: Pack, games: list[Report]) -> Table:
    visits: Counter[Place] = Counter()
    deaths: Counter[Place] = Counter()
    for game in games:
        visits.update(game.visits)
        deaths.update(game.deaths)
    table = Table("kingdom", "card", "title", box=box.SIMPLE, title="In 100 games of the bot on easy")
    table.add_column("visits", justify="right")
    table.add_column("deaths", justify="right")
    for chapter, kingdom in enumerate(pack.kingdoms):
        for card in CARD_IDS:
            counts = (
                f"{100 * counter[chapter, card] / len(games):.{digits}f}"
                for counter, digits in ((visits, 0), (deaths, 1))
            )
            table.add_row(Text(kingdom.name.en), card, Text(kingdom.cards[card].title.en), *counts)
        table.add_section()
    return table
