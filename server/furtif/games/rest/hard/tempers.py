"""How a rival picks a move. Each is taken to be of one of three tempers, and their play tells which.

`bold` is fitted to the `normal` bot, `shrewd` to this one, and `careless` plays any card.
"""

from collections.abc import Mapping
from functools import cache, lru_cache
from math import exp, log, prod
from statistics import fmean

from furtif.games.rest.cards import DECK, SQUARE, Card
from furtif.games.rest.crossing import ki
from furtif.games.rest.hard import weights
from furtif.games.rest.hard.hands import KING, RANK, TEN
from furtif.games.rest.hard.memory import Move, Rival
from furtif.games.rest.hard.track import chances
from furtif.protocol.wire import Json

BOLD, SHREWD, CARELESS = "bold", "shrewd", "careless"
_PRIOR = {BOLD: 0.5, SHREWD: 0.35, CARELESS: 0.15}
_MOVES_RECALLED = 6
_OTHER_CARDS = 4
_SLIPS = 0.1
"""The share of anybody's moves that fit no temper. It keeps one odd move from settling the matter."""


def whereabouts(view: Json, seat: int) -> tuple[Card, tuple[int, ...]]:
    """A seat's position card, and the squares of the others."""
    squares = [player["square"] for other, player in enumerate(view["players"]) if other != seat]
    return view["players"][seat]["position"], tuple(square for square in squares if square)


def traits_of_move(move: Move, armed: bool) -> dict[str, float]:
    """`armed` is whether the hand holds a pair or better."""
    card, start = move.card, SQUARE[move.position]
    end, rank = SQUARE.get(card, start), RANK[card]
    lead, tie, defend = (
        fmean(each) for each in zip(*(chances(start, end, o) for o in move.others), strict=True)
    )
    stealthy = card in SQUARE and card[1] == move.position[1]
    return {
        "lead_armed" if armed else "lead": lead,
        "defend_armed" if armed else "defend": defend,
        "tie": tie,
        "stealth_armed" if armed else "stealth": stealthy * lead,
        "ki": (ki(abs(end - start)) - 1) * (1 - lead - tie - defend),
        "momentum": abs(end - start) / 9,
        "edge": abs(end - 5.5) / 4.5,
        "face": card not in SQUARE,
        "king": rank == KING,
        "ten": rank == TEN,
        "strength_armed" if armed else "strength": (rank / TEN) ** 2,
    }


def traits_of_set(copies: int) -> dict[str, float]:
    """Of a move that takes one of so many cards of its rank."""
    return {"breaks_pair": copies == 2, "breaks_more": copies > 2}


def _appeal(temper: str, traits: Mapping[str, float]) -> float:
    fitted = weights.TEMPERS.get(temper, {})
    return exp(sum(fitted.get(name, 0) * amount for name, amount in traits.items()))


RELUCTANCE = {temper: [_appeal(temper, traits_of_set(copies)) for copies in range(5)] for temper in _PRIOR}
"""By temper and by copies held, a factor on a card's appeal."""


def appeals(temper: str, position: Card, others: tuple[int, ...], armed: bool) -> dict[Card, float]:
    """A card is played in proportion to its appeal."""
    each = [_appeals_against(temper, position, other, armed) for other in others]
    if len(each) == 1:
        return each[0]
    # Traits are means over the others, so appeals are geometric means.
    products = map(prod, zip(*(appeal.values() for appeal in each), strict=True))
    return {card: product ** (1 / len(each)) for card, product in zip(DECK, products, strict=True)}


@cache
def _appeals_against(temper: str, position: Card, other: int, armed: bool) -> dict[Card, float]:
    by_kind = {(card[0], card[1] == position[1]): card for card in DECK}
    appeal = {
        kind: _appeal(temper, traits_of_move(Move(card, position, (other,)), armed))
        for kind, card in by_kind.items()
    }
    return {card: appeal[card[0], card[1] == position[1]] for card in DECK}


def tempers_of(rival: Rival) -> dict[str, float]:
    """The chance of each, by Bayes's rule."""
    odds = dict(_PRIOR)
    for move in rival.moves[-_MOVES_RECALLED:]:
        for temper in odds:
            odds[temper] *= _likelihood(temper, move)
    for size, rank in rival.leads[-_MOVES_RECALLED:]:
        odds[CARELESS] *= 0.2 if size > 1 else 0.5 if rank >= TEN - 1 else 1.5 if rank >= TEN - 3 else 5
    total = sum(odds.values())
    return {temper: each / total for temper, each in odds.items()}


@lru_cache(maxsize=1 << 12)
def _likelihood(temper: str, move: Move) -> float:
    """Next to that of a card picked at random, and whatever else the hand held."""
    if temper == CARELESS:
        return 1
    appeal = appeals(temper, move.position, move.others, True)
    rest = _OTHER_CARDS * exp(fmean(map(log, appeal.values())))
    picked = [each / (each + rest) for each in appeal.values()]
    return _SLIPS + (1 - _SLIPS) * picked[DECK.index(move.card)] / fmean(picked)
