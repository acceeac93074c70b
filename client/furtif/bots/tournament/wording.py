"""The sentences that the terminal and the page share."""

from furtif.bots.arena.series import MOST_DECISIONS
from furtif.bots.tournament.plan import Plan
from furtif.bots.tournament.results import Results
from furtif.bots.wording import counted


def summary(plan: Plan) -> str:
    games = counted(plan.games, "game")
    return f"{len(plan.entries)} entrants: {games} a pair, {plan.total_games:,} in all, seed {plan.seed}"


def notes(results: Results) -> list[str]:
    """What else a reader of the standings should know."""
    lines = []
    if any(record.why_out for record in results.records):
        lines.append("All games against an entrant that is out count as wins.")
    if results.plan.games % 2:
        lines.append("The number of games is odd, so each pair played its last deal from one seat only.")
    if unfinished := results.unfinished:
        lines.append(
            f"Nobody won {counted(unfinished, 'game')}, of pairs that reached {MOST_DECISIONS:,} decisions."
        )
    return lines
