"""A tournament's results for programs, as JSON, and for spreadsheets, as CSV."""

import csv
import io
import json
import locale
import re
from contextlib import suppress

from furtif.bots.arena.names import as_typed
from furtif.bots.tournament.results import Record, Results, Standing
from furtif.protocol.wire import Json

FORMAT = 1

_NOT_TEXT = re.compile(
    r"[=+@＝＋－＠(.,$€£#\d-]|(true|false|vrai|faux)$"
    r"|(jan|f[eé][bv]|ma[ryi]|a[pv]r|ju[nli]|a[uo]|sep|oct|nov|d[eé]c)\D*\d+$",
    re.IGNORECASE,
)
"""How a cell starts that a spreadsheet may take for a formula, a number, a truth value or a date."""
_FORMULA_AFTER_A_SEPARATOR = re.compile(r"(?<=[,;])(?=[\s\"]*[=+@-])")
"""A spreadsheet that expects the other separator would start a cell there."""


def as_json(results: Results) -> str:
    plan, standings = results.plan, results.standings()
    report = {
        "format": FORMAT,
        "game": plan.setup.game.name,
        "options": plan.setup.options.model_dump(),
        "seed": plan.seed,
        "time_limit": plan.time_limit,
        "games_a_pair": plan.games,
        "games": plan.total_games,
        "unfinished": results.unfinished,
        "standings": [_line(results, line, standings) for line in standings],
        # Apart, since a time, or the line that a bot is stuck at, differs between two runs.
        "details": {line.name: _details(line.record) for line in standings},
    }
    return json.dumps(report, indent=2)


def _line(results: Results, line: Standing, standings: list[Standing]) -> Json:
    return {
        "rank": line.rank,
        "name": line.name,
        "player": as_typed(results.plan.entries[line.entry].entrant),
        "wins": line.wins,
        "games": line.games,
        "win_rate": round(line.rate.share, 4),
        "interval": [round(line.rate.low, 4), round(line.rate.high, 4)],
        "wins_against": {other.name: line.against[other.entry] for other in standings if other is not line},
        "out": line.record.why_out,
        "faults": line.record.games_lost_by_faults,
    }


def _details(record: Record) -> Json:
    fields = "kind", "where", "cause", "traceback"
    return {
        "mean_ms": record.mean_ms and round(record.mean_ms, 3),
        "faults": [
            {name: getattr(each.first, name) for name in fields} | {"count": each.games}
            for each in record.faults.values()
        ],
    }


def as_csv(results: Results, decimal_point: str) -> str:
    """As Excel writes it: a byte order mark, and semicolons where the decimal point is a comma."""
    standings, text = results.standings(), io.StringIO()
    writer = csv.writer(text, delimiter=";" if decimal_point == "," else ",")
    against = [_as_text(f"wins against {line.name}") for line in standings]
    writer.writerow(
        ["rank", "name", "wins", "games", "win rate", "95% low", "95% high", *against, "problems"]
    )
    for line in standings:
        rates = [f"{each:.4f}".replace(".", decimal_point) for each in line.rate]
        wins = [line.against.get(other.entry) for other in standings]
        problems = _as_text(" | ".join(each.sentence for each in line.record.problems))
        writer.writerow([line.rank, _as_text(line.name), line.wins, line.games, *rates, *wins, problems])
    return f"\ufeff{text.getvalue()}"


def local_decimal_point() -> str:
    before = locale.setlocale(locale.LC_NUMERIC)
    with suppress(locale.Error):  # the environment names a locale that is not installed
        locale.setlocale(locale.LC_NUMERIC, "")
    point = locale.localeconv()["decimal_point"]
    locale.setlocale(locale.LC_NUMERIC, before)
    return point


def _as_text(cell: str) -> str:
    """An apostrophe keeps a cell from being anything but text."""
    return ("'" if _NOT_TEXT.match(cell) else "") + _FORMULA_AFTER_A_SEPARATOR.sub("'", cell)
