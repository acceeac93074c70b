"""Runs a tournament in its folder, and prints and writes its results."""

import sys
from pathlib import Path

import typer
from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table
from rich.text import Text

from furtif.bots.program import Program
from furtif.bots.tournament import exports, page, wording
from furtif.bots.tournament.fingerprints import fingerprint
from furtif.bots.tournament.plan import Plan
from furtif.bots.tournament.results import Results, Standing
from furtif.bots.tournament.round_robin import RoundRobin
from furtif.bots.tournament.saved_games import saved_games
from furtif.bots.wording import counted
from furtif.system.failure import Failure

_LONGEST_ROW_TITLE = 18
_MOST_LINES = 20
"""Of a traceback."""


def run(plan: Plan, folder: Path, fresh: bool, jobs: int | None, as_json: bool) -> None:
    with saved_games(folder / "games.db") as saved:
        if fresh:
            saved.forget_all()
        for entry in saved.note_entries(plan.entries):
            _tell(f"{entry.name} was edited since the last run, so its old games do not count.")
        if kept := saved.count(plan):
            _tell(
                f"Going on from the {counted(kept, 'game')} saved in {folder}; --fresh would play them again."
            )
        elif not saved.is_empty:
            _tell(f"The games saved in {folder} are of other bots or settings, so this starts from none.")
        try:
            results = RoundRobin(plan, saved, jobs, _tell).play()
        except KeyboardInterrupt:
            games = counted(saved.count(plan), "game")
            _tell(f"furtif: interrupted with {games} saved; the same command goes on")
            raise typer.Exit(130) from None
        try:
            _write(results, folder)
        finally:  # a file that is open in a spreadsheet must not cost the standings
            if as_json:
                print(exports.as_json(results))
            else:
                _show(results)
    _tell(f"Open {folder / 'results.html'}. Beside it are results.csv and results.json.")
    for entry in plan.entries:
        if fingerprint(entry.entrant) != entry.fingerprint:
            _tell(
                f"{entry.name} was edited while it played. Run the same command again to play its games anew."
            )


def _tell(line: str) -> None:
    print(line, file=sys.stderr)  # a progress bar replaces the stream, to keep lines above itself


def _write(results: Results, folder: Path) -> None:
    texts = {
        "results.html": page.as_html(results),
        "results.json": exports.as_json(results),
        "results.csv": exports.as_csv(results, exports.local_decimal_point()),
    }
    for name, text in texts.items():
        try:
            (folder / name).write_text(text, encoding="utf-8", errors="replace", newline="")
        except OSError as error:
            raise Failure(
                f"cannot write {folder / name}: {error.strerror}. The games are saved for the same command"
            ) from None


def _show(results: Results) -> None:
    console, standings = Console(highlight=False), results.standings()
    print(wording.summary(results.plan))
    table = Table(box=box.SIMPLE, collapse_padding=True)
    table.add_column("", justify="right")
    table.add_column("player", overflow="fold")
    for title in ("wins", "rate (95% interval)", "ms a decision", "faults"):
        table.add_column(title, justify="right", min_width=len(title))
    for line in standings:
        record = line.record
        table.add_row(
            str(line.rank),
            Text(line.name),
            f"{line.wins:,}",
            Text("out", "red") if record.why_out else str(line.rate),
            "-" if record.mean_ms is None else f"{record.mean_ms:,.2f}",
            f"{record.games_lost_by_faults:,}",
        )
    console.print(table)
    print(f"The games that each row won against each column, of {results.plan.games:,}:")
    for block in _cross_table(standings, results.plan.games, console.width):
        console.print(block)
    for note in wording.notes(results):
        print(note)
    for line in standings:
        _show_problems(line, isinstance(results.plan.entries[line.entry].entrant, Program))


def _show_problems(line: Standing, is_program: bool) -> None:
    if problems := line.record.problems:
        print(f"{line.name}:")
    for problem in problems:
        print(f"  {problem.sentence}")
        if is_program:  # only its own last words name the cause
            for each in problem.traceback.splitlines()[-_MOST_LINES:]:
                print(f"    {each}")


def _cross_table(standings: list[Standing], games: int, width: int) -> list[Table]:
    """In as many blocks of columns as the width needs."""
    digits = len(str(len(standings)))
    titles = [f"{place:{digits}} {line.name}" for place, line in enumerate(standings, 1)]
    title_width = min(_LONGEST_ROW_TITLE, max(map(cell_len, titles)))
    fitting = max(1, (width - title_width - 4) // (max(digits, len(str(games))) + 2))
    blocks = []
    for start in range(0, len(standings), fitting):
        columns = standings[start : start + fitting]
        blocks.append(table := Table(box=box.SIMPLE, collapse_padding=True))
        table.add_column(max_width=_LONGEST_ROW_TITLE, no_wrap=True)
        for place, _ in enumerate(columns, start + 1):
            table.add_column(str(place), justify="right")
        for title, line in zip(titles, standings, strict=True):
            table.add_row(Text(title), *(_cell(line, other) for other in columns))
    return blocks


def _cell(line: Standing, other: Standing) -> Text:
    if other is line:
        return Text("-")
    wins = line.against[other.entry]
    return Text(str(wins), "green" if wins > other.against[line.entry] else "")
