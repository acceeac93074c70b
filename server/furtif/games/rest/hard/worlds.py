"""Guesses at the hidden hands. A world is one guess at all of them, and fits what the seat remembers."""

from collections.abc import Callable
from random import Random
from typing import NamedTuple

from furtif.games.rest.cards import Card
from furtif.games.rest.hard.hands import RANK, RANKS
from furtif.games.rest.hard.memory import Drew, Lacked, Memory, Played, Rival
from furtif.games.rest.hard.tempers import CARELESS, tempers_of

_STORIES = 12
_CLUES_RECALLED = 24
_TRIES = 6
_DEALS = 200
"""`possible_hands` seldom needs more than a few. The limit is for events that no hand fits."""

Limits = list[int]
"""The most cards of each rank."""
Slot = tuple[list[Card], Limits]
"""A hidden card: those that it may be, and the limits on it and the cards that are older."""


class Guess(NamedTuple):
    cards: list[Card]
    counts: list[int]
    """By rank."""
    temper: str


World = dict[int, Guess]


def imagine(memory: Memory, count: int, rng: Random, out_of_time: Callable[[], bool]) -> list[World]:
    """About `count` worlds, or fewer if time runs out.

    Those of one story share the rivals' tempers, and a guess at how long each hidden card has been held.
    """
    unseen = [card for batch in memory.batches.values() for card in batch]
    tempers = {seat: _spread(tempers_of(rival), rng) for seat, rival in memory.rivals.items()}
    worlds: list[World] = []
    for story in range(_STORIES):
        hands = []
        for seat, rival in memory.rivals.items():
            temper = tempers[seat][story]
            hands.append((seat, rival.known, _slots(memory, rival, temper, unseen, rng), temper))
        for _ in range(count // _STORIES):
            taken: set[Card] = set()
            worlds.append(
                {
                    seat: Guess(*_deal(known, slots, unseen, taken, rng), temper)
                    for seat, known, slots, temper in hands
                }
            )
        if out_of_time():
            break
    return worlds


def possible_hands(memory: Memory, rng: Random) -> dict[int, list[Card]]:
    """One guess at each rival's hand that assumes nothing of how they play, but that they keep the rules."""
    unseen = [card for batch in memory.batches.values() for card in batch]
    for _ in range(_DEALS):
        taken: set[Card] = set()
        hands = {}
        for seat, rival in memory.rivals.items():
            slots = _slots(memory, rival, CARELESS, unseen, rng)
            hands[seat] = _deal(rival.known, slots, unseen, taken, rng)[0]
        if all(could_hold(rival, hands[seat]) for seat, rival in memory.rivals.items()):
            break
    return hands


def could_hold(rival: Rival, hand: list[Card]) -> bool:
    """Whether each card of a hand, and each that was played, can have been drawn when no clue forbids it.

    Time is an index into the clues. The card that left the hand first gets the earliest draw that it may.
    """
    clues = list(enumerate(rival.clues))
    certain = [(at, clue) for at, clue in clues if isinstance(clue, Lacked) and clue.trust == 1]
    if not certain:
        return True
    cards = [(at, clue.rank) for at, clue in clues if isinstance(clue, Played)]
    cards += [(len(clues), RANK[card]) for card in hand if card not in rival.known]
    draws = [at for at, clue in clues if isinstance(clue, Drew)]
    draws[:0] = [-1] * (len(cards) - len(draws))
    for index, (held_until, rank) in enumerate(cards):
        earliest = -1
        for at, clue in certain:
            if at < held_until and rank in clue.ranks:
                older = sum(until > at and other == rank for until, other in cards[:index])
                if older + clue.known.count(rank) + 1 >= clue.size:
                    earliest = at
        draw = next((at for at in draws if earliest <= at < held_until), None)
        if draw is None:
            return False
        draws.remove(draw)
    return True


def _slots(memory: Memory, rival: Rival, temper: str, unseen: list[Card], rng: Random) -> list[Slot]:
    pools = [memory.batches.get(batch, unseen) for batch in rival.hidden]
    return list(zip(pools, _limits(rival, temper, rng), strict=True))


def _spread(chances: dict[str, float], rng: Random) -> list[str]:
    """A temper for each story, as near to their proportions as can be."""
    tempers: list[str] = []
    due = rng.random()
    for temper, chance in chances.items():
        due += chance * _STORIES
        tempers += [temper] * (int(due + 1e-9) - len(tempers))
    rng.shuffle(tempers)
    return tempers


def _limits(rival: Rival, temper: str, rng: Random) -> list[Limits]:
    """For each hidden card, oldest first, the limits set by the clues that came since it was drawn.

    A card played since may have been an old one or a new one, so this walks back and draws lots.
    """
    limits: list[Limits] = []
    most = [4] * len(RANKS)
    held = len(rival.hidden)
    played: list[int] = []
    for clue in reversed(rival.clues[-_CLUES_RECALLED:]):
        if not held:
            break
        if isinstance(clue, Played):
            played.append(clue.rank)
        elif isinstance(clue, Drew):
            lot = int(rng.random() * (held + len(played)))
            if lot < len(played):
                del played[lot]
            else:
                held -= 1
                limits.append(most[:])
        elif _believed(clue, temper, rng):
            for rank in clue.ranks:
                most[rank] = max(0, min(most[rank], clue.size - 1 - played.count(rank)))
    return [most] * held + limits[::-1]


def _believed(clue: Lacked, temper: str, rng: Random) -> bool:
    return clue.trust == 1 or (temper != CARELESS and rng.random() < clue.trust)


def _deal(
    known: list[Card],
    slots: list[Slot],
    unseen: list[Card],
    taken: set[Card],
    rng: Random,
) -> tuple[list[Card], list[int]]:
    cards, counts, random = known[:], [0] * len(RANKS), rng.random
    for pool, most in slots:
        for _ in range(_TRIES):
            card = pool[int(random() * len(pool))]
            rank = RANK[card]
            if counts[rank] < most[rank] and card not in taken:
                break
        else:
            free = [card for card in pool if card not in taken] or [c for c in unseen if c not in taken]
            card = rng.choice([card for card in free if counts[RANK[card]] < most[RANK[card]]] or free)
            rank = RANK[card]
        taken.add(card)
        cards.append(card)
        counts[rank] += 1
    for card in known:
        counts[RANK[card]] += 1
    return cards, counts
