"""Who plays, and all else that decides a tournament's games."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version
from typing import NamedTuple

from furtif.bots.arena.names import as_typed, distinct_names
from furtif.bots.arena.series import Entrant, GameSetup, Series
from furtif.bots.tournament.batches import Pair
from furtif.bots.tournament.fingerprints import fingerprint
from furtif.protocol.deals import hash_of

_FURTIF_VERSION = version("furtif")


class Entry(NamedTuple):
    """An entrant in a tournament."""

    entrant: Entrant
    name: str
    key: str
    """The same from run to run, whoever else enters; the name may not be."""
    fingerprint: str


def entries_of(entrants: Sequence[Entrant]) -> list[Entry]:
    """Sorted, so that the order on the command line changes nothing."""
    entrants, copies, entries = sorted(entrants, key=as_typed), Counter[Entrant](), []
    for entrant, name in zip(entrants, distinct_names(entrants), strict=True):
        copies[entrant] += 1
        key = hash_of(f"{as_typed(entrant)!a}:{copies[entrant]}")
        entries.append(Entry(entrant, name, key, fingerprint(entrant)))
    return entries


@dataclass(frozen=True)
class Plan:
    setup: GameSetup
    entries: list[Entry]
    games: int
    """For each pair. All pairs play the same deals."""
    seed: int
    time_limit: float

    @property
    def total_games(self) -> int:
        return len(self.entries) * (len(self.entries) - 1) // 2 * self.games

    def series(self, pair: Sequence[int]) -> Series:
        entrants = [self.entries[index].entrant for index in pair]
        return Series(
            self.setup, entrants, self.seed, self.time_limit, keeps_inputs=True, ends_at_a_fault=True
        )

    def key_of(self, pair: Pair) -> str:
        """Two pairs with the same key play the same games, so a saved game stands for as long as its key."""
        game, options, _ = self.setup
        rules = [_FURTIF_VERSION, game.name, game.rules_version, options.model_dump()]
        bots = [(self.entries[index].key, self.entries[index].fingerprint) for index in pair]
        return hash_of(json.dumps([rules, self.seed, self.time_limit, bots]))[:32]
