"""The chance to win the match from the end of a turn: a logistic function, fitted to played games."""

from functools import cache, lru_cache
from math import exp, log
from typing import NamedTuple

from furtif.games.rest.hard import weights
from furtif.games.rest.hard.hands import KING, RANKS, TEN, Hand, Strike, copies, sets_in
from furtif.games.rest.hard.track import SQUARES, chances
from furtif.games.rest.odds import holds_fewer
from furtif.games.rest.state import FATAL_WOUNDS

Traits = dict[str, float]

_ACE = 3
_LARGE_HAND = 12
"""Larger hands are too rare to fit, and count as this."""


class Prospect(NamedTuple):
    """The end of a turn, before the bot sees what it draws."""

    hand: Hand
    draws: int
    wounds: int
    square: int
    """0 when it is still to be flipped for."""
    stealthy: tuple[int, ...]
    """The squares named by the cards in hand that have the position's suit."""
    their_wounds: tuple[int, ...]
    """Of each rival still in."""
    their_cards: int
    their_square: int
    """0 when it is not known, or there are several rivals."""


def worth(prospect: Prospect) -> float:
    """`traits_of`, in scripts/fit_hard.py, must list the same traits."""
    hand, draws, wounds, square, stealthy, their_wounds, their_cards, their_square = prospect
    if wounds == FATAL_WOUNDS or not their_wounds:
        return float(not their_wounds)
    table = table_of(prospect)
    edge = _hand_score(table, hand, draws, their_cards)
    if square and their_square:
        edge += _score(table, traits_of_chase(hand, square, stealthy, their_square, their_cards))
    edge += _squares_score(table, square, their_square)
    return 1 / (1 + exp(-_standing_score(table, wounds, their_wounds) - stake_of(prospect) * edge))


def table_of(prospect: Prospect) -> str:
    return "duel" if len(prospect.their_wounds) == 1 else "crowd"


def stake_of(prospect: Prospect) -> float:
    """Cards and squares decide the next battle, which matters more when it may be the last."""
    return 0.55 + 0.25 * prospect.wounds + 0.2 * (prospect.their_wounds == (1,))


def traits_of_standing(wounds: int, their_wounds: tuple[int, ...]) -> Traits:
    if len(their_wounds) == 1:
        return {f"wounds_{wounds}_{their_wounds[0]}": 1}
    lives = FATAL_WOUNDS * len(their_wounds) - sum(their_wounds)
    return {f"wounds_{wounds}": 1, "their_lives": log(lives), "rivals": log(len(their_wounds))}


def traits_of_hand(hand: Hand, draws: int, their_cards: int) -> Traits:
    sets = sets_in(hand)
    best, second = _best_two(hand, their_cards)
    cards = min(sum(size for size, _ in sets) + draws, _LARGE_HAND)
    pairs = sum(size > 1 for size, rank in sets if rank != KING)
    king = copies(hand, KING) > 0
    return {
        "best": best,
        "best_squared": best**2,
        "second": second,
        "best_pair": max((rank / TEN for size, rank in sets if size > 1), default=0),
        "top_card": max((rank / TEN for _, rank in sets), default=0) ** 3,
        "pair": pairs > 0,
        "two_pairs": pairs > 1,
        "triple": any(size > 2 for size, _ in sets),
        "tens": copies(hand, TEN),
        "king": king,
        "two_kings": copies(hand, KING) > 1,
        "king_and_best": king * best,
        "king_and_second": king * second,
        "faces": sum(size for size, rank in sets if KING < rank < _ACE),
        "no_spare": not any(size == 1 and rank != KING for size, rank in sets),
        "cards": log(1 + cards),
        "draws": draws / 2,
        "draws_and_best": draws / 2 * best,
        "draws_and_king": draws / 2 * king,
        "draws_and_pairs": draws / 2 * pairs,
        "their_cards": log(1 + min(their_cards, _LARGE_HAND)),
    }


def traits_of_squares(square: int, their_square: int) -> Traits:
    traits: Traits = {}
    for whose, where in (("my", square), ("their", their_square)):
        offset = (where - 5.5) / 4.5
        traits |= {f"{whose}_height": offset, f"{whose}_edge": offset**2} if where else {f"{whose}_flip": 1}
    return traits


def traits_of_chase(
    hand: Hand, square: int, stealthy: tuple[int, ...], other: int, their_cards: int
) -> Traits:
    """What the cards in hand can do next turn, from these two squares."""
    best = _best_two(hand, their_cards)[0]
    spare = [chances(square, end or square, other) for end in _spare_squares(hand)]
    attack = max([each.lead - each.defend for each in spare], default=-0.3)
    exposure = min([each.defend + each.tie / 2 for each in spare], default=0.5)
    stealth = max([chances(square, end, other).lead for end in stealthy], default=0)
    threat = _threat(other, square)
    return {
        "attack": attack,
        "attack_and_best": attack * best,
        "exposure": exposure,
        "exposure_and_best": exposure * best,
        "stealth": stealth,
        "stealth_and_best": stealth * best,
        "threat": threat,
        "threat_and_best": threat * best,
        "reach": _threat(square, other),
        "gap": abs(square - other) / 9,
        "same_square": square == other,
    }


@lru_cache(maxsize=1 << 12)
def _spare_squares(hand: Hand) -> tuple[int, ...]:
    """Where the odd cards lead; 0 for a face."""
    return tuple(max(0, rank - _ACE + 1) for size, rank in sets_in(hand) if size == 1 and rank != KING)


@cache
def _threat(square: int, other: int) -> float:
    """The chance to lead with one of the three best cards for it."""
    return sum(sorted(chances(square, end, other).lead for end in SQUARES)[-3:]) / 3


@lru_cache(maxsize=1 << 12)
def _best_two(hand: Hand, their_cards: int) -> tuple[float, float]:
    held = min(max(their_cards - 1, 0), _LARGE_HAND)
    *_, second, best = sorted([0, 0, *(_unanswered(strike, held) for strike in sets_in(hand))])
    return best, second


@cache
def _unanswered(strike: Strike, held: int) -> float:
    """By `held` cards out of a typical 44, with ranks taken as independent."""
    size, rank = strike
    return holds_fewer(size, 4 - size, held, 44) * holds_fewer(size, 4, held, 44) ** len(RANKS[rank + 1 :])


def _score(table: str, traits: Traits) -> float:
    fitted = weights.WORTH[table]
    return sum([fitted.get(name, 0) * amount for name, amount in traits.items()])


@lru_cache(maxsize=1 << 12)
def _hand_score(table: str, hand: Hand, draws: int, their_cards: int) -> float:
    return _score(table, traits_of_hand(hand, draws, their_cards))


@cache
def _squares_score(table: str, square: int, their_square: int) -> float:
    return _score(table, traits_of_squares(square, their_square))


@cache
def _standing_score(table: str, wounds: int, their_wounds: tuple[int, ...]) -> float:
    return _score(table, traits_of_standing(wounds, their_wounds))
