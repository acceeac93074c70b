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
from furtif.games.royaumes.simulation import CARELESSNESS, LONG_WATCH, Party, Place, Report, play
from furtif.protocol.adventure import CARD_IDS

_DIFFICULTIES = ("expert", "medium", "easy")
_PARTIES: tuple[Party, ...] = get_args(Party)
_BOTS = [party for party in _PARTIES if party != "careless"]
_Job = tuple[Party, int, bool]


def _set_up_worker(stored: str) -> Callable[[_Job], Report]:
    pack = Pack.model_validate_json(stored)
    return lambda job: play(pack, *job)


def report(pack: Pack, games: int, first_seed: int = 0) -> None:
    """Seeds count up from `first_seed`, so the same pack gives the same figures."""
    kinds = [*((party, False) for party in _PARTIES), *((party, True) for party in _BOTS)]
    # Seed by seed, so that the progress bar moves evenly.
    jobs = [(party, first_seed + game, at_random) for game in range(games) for party, at_random in kinds]
    results: dict[tuple[Party, bool], list[Report]] = {}
    with closing(on_every_core(partial(_set_up_worker, pack.stored), jobs)) as done:
        for result, (party, _, at_random) in zip(done, jobs, strict=True):
            results.setdefault((party, at_random), []).append(result)
    console, bots = Console(highlight=False), [each for party in _BOTS for each in results[party, False]]
    console.print(_cards(pack, bots))
    if any(game.options_offered for game in bots):
        console.print(_options(pack, bots))
    console.print(_summary(pack, [(results[party, False], results[party, True]) for party in _BOTS]))
    console.print(_careless(results["careless", False]))


def _share(part: int, whole: int) -> str:
    return f"{part / whole:.1%}" if whole else "-"


def _wins(games: list[Report], level: str) -> str:
    return str(wilson(sum(game.won_on(level) for game in games) / len(games), len(games)))


def _median(games: list[Report], level: str, what: str) -> str:
    counts = [getattr(game, what) for game in games if game.won_on(level)]
    return f"{median(counts):g}" if counts else "-"


def _summary(pack: Pack, columns: Sequence[tuple[list[Report], list[Report]]]) -> Table:
    endings = max(len(pack.endings), *(game.ending or 0 for games, _ in columns for game in games))

    def column(games: list[Report], at_random: list[Report]) -> dict[str, str]:
        def total(name: str) -> int:
            return sum(len(getattr(game, f"dangers_{name}")) for game in games)

        rows = {f"bot wins on {level}": _wins(games, level) for level in _DIFFICULTIES}
        for what in ("moves", "decisions"):
            rows |= {f"median {what}, {level}": _median(games, level, what) for level in _DIFFICULTIES}
        reached = Counter(game.ending for game in games if game.won)
        for number in range(1, endings + 1) if pack.endings else ():
            rows[f"ending {number}"] = _share(reached[number], reached.total())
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


def _careless(games: list[Report]) -> Table:
    title = f"Beside a player who moves at random {CARELESSNESS:.0%} of the time"
    table = Table(box=box.SIMPLE, title=title, show_header=False, min_width=len(title))
    table.add_column()
    table.add_column(justify="right")
    for level in _DIFFICULTIES:
        table.add_row(f"they win on {level}", _wins(games, level))
    table.add_row("median decisions, easy", _median(games, "easy", "decisions"))
    watched = [turns for game in games for turns in game.watched]
    long = sum(turns > LONG_WATCH for turns in watched)
    table.add_row("the player's falls", f"{len(watched):,}")
    table.add_row(f"  watching over {LONG_WATCH} turns", f"{long:,} ({_share(long, len(watched))})")
    table.add_row("  longest watch", str(max(watched, default="-")))
    return table


def _options(pack: Pack, games: list[Report]) -> Table:
    offered: Counter[tuple[Place, int]] = Counter()
    taken: Counter[tuple[Place, int]] = Counter()
    for game in games:
        offered.update(game.options_offered)
        taken.update(game.options_taken)
    table = Table("kingdom", "card", "option", box=box.SIMPLE, title="Options, when offered beside another")
    table.add_column("offered", justify="right")
    table.add_column("taken", justify="right")
    for chapter, kingdom in enumerate(pack.kingdoms):
        for card in CARD_IDS:
            for index, option in enumerate(kingdom.cards[card].choices):
                key = (chapter, card), index
                figures = f"{offered[key]:,}", _share(taken[key], offered[key])
                table.add_row(Text(kingdom.name.en), card, Text(option.label.en), *figures)
        table.add_section()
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
