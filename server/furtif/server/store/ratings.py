"""How a rated match moves its entrants: the Plackett-Luce model of `openskill`. See docs/ladder.md."""

from collections.abc import Mapping, Sequence

from furtif.protocol.games import DEFAULT_GAME
from furtif.server.store.interface import Standing

START = 1000
NEW = Standing("", 25.0, 25 / 3, START, 0, 0, 0)
"""An entrant who has played no game. These are the model's own defaults."""
_POINTS_A_MU = 40
_SETTLED_SIGMA = 4.2

HOUSE_CEILINGS = {"easy": 1200, "normal": 1350, "hard": 1500}
"""By level: the highest rating that games against that house bot lead to."""
REACH = 250
"""How far above a picked opponent's rating games against them lead."""
_LEAST_PICKED_SIGMA = 6.0


def prefix_of(game: str) -> str:
    """Each game has its own ladder. All are in one table, where this starts each entrant's key."""
    return "" if game == DEFAULT_GAME else f"{game}:"


def changes_of(digest: str, standings: Sequence[Standing]) -> list[tuple[int, str, str]]:
    """For the histories: each entrant's change in that game, its digest, and their id."""
    return [(each.change, digest, each.entrant.rpartition(":")[2]) for each in standings]


def is_provisional(standing: Standing) -> bool:
    return standing.sigma > _SETTLED_SIGMA


def after(
    before: Mapping[str, Standing], places: Sequence[tuple[str, int]], picked: bool = False
) -> list[Standing]:
    """`before` lacks those who are new. House bots of one level are one entrant, in however many seats."""
    from openskill.models import PlackettLuce

    model = PlackettLuce()
    priors = [before.get(entrant, NEW)._replace(entrant=entrant) for entrant, _ in places]
    rated = model.rate(
        [[model.rating(each.mu, each.sigma)] for each in priors], ranks=[place for _, place in places]
    )
    standings: dict[str, Standing] = {}
    for (entrant, place), prior, (posterior,) in zip(places, priors, rated, strict=True):
        so_far = standings.get(entrant, prior)
        mu, sigma = so_far.mu + posterior.mu - prior.mu, posterior.sigma
        if picked and not _house_ceiling(entrant):
            others = (each for each in priors if each is not prior)
            ceiling = max(_house_ceiling(each.entrant) or each.rating + REACH for each in others)
            mu, sigma = _held_back(prior, mu, sigma, ceiling)
        rating, wins = round(_points(mu, sigma)), so_far.wins + (place == 0)
        standings[entrant] = Standing(
            entrant, mu, sigma, rating, rating - prior.rating, so_far.games + 1, wins
        )
    return list(standings.values())


def _points(mu: float, sigma: float) -> float:
    """Cautious: it is what the entrant is almost surely worth, so a few lucky games top no ladder."""
    return START + _POINTS_A_MU * (mu - 3 * sigma)


def _house_ceiling(entrant: str) -> int | None:
    return HOUSE_CEILINGS.get(entrant.rpartition(":")[2])


def _held_back(prior: Standing, mu: float, sigma: float, ceiling: int) -> tuple[float, float]:
    """Against picked opponents, a loss counts in full, but a gain stops at the ceiling.

    Nor does the rating settle: a smaller sigma is worth points too, and would come from mere repetition.
    """
    sigma = max(sigma, min(prior.sigma, _LEAST_PICKED_SIGMA))
    old, new = _points(prior.mu, prior.sigma), _points(mu, sigma)
    share = 1 if new <= max(old, ceiling) else max(0, ceiling - old) / (new - old)
    return prior.mu + share * (mu - prior.mu), prior.sigma + share * (sigma - prior.sigma)
