"""The geometry of a turn: who crosses, who may dodge, and who fights whom."""

from collections.abc import Collection, Mapping
from functools import cache

from furtif.games.rest.cards import SQUARE, Card
from furtif.games.rest.state import Group, Path

Pair = tuple[int, int]


@cache
def path_of(position: Card, card: Card | None) -> Path:
    """Rules 5, 6 and 8."""
    start = SQUARE[position]
    if card is None or card not in SQUARE:
        return Path(card, start, start, 0, False)
    end = SQUARE[card]
    return Path(card, start, end, abs(end - start), card[1] == position[1])


def crosses(a: Path, b: Path) -> bool:
    """Rule 7."""
    return (a.start - b.start) * (a.end - b.end) < 0 or a.end == b.end


def are_neighbours(a: Path, b: Path) -> bool:
    return abs(a.end - b.end) <= 1


def ki(momentum: int) -> int:
    """Rule 9."""
    return 2 if momentum <= 2 else 1


def seats_in(pairs: Collection[Pair]) -> set[int]:
    return {seat for pair in pairs for seat in pair}


def may_dodge(seat: int, paths: Mapping[int, Path], crossings: Collection[Pair]) -> list[int]:
    """Rule 8: the slower opponents who threaten a stealthy player."""
    mine = paths[seat]
    if not mine.stealthy or not crossings:
        return []
    crossers = seats_in(crossings)
    return sorted(
        other
        for other, theirs in paths.items()
        if theirs.momentum < mine.momentum
        and (crosses(mine, theirs) or (other in crossers and are_neighbours(mine, theirs)))
    )


def battle_groups(
    paths: Mapping[int, Path], crossings: Collection[Pair], dodges: Collection[Pair], brawl: bool
) -> list[Group]:
    """Rules 11 and 12. `paths` is in turn order, and `crossings` has no dodged pair left."""
    if not crossings:
        return []
    if len(paths) == 2:  # nobody else to draw in: a short cut that speeds up play-outs
        (a, first), (b, second) = paths.items()
        leaders = (
            [a, b] if first.momentum == second.momentum else [a if first.momentum > second.momentum else b]
        )
        return [Group([a, b], [], leaders)]
    crossers = seats_in(crossings)
    links = list(crossings)
    if brawl:
        links += [
            (a, b)
            for a in crossers
            for b in paths
            if are_neighbours(paths[a], paths[b]) and (a, b) not in dodges and (b, a) not in dodges
        ]
    linked = {seat: frozenset([seat]) for seat in paths}
    for a, b in links:
        merged = linked[a] | linked[b]
        linked.update(dict.fromkeys(merged, merged))
    # The sort is stable, so each group is met at its leader, in the order that they are fought.
    fastest_first = sorted((seat for seat in paths if seat in crossers), key=lambda s: -paths[s].momentum)
    groups = []
    for fighters in dict.fromkeys(linked[seat] for seat in fastest_first):
        crossing = [seat for seat in paths if seat in fighters and seat in crossers]
        most = max(paths[seat].momentum for seat in crossing)
        bystanders = [seat for seat in paths if seat in fighters and seat not in crossers]
        groups.append(Group(crossing, bystanders, [s for s in crossing if paths[s].momentum == most]))
    return groups


def fighting_order(group: Group, leader: int, paths: Mapping[int, Path]) -> tuple[int, ...]:
    """Rule 14."""
    if len(group.crossers) == 2 and not group.bystanders:
        return leader, sum(group.crossers) - leader

    def slowest_first(seats: list[int]) -> list[int]:
        return sorted((seat for seat in seats if seat != leader), key=lambda seat: paths[seat].momentum)

    return (leader, *slowest_first(group.crossers), *slowest_first(group.bystanders))
