"""A hand as a battle sees it: how many cards of each rank. A rank is its strength, from 0 to 12."""

from collections.abc import Iterable
from functools import lru_cache

from furtif.games.rest.cards import DECK, STRENGTH, Card

Hand = int
"""One hexadecimal digit to a rank, so that a search can subtract from a hand and use it as a key."""
Strike = tuple[int, int]
"""How many cards, and of which rank."""

RANK = {card: STRENGTH[card[0]] for card in DECK}
RANKS = range(len(STRENGTH))
KING, TEN = RANKS[0], RANKS[-1]
ONE = [16**rank for rank in RANKS]

BEST_FIRST: list[Strike] = sorted(
    ((size, rank) for size in range(1, 5) for rank in RANKS),
    # Two kings are worth more as two blocks than as the weakest pair.
    key=lambda strike: (1, TEN - 1.5) if strike == (2, KING) else strike,
    reverse=True,
)


def hand_of(cards: Iterable[Card]) -> Hand:
    return sum(ONE[RANK[card]] for card in cards)


def copies(hand: Hand, rank: int) -> int:
    return hand >> 4 * rank & 15


@lru_cache(maxsize=1 << 12)
def sets_in(hand: Hand) -> tuple[Strike, ...]:
    """Each rank held, with all its cards, the best lead first."""
    held = ((size, rank) for rank in RANKS if (size := hand >> 4 * rank & 15))
    return tuple(sorted(held, key=_PLACE.__getitem__))


_PLACE = {strike: place for place, strike in enumerate(BEST_FIRST)}
