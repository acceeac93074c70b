"""A house bot's rough odds in a duel, from the cards that its seat has not seen."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cache
from math import comb

from furtif.games.rest.cards import STRENGTH, Card, by_rank
from furtif.protocol.wire import Json

_AFTER_AN_ANSWER = 0.4
"""The chance to win all the same, once a lead has been answered."""


def rivals_in(view: Json) -> dict[int, Json]:
    """The other players who are still in, by seat."""
    players = enumerate(view["players"])
    return {seat: player for seat, player in players if player["position"] and seat != view["seat"]}


@cache
def holds_fewer(size: int, copies: int, held: int, unseen: int) -> float:
    """The chance that `held` of `unseen` cards include fewer than `size` of a rank's `copies`."""
    ways = sum(comb(copies, n) * comb(unseen - copies, held - n) for n in range(min(size, held + 1)))
    return ways / comb(unseen, held)


class Odds:
    """Against one opponent who holds `held` of the `unseen` cards. Ranks are taken as independent."""

    def __init__(self, unseen: Sequence[Card], held: int) -> None:
        copies = Counter(card[0] for card in unseen)
        held = max(0, min(held, len(unseen)))
        self._unanswered: dict[tuple[str, int], float] = {}
        for size in range(1, 5):
            chance = 1.0
            for rank in reversed(STRENGTH):
                chance *= holds_fewer(size, copies[rank], held, len(unseen))
                self._unanswered[rank, size] = chance
        self._has_king = 1 - holds_fewer(1, copies["K"], held, len(unseen))
        self._has_pair = 1 - self._unanswered["K", 2]

    def of_lead(self, rank: str, size: int, rest: Iterable[Card]) -> float:
        """The chance to win by leading a set and keeping `rest`."""
        unanswered = self._unanswered[rank, size]
        kept = by_rank(rest)
        if_blocked = self._of_defence(kept)
        comebacks = [self._unanswered[other, size] for other, group in kept.items() if len(group) >= size]
        if_answered = _AFTER_AN_ANSWER * (1 if "K" in kept else 0.3) + 0.5 * max(comebacks, default=0)
        return unanswered * (1 - self._has_king * (1 - if_blocked)) + (1 - unanswered) * if_answered

    def of_leading(self, hand: Sequence[Card]) -> float:
        return max(
            (
                self.of_lead(rank, len(group), (card for card in hand if card[0] != rank))
                for rank, group in by_rank(hand).items()
            ),
            default=0,
        )

    def of_defending(self, hand: Sequence[Card]) -> float:
        return self._of_defence(by_rank(hand))

    def _of_defence(self, groups: dict[str, list[Card]]) -> float:
        def best(size: int) -> float:
            fit = (STRENGTH[rank] + 1 for rank, group in groups.items() if len(group) >= size)
            return max(fit, default=0) / len(STRENGTH)

        answered = self._has_pair * best(2) + (1 - self._has_pair) * best(1) ** 4 * 0.6
        blocks = "K" in groups and len(groups) > 1
        return 0.8 * answered + (1 - answered) * blocks * (0.7 if best(2) else 0.4)
