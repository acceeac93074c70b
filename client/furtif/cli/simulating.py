"""`furtif pack check --simulate`: games on every core, and their tables."""

import math
import multiprocessing
import signal
from collections import Counter
from collections.abc import Sequence
from statistics import median
from typing import get_args

from rich import box
from rich.console import Console
from rich.progress import track
from rich.table import Table
from rich.text import Text

from furtif.games.royaumes.packs.model import Pack
from furtif.games.royaumes.simulation import Party, Place, Report, play
from furtif.protocol.adventure import CARD_IDS

_DIFFICULTIES = ("expert", "medium", "easy")
_Job = tuple[Party, int, bool]

_pack: Pack


def _prepare(stored: str) -> None:
    global _pack
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its workers, with no traceback from each
    _pack = Pack.model_validate_json(stored)


def _play(job: _Job) -> Report:
    return play(_pack, *job)


def report(pack: Pack, games: int) -> None:
    """Seeds are 0 to `games` - 1, so the same pack gives the same figures."""
    parties: tuple[Party, ...] = get_args(Party)
    jobs = [
        (party, seed, at_random) for at_random in (False, True) for party in parties for seed in range(games)
    ]
    jobs.sort(key=lambda job: job[1])  # so that the progress bar moves evenly
    results: dict[tuple[Party, bool], list[Report]] = {}
    with multiprocessing.get_context("spawn").Pool(None, _prepare, [pack.stored]) as pool:
        done = track(
            pool.imap(_play, jobs, 6), "Playing", len(jobs), console=Console(stderr=True), transient=True
        )
        for result, (party, _, at_random) in zip(done, jobs, strict=True):
            results.setdefault((party, at_random), []).append(result)
    console = Console(highlight=False)
    console.print(_cards(pack, [each for party in parties for each in results[party, False]]))
    console.print(_summary(pack, [(results[party, False], results[party, True]) for party in parties]))


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "-"


def _with_interval(wins: int, games: int) -> str:
    """Wilson's, which stays honest near 0% and 100%."""
    middle, spread = wins + 1.92, 1.96 * math.sqrt(wins * (games - wins) / games + 0.96)
    low, high = (100 * (middle + sign * spread) / (games + 3.84) for sign in (-1, 1))
    return f"{_share(wins, games)} ({max(0, low):.0f}-{high:.0f})"


def _summary(pack: Pack, columns: Sequence[tuple[list[Report], list[Report]]]) -> Table:
    def column(games: list[Report], at_random: list[Report]) -> dict[str, str]:
        def total(name: str) -> int:
            return sum(len(getattr(game, f"dangers_{name}")) for game in games)

        rows = {}
        for level in _DIFFICULTIES:
            rows[f"bot wins on {level}"] = _with_interval(sum(g.won_on(level) for g in games), len(games))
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
