"""A tournament's results as one HTML page. It has no script, and asks for no other file."""

from html import escape
from importlib.resources import files

from furtif.bots.tournament import replays
from furtif.bots.tournament.replays import Download
from furtif.bots.tournament.results import SAMPLED_LOSSES, Problem, Results, Standing
from furtif.bots.tournament.wording import notes, summary
from furtif.bots.wording import counted

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_MOST_SIDE_BY_SIDE = 16
"""With more entrants, the cross-table needs the page's whole width."""


def as_html(results: Results) -> str:
    standings, downloads = results.standings(), replays.downloads(results)
    style = (files(__package__) / "page.css").read_text("utf-8")
    kept = sum(map(len, downloads.values()))
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<link rel="icon" href="data:,">
<title>Furtif tournament</title>
<style>{style}</style>
</head>
<body>
<header><h1>{_headline(standings)}</h1><p>Furtif tournament of {escape(summary(results.plan))}</p></header>
<main class="{"side-by-side" if len(standings) <= _MOST_SIDE_BY_SIDE else "stacked"}">
<section id="standings">
<h2>Standings</h2>
<p>The dot is the win rate, and the bar its 95% interval. Where bars overlap, the order may be luck.</p>
<div class="line axis" aria-hidden="true">
<span class="plot"><span>0%</span><span>50%</span><span>100%</span></span></div>
<ol>{"".join(map(_standing, standings))}</ol>
{"".join(f"<p>{escape(note)}</p>" for note in notes(results))}
</section>
<section id="cross-table">
<h2>Cross-table</h2>
<p>The games that each row won against each column, of {results.plan.games:,}.
<span class="narrow">It scrolls sideways if it is too wide.</span></p>
{_cross_table(standings, results.plan.games)}
</section>
<section id="entrants">
<h2>Faults and replays</h2>
<p>This page holds {kept:,} replays: up to {SAMPLED_LOSSES} losses of each entrant to each other,
and {replays.MOST_BYTES / 1e6:g} MB at most. Watch one with <code>furtif replay FILE</code>,
or with “Open a replay file” on a Furtif server's home page.
Check it with <code>furtif verify FILE</code>.</p>
<div class="cards">{"".join(_entrant(line, standings, downloads) for line in standings)}</div>
</section>
</main>
</body>
</html>
"""


def _name(line: Standing) -> str:
    return f"<bdi>{escape(line.name)}</bdi>"


def _headline(standings: list[Standing]) -> str:
    first = [line for line in standings if line.rank == 1]
    if not first[0].wins:
        return "Nobody won a game"
    return (
        f"First place: {_name(first[0])}" if len(first) == 1 else f"{len(first)} entrants share first place"
    )


def _standing(line: Standing) -> str:
    share, low, high = (f"{each:.1%}" for each in line.rate)
    lost = line.record.games_lost_by_faults
    faults = f" <small>{counted(lost, 'fault')}</small>" if lost and not line.record.why_out else ""
    if line.record.why_out:
        plot, rate = '<span class="plot out">Out: see why</span>', "<small></small>"
    else:
        grid = "".join(f'<line x1="{x}%" x2="{x}%" y2="100%"/>' for x in range(0, 101, 25))
        plot = (
            f'<svg class="plot" aria-hidden="true">{grid}'
            f'<line class="interval" x1="{low}" x2="{high}" y1="50%" y2="50%"/>'
            f'<circle cx="{share}" cy="50%" r="0.3em"/></svg>'
        )
        rate = f"<small>{100 * line.rate.low:.0f}–{100 * line.rate.high:.0f}</small>"
    return (
        f'<li><a class="line{" first" if line.rank == 1 and line.wins else ""}" href="#entrant-{line.entry}">'
        f'<span class="rank">{line.rank}</span><span class="name">{_name(line)}{faults}</span>{plot}'
        f'<span class="rate"><b>{share}</b> {rate}</span></a></li>\n'
    )


def _cross_table(standings: list[Standing], games: int) -> str:
    def cell(line: Standing, other: Standing) -> str:
        if other is line:
            return "<td class=self></td>"
        wins = line.against[other.entry]
        lead = (wins - other.against[line.entry]) / games
        return f'<td class={"ahead" if lead > 0 else "behind"} style="--by:{abs(lead):.2f}">{wins:,}</td>'

    head = "".join(f'<th scope="col">{_name(line)}</th>' for line in standings)
    rows = "".join(
        f'<tr><th scope="row">{_name(line)}</th>{"".join(cell(line, other) for other in standings)}</tr>\n'
        for line in standings
    )
    return (
        '<div class="scroller" tabindex="0" role="region" aria-label="Cross-table">'
        f"<table><thead><tr><td></td>{head}</tr></thead><tbody>{rows}</tbody></table></div>"
    )


def _entrant(
    line: Standing, standings: list[Standing], downloads: dict[tuple[int, int], list[Download]]
) -> str:
    thinking = "" if line.record.mean_ms is None else f"; {line.record.mean_ms:,.2f} ms a decision"
    problems = "".join(map(_problem, line.record.problems))
    losses = "".join(
        f"<li><span>to {_name(other)}</span>{''.join(map(_link, links))}</li>"
        for other in standings
        if (links := downloads.get((other.entry, line.entry)))
    )
    details = f"<details><summary>Download its losses</summary><ul>{losses}</ul></details>" if losses else ""
    return (
        f'<article id="entrant-{line.entry}"><h3>{line.rank}. {_name(line)}</h3>'
        f"<p><small>Won {line.wins:,} of {line.games:,}{thinking}.</small></p>{problems}{details}</article>\n"
    )


def _problem(problem: Problem) -> str:
    details = f"<details><summary>Details</summary><pre>{escape(problem.traceback)}</pre></details>"
    return (
        f'<div class="problem"><p>{escape(problem.sentence)}</p>{details if problem.traceback else ""}</div>'
    )


def _link(download: Download) -> str:
    return f'<a download="{download.file_name}" href="{download.address}">game {download.number + 1}</a>'
