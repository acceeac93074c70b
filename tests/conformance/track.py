"""Who crosses, dodges and fights whom once the moves are revealed (rules 6 to 8, 11, 12 and 14)."""

from itertools import combinations
from typing import NamedTuple


class Path(NamedTuple):
    old: int
    new: int
    stealthy: bool

    @property
    def momentum(self):
        return abs(self.new - self.old)


class Battle(NamedTuple):
    """Each list is slowest first, with ties in turn order."""

    leaders: list
    crossers: list
    bystanders: list


# Below, `paths` maps the living seats, in turn order, to their Path, and a pair is a frozenset of two seats.


def pairs(paths):
    return {frozenset(pair) for pair in combinations(paths, 2)}


def crossings(paths):
    return {
        frozenset((a, b))
        for (a, p), (b, q) in combinations(paths.items(), 2)
        if (p.old - q.old) * (p.new - q.new) < 0 or p.new == q.new
    }


def neighbours(paths):
    return {frozenset((a, b)) for (a, p), (b, q) in combinations(paths.items(), 2) if abs(p.new - q.new) <= 1}


def brawls(paths, crossed):
    crossers = set().union(*crossed)
    return {pair for pair in neighbours(paths) if pair & crossers}


def dodgeable(seat, paths, crossed):
    if not paths[seat].stealthy:
        return []
    crossers, near = set().union(*crossed), neighbours(paths)
    return [
        other
        for other in paths
        if paths[other].momentum < paths[seat].momentum
        and ({seat, other} in crossed or (other in crossers and {seat, other} in near))
    ]


def battles(paths, crossed, links):
    groups = []
    for link in links:
        touched = [group for group in groups if group & link]
        groups = [group for group in groups if not group & link] + [link.union(*touched)]

    all_crossers, order, found = set().union(*crossed), list(paths), []
    slowest_first = sorted(order, key=lambda seat: paths[seat].momentum)
    for group in groups:
        crossers = [seat for seat in slowest_first if seat in group & all_crossers]
        bystanders = [seat for seat in slowest_first if seat in group - all_crossers]
        leaders = [seat for seat in crossers if paths[seat].momentum == paths[crossers[-1]].momentum]
        found.append(Battle(leaders, crossers, bystanders))
    return sorted(found, key=lambda b: (-paths[b.leaders[0]].momentum, order.index(b.leaders[0])))
