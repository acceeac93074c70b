"""The cards, and which of them may be played in a battle (rules 1 and 15 to 17)."""

from itertools import combinations

NUMBERS = "A23456789T"
WEAKEST_FIRST = "KQJA23456789T"
PACK = frozenset(rank + suit for rank in WEAKEST_FIRST for suit in "SHDC")
YIELD = {"type": "yield"}


def square(card):
    """The square that a card names, or None for a face."""
    return NUMBERS.index(card[0]) + 1 if card[0] in NUMBERS else None


def rejectable(taken):
    """The flips that do not place a player while these squares are taken (rule 2)."""
    return frozenset(card for card in PACK if square(card) is None or square(card) in taken)


def strikes(hand, sizes=(1, 2, 3, 4), ranks=WEAKEST_FIRST):
    return [
        {"type": "strike", "cards": list(cards)}
        for rank in ranks
        for size in sizes
        for cards in combinations(sorted(card for card in hand if card[0] == rank), size)
    ]


def leads(hand):
    return strikes(hand) or [YIELD]


def answers(hand, to_beat):
    strong_enough = WEAKEST_FIRST[WEAKEST_FIRST.index(to_beat[0][0]) :]
    blocks = [{"type": "block", "card": card} for card in sorted(hand) if card[0] == "K"]
    return strikes(hand, [len(to_beat)], strong_enough) or [*blocks, YIELD]
