"""The policy that finishes imagined matches: rules of thumb that take a few microseconds.

It looks for a fight that it will lead, which keeps games short. To be fast it reads the state and not a view,
but only the seat's own hand and what lies on the table.
"""

from functools import cache
from random import Random

from furtif.games.rest.cards import DECK, SQUARE, Card
from furtif.games.rest.hard.hands import BEST_FIRST, KING, RANK, TEN
from furtif.games.rest.hard.track import Chances, chances
from furtif.games.rest.state import State
from furtif.protocol.wire import Json

_PLACE = {strike: place for place, strike in enumerate(BEST_FIRST)}
_ARMED, _UNARMED = Chances(lead=1.0, tie=0.5, defend=0.0), Chances(lead=0.3, tie=0.0, defend=-0.6)
"""What each way into a battle is worth, with a pair in hand and with none. Keeping clear is worth nothing."""
_KEEPING_A_KING, _KEEPING_A_TEN, _KEEPING_A_SET = 0.9, 0.8, 1.2
_WHIM = 0.1
"""Noise on a move's worth, so that close calls go either way."""


def choose(state: State, rng: Random, seat: int) -> Json:
    decision = state.decisions[seat]
    legal = decision.legal
    if len(legal) == 1:
        return legal[0]
    if decision.kind == "move":
        return legal[_best_move(state, rng, seat)]
    if legal[0]["type"] != "strike":  # block, or dodge nobody
        return legal[0]
    best, best_place = legal[0], len(_PLACE)
    for strike in legal:
        cards = strike["cards"]
        if (place := _PLACE[len(cards), RANK[cards[0]]]) < best_place:
            best, best_place = strike, place
    return best


def _best_move(state: State, rng: Random, seat: int) -> int:
    """An index into the hand. Of the rivals, it minds only the one before it."""
    me, rival = state.players[seat], seat - 1
    while not (theirs := state.players[rival].position):
        rival -= 1
    assert me.position
    ranks = "".join(me.hand)[::2]
    worth_of = _worths(SQUARE[me.position], SQUARE[theirs], len(set(ranks)) < len(ranks))
    best, most = 0, -9.0
    for index, card in enumerate(me.hand):
        worth = worth_of[card]
        if worth + _WHIM > most:
            worth += _WHIM * rng.random() - (_KEEPING_A_SET if ranks.count(card[0]) > 1 else 0)
            if worth > most:
                best, most = index, worth
    return best


@cache
def _worths(start: int, rivals: int, is_armed: bool) -> dict[Card, float]:
    """Of moving with each card, from one square against a rival on another."""
    worths, weights = {}, _ARMED if is_armed else _UNARMED
    for card in DECK:
        lead, tie, defend = chances(start, SQUARE.get(card, start), rivals)
        keeping = _KEEPING_A_KING if RANK[card] == KING else _KEEPING_A_TEN * (RANK[card] / TEN) ** 2
        worths[card] = weights.lead * lead + weights.tie * tie + weights.defend * defend - keeping
    return worths
