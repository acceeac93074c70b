"""The 52 cards, and the sets that a hand can play."""

from collections.abc import Iterable, Sequence
from itertools import combinations

from furtif.protocol import rest

Card = str

RANKS, SUITS, DECK = rest.RANKS, rest.SUITS, rest.DECK

SQUARE = {card: RANKS.index(card[0]) + 1 for card in DECK if card[0] not in "JQK"}
"""Rule 1. Faces are not in it."""
STRENGTH = {rank: strength for strength, rank in enumerate("KQJA23456789T")}
"""Rule 15, by rank."""
HAND_ORDER = {card: index for index, card in enumerate(DECK)}.__getitem__


def by_rank(hand: Iterable[Card]) -> dict[str, list[Card]]:
    groups: dict[str, list[Card]] = {}
    for card in hand:
        groups.setdefault(card[0], []).append(card)
    return groups


def leads(hand: Iterable[Card]) -> list[list[Card]]:
    """Rule 15: one to four cards of one rank."""
    sets = []
    for group in by_rank(hand).values():
        if len(group) == 1:
            sets.append(group)
        else:
            sets += [sorted(cards) for size in range(len(group)) for cards in combinations(group, size + 1)]
    return sets


def answers(hand: Iterable[Card], to_beat: Sequence[Card]) -> list[list[Card]]:
    """Rule 15: as many cards, of one rank, at least as strong."""
    needed = STRENGTH[to_beat[0][0]]
    size = len(to_beat)
    sets: list[list[Card]] = []
    for rank, group in by_rank(hand).items():
        if len(group) >= size and STRENGTH[rank] >= needed:
            sets += map(sorted, combinations(group, size))
    return sets
