"""How a rated match moves its entrants: the Plackett-Luce model of `openskill`."""

from collections.abc import Mapping, Sequence

from furtif.protocol.games import DEFAULT_GAME
from furtif.server.store.interface import Standing

START = 1000
_POINTS_A_MU = 40


def prefix_of(game: str) -> str:
    """Each game has its own ladder. All are in one table, where this starts each entrant's key."""
    return "" if game == DEFAULT_GAME else f"{game}:"


def changes_of(digest: str, standings: Sequence[Standing]) -> list[tuple[int, str, str]]:
    """For the histories: each entrant's change in that game, its digest, and their id."""
    return [(each.change, digest, each.entrant.rpartition(":")[2]) for each in standings]


def after(before: Mapping[str, Standing], places: Sequence[tuple[str, int]]) -> list[Standing]:
    """`before` lacks those who are new. House bots of one level are one entrant, in however many seats."""
    from openskill.models import PlackettLuce

    model = PlackettLuce()
    new = Standing("", model.mu, model.sigma, START, 0, 0, 0)
    priors = [before.get(entrant, new) for entrant, _ in places]
    rated = model.rate(
        [[model.rating(each.mu, each.sigma)] for each in priors], ranks=[place for _, place in places]
    )
    standings: dict[str, Standing] = {}
    for (entrant, place), prior, (posterior,) in zip(places, priors, rated, strict=True):
        so_far = standings.get(entrant, prior)
        mu = so_far.mu + posterior.mu - prior.mu
        # Cautious: it is what the entrant is almost surely worth, so a few lucky games top no ladder.
        rating = START + round(_POINTS_A_MU * (mu - 3 * posterior.sigma))
        wins = so_far.wins + (place == 0)
        standings[entrant] = Standing(
            entrant, mu, posterior.sigma, rating, rating - prior.rating, so_far.games + 1, wins
        )
    return list(standings.values())
