"""The ways that a card or an option can turn out, one for each outcome of its luck."""

from typing import NamedTuple

from furtif.games.royaumes.resolving import damages
from furtif.protocol.adventure import Encounter


class Result(NamedTuple):
    combat: int
    trial: int
    heal: int
    xp: int
    items: frozenset[str]
    lost: frozenset[str]
    to_start: bool


_known: dict[tuple[int, int], tuple[Encounter, list[Result]]] = {}


def results(encounter: Encounter, held: set[str]) -> list[Result]:
    """All are equally likely. Kept by the encounter's identity, which holds since it is kept alive too."""
    key = id(encounter), sum([amount for item, amount in encounter.helped_by.items() if item in held])
    if key not in _known:
        if len(_known) > 8192:
            _known.clear()
        _known[key] = encounter, _work_out(encounter, held)
    return _known[key][1]


def _work_out(encounter: Encounter, held: set[str]) -> list[Result]:
    blows, items, lost = damages(encounter, held), frozenset(encounter.items), frozenset(encounter.lose_items)
    if not encounter.luck:
        return [Result(*blows[0], encounter.heal, encounter.xp, items, lost, encounter.to_start)]
    return [
        Result(
            *blow,
            encounter.heal + luck.heal,
            encounter.xp + luck.xp,
            items.union(luck.items),
            lost.union(luck.lose_items),
            encounter.to_start or luck.to_start,
        )
        for blow, luck in zip(blows, encounter.luck, strict=True)
    ]
