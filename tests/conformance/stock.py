"""What can be known of the deck and the pyres (rules 2, 10, 17 and 18).

The protocol's fixed core shows neither, so a rejected flip is known only through the deck's count, which does
not say whose pyre took it. The stock therefore keeps every layout that fits what has been seen, and objects
when none is left. In a layout each pile has an exact size, and the set of cards that could be in it.
"""

from collections import Counter
from typing import NamedTuple

from tests.conformance.cards import rejectable, square


class Pile(NamedTuple):
    size: int = 0
    could: frozenset = frozenset()

    @classmethod
    def of(cls, cards):
        return cls(len(cards), frozenset(cards))

    def plus(self, *others):
        could = self.could.union(*(other.could for other in others))
        return Pile(self.size + sum(other.size for other in others), could)


class Layout(NamedTuple):
    deck: tuple  # Shuffled packets, top first: what goes under the deck comes out last.
    pyres: tuple  # One a seat, without the position card.
    reshuffled: bool = False  # By the latest draw.

    @property
    def deck_size(self):
        return sum(packet.size for packet in self.deck)

    def with_pyre(self, seat, pyre):
        return self._replace(pyres=(*self.pyres[:seat], pyre, *self.pyres[seat + 1 :]))

    def take(self, count):
        """The layout without its top cards, and those cards, packet by packet."""
        deck, taken = list(self.deck), []
        while count and deck:
            top = deck.pop(0)
            size = min(count, top.size)
            count -= size
            taken.append(Pile(size, top.could))
            if size < top.size:
                deck.insert(0, Pile(top.size - size, top.could))
        return self._replace(deck=tuple(deck)), taken

    def without(self, cards):
        deck = tuple(Pile(size, could - cards) for size, could in self.deck)
        pyres = tuple(Pile(size, could - cards if size else frozenset()) for size, could in self.pyres)
        return Layout(deck, pyres, self.reshuffled)

    def flip(self, seat, rejects, card, rejected):
        """The layout after so many rejected flips and then `card`, or None if that cannot have happened."""
        layout, flips = self.take(rejects)
        layout, (last,) = layout.take(1)
        flips = [Pile(size, could & rejected) for size, could in flips]
        if card not in last.could or any(len(could) < size for size, could in flips):
            return None
        return layout.with_pyre(seat, layout.pyres[seat].plus(*flips)).without({card})

    def draw(self, count):
        """The layout after the draw, and for each card drawn the set that it came from."""
        layout, taken = self._replace(reshuffled=False).take(count)
        if count > self.deck_size and any(pyre.size for pyre in self.pyres):
            layout = Layout((Pile().plus(*self.pyres),), (Pile(),) * len(self.pyres), reshuffled=True)
            layout, more = layout.take(count - self.deck_size)
            taken += more
        return layout, [could for size, could in taken for _ in range(size)]

    def holds(self, cards):
        """Whether each card has a place, and each pile enough cards and room for those only it can hold."""
        piles = self.deck + self.pyres
        somewhere, twice = set(), set()
        for pile in piles:
            twice |= somewhere & pile.could
            somewhere |= pile.could
        return somewhere == cards and all(len(could - twice) <= size <= len(could) for size, could in piles)


def can_come_from(cards, sources):
    """Whether the cards can be matched one to one with the sources: a hand does not show its draw order."""
    lefts = {frozenset(cards)}
    for source in sources:
        lefts = {left - {card} for left in lefts for card in left & source}
    return frozenset() in lefts


class Stock:
    def __init__(self, undealt, positions, deck_size):
        self.cards = set(undealt) - set(positions)
        layouts = {Layout((Pile.of(undealt),), (Pile(),) * len(positions))}
        for seat, card in enumerate(positions):
            rejected = rejectable({square(earlier) for earlier in positions[:seat]})
            assert card not in rejected, (
                f"rule 2: seat {seat} starts on {card}, not a number on a free square"
            )
            to_place = len(positions) - seat
            layouts = {
                layout.flip(seat, rejects, card, rejected)
                for layout in layouts
                for spare in [layout.deck_size - deck_size - to_place]
                for rejects in range(spare + 1)
                if to_place > 1 or rejects == spare
            } - {None}
        self._keep(layouts, f"rule 2: no flips give the positions {positions} and a deck of {deck_size}")

    def discard(self, seat, card):
        self.cards.add(card)
        self.layouts = {
            layout.with_pyre(seat, layout.pyres[seat].plus(Pile.of([card]))) for layout in self.layouts
        }

    def bury(self, seat, cards):
        """Shuffle a seat's pyre with these cards, and put them under the deck."""
        self.cards.update(cards)
        self.layouts = {
            layout.with_pyre(seat, Pile())._replace(
                deck=(*layout.deck, layout.pyres[seat].plus(Pile.of(cards)))
            )
            for layout in self.layouts
        }

    def flip(self, seat, card, rejected, then_drawn, deck_size):
        """Place a wounded seat on `card`, given that `then_drawn` more cards leave a deck of `deck_size`."""
        self.cards.discard(card)
        if card in rejected:
            # The deck ran out. Its last packet holds the seat's old position, and so the last number.
            layouts = {layout.flip(seat, layout.deck_size - 1, card, rejected) for layout in self.layouts}
        else:
            layouts = {
                layout.flip(seat, rejects, card, rejected)
                for layout in self.layouts
                for rejects in range(layout.deck_size)
                for left in [layout.deck_size - rejects - 1 - then_drawn]
                if left == deck_size or left < 0
            }
        self._keep(
            layouts - {None}, f"rule 18: no flips put seat {seat} on {card} with a deck of {deck_size}"
        )

    def draw(self, seats, gained, deck_size):
        """Give one card to each of `seats`, which must come to the cards that each has `gained`."""
        due = Counter(seats)
        for seat, cards in gained.items():
            assert len(cards) == due[seat], f"seat {seat} should draw {due[seat]}, and drew {sorted(cards)}"
        drawn = [layout.draw(len(seats)) for layout in self.layouts]
        sizes = {layout.deck_size for layout, _ in drawn}
        assert deck_size in sizes, f"rule 10: the deck should count one of {sorted(sizes)}, not {deck_size}"

        possible = {
            sources
            for sources in {tuple(sources) for _, sources in drawn}
            if all(
                can_come_from(cards, [could for to, could in zip(seats, sources, strict=True) if to == seat])
                for seat, cards in gained.items()
            )
        }
        seen = set().union(*gained.values())
        self.cards -= seen
        layouts = {
            layout.without(seen)
            for layout, sources in drawn
            if layout.deck_size == deck_size and tuple(sources) in possible
        }
        self._keep(layouts, f"rule 10: {gained} cannot have been on top of the deck")

    def _keep(self, layouts, complaint):
        self.layouts = {layout for layout in layouts if layout.holds(self.cards)}
        assert self.layouts, complaint
