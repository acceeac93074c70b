"""Searches a battle in every world at once.

A set of worlds is an integer, with a bit for each. A rival's turn splits the set by what they would play.
On its own turn the bot makes one choice for the whole set, as it must at the table, where it cannot tell
those worlds apart.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache

from furtif.games.rest.hard.hands import BEST_FIRST, KING, ONE, RANK, RANKS, Hand, Strike, copies, sets_in
from furtif.games.rest.hard.tempers import CARELESS
from furtif.games.rest.hard.worlds import World

Worlds = int
Order = tuple[int, ...]
"""The seats in a battle, from the one whose turn it is."""

LEAD: Strike = (0, 0)
"""What there is to beat when a lead is due."""

_CHOICES = 4
_ENOUGH_WORLDS = 5
"""With fewer, the best choice would be the one that happens to suit the sample."""
_ANY_OLD_WAY: list[Strike] = [
    (size, rank) for size in range(1, 5) for rank in (8, 2, 11, 5, 1, 9, 4, 12, 7, 3, 10, 6, 0)
]
_BITS_A_HAND = 4 * len(RANKS)


class Rivals:
    """What each rival would play, in each world."""

    def __init__(self, worlds: Sequence[World]) -> None:
        self.everywhere: Worlds = (1 << len(worlds)) - 1
        self._holds: dict[int, list[list[Worlds]]] = {}
        """By seat, rank and number: where the hand has at least so many."""
        self._careless: dict[int, Worlds] = {}
        self._leads: dict[tuple[int, bool], list[Strike]] = {}
        for seat in worlds[0]:
            holds = self._holds[seat] = [[0] * 9 for _ in RANKS]
            careless = 0
            for index, world in enumerate(worlds):
                cards, counts, temper = world[seat]
                bit = 1 << index
                for card in cards:
                    rank = RANK[card]
                    holds[rank][counts[rank]] |= bit
                if temper == CARELESS:
                    careless |= bit
            for at_least in holds:
                for count in (3, 2, 1):
                    at_least[count] |= at_least[count + 1]
            self._careless[seat] = careless
            for care in (True, False):
                self._leads[seat, care] = [
                    (size, rank) for size, rank in _allowed(LEAD, care) if holds[rank][size]
                ]

    def plays(
        self, seat: int, spent: Hand, to_beat: Strike, worlds: Worlds
    ) -> tuple[dict[Strike, Worlds], Worlds]:
        """Each strike and where it is made, then where none can be."""
        holds, careless = self._holds[seat], worlds & self._careless[seat]
        strikes: dict[Strike, Worlds] = {}
        stuck = 0
        for left, care in ((worlds ^ careless, True), (careless, False)):
            if not left:
                continue
            for strike in _allowed(to_beat, care) if to_beat != LEAD else self._leads[seat, care]:
                size, rank = strike
                if able := left & holds[rank][size + (spent >> 4 * rank & 15)]:
                    strikes[strike] = strikes.get(strike, 0) | able
                    left ^= able
                    if not left:
                        break
            stuck |= left
        return strikes, stuck

    def with_a_king(self, seat: int, spent: Hand) -> Worlds:
        return self._holds[seat][KING][1 + copies(spent, KING)]


@cache
def _allowed(to_beat: Strike, care: bool) -> list[Strike]:
    """In the order that a rival would think of them."""
    order = BEST_FIRST if care else _ANY_OLD_WAY
    return [
        (size, rank) for size, rank in order if to_beat == LEAD or (size == to_beat[0] and rank >= to_beat[1])
    ]


class Battle:
    """Its methods return the bot's chance to win the match, summed over the worlds given."""

    def __init__(
        self, rivals: Rivals, me: int, order: Order, after: Callable[[Hand, bool], float], foresight: int
    ) -> None:
        """`after` is the worth of ending the battle with a hand, wounded or not.

        The bot weighs its choices on its next `foresight` turns, and then just plays its best set.
        """
        self._foresight = foresight
        self._rivals, self._me, self._first, self._after = rivals, me, order[0], after
        self._next = dict(zip(order, (*order[1:], order[0]), strict=True))

    def from_the_start(self, hand: Hand, worlds: Worlds) -> float:
        return self._turn(self._first, hand, worlds, 0, LEAD, self._foresight)

    def after_strike(self, hand: Hand, worlds: Worlds, strike: Strike) -> float:
        kept = hand - strike[0] * ONE[strike[1]]
        return self._turn(self._next[self._me], kept, worlds, 0, strike, self._foresight)

    def _turn(
        self, seat: int, hand: Hand, worlds: Worlds, spent: int, to_beat: Strike, foresight: int
    ) -> float:
        """`spent` is what the rivals have laid so far: a hand for each seat, end to end."""
        if seat == self._me:
            return self._my_turn(hand, worlds, spent, to_beat, foresight)
        following = self._next[seat]
        shift = _BITS_A_HAND * seat
        strikes, stuck = self._rivals.plays(seat, spent >> shift, to_beat, worlds)
        total = 0.0
        for strike, where in strikes.items():
            laid = strike[0] * ONE[strike[1]] << shift
            total += self._turn(following, hand, where, spent + laid, strike, foresight)
        if stuck and to_beat != LEAD and (blocks := stuck & self._rivals.with_a_king(seat, spent >> shift)):
            total += self._turn(seat, hand, blocks, spent + (ONE[KING] << shift), LEAD, foresight)
            stuck ^= blocks
        return total + self._after(hand, False) * stuck.bit_count() if stuck else total

    def _my_turn(self, hand: Hand, worlds: Worlds, spent: int, to_beat: Strike, foresight: int) -> float:
        strikes = _choices(hand, to_beat)
        if not strikes:
            if to_beat != LEAD and copies(hand, KING):
                return self._my_turn(hand - ONE[KING], worlds, spent, LEAD, foresight)
            return self._after(hand, True) * worlds.bit_count()
        if foresight <= 0 or worlds.bit_count() < _ENOUGH_WORLDS:
            strikes = strikes[:1]
        following, best = self._next[self._me], 0.0
        for strike in strikes:
            kept = hand - strike[0] * ONE[strike[1]]
            best = max(best, self._turn(following, kept, worlds, spent, strike, foresight - 1))
        return best


@lru_cache(maxsize=1 << 12)
def _choices(hand: Hand, to_beat: Strike) -> tuple[Strike, ...]:
    """The strikes worth a thought, the plainest first."""
    if to_beat == LEAD:
        return sets_in(hand)[:_CHOICES]
    size, floor = to_beat
    ranks = sorted((rank for held, rank in sets_in(hand) if held >= size and rank >= floor), reverse=True)
    return tuple((size, rank) for rank in ranks[:_CHOICES])
