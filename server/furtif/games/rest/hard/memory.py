"""What one seat can tell of the hidden cards, from its view and from all that it saw happen.

Cards enter the deck in batches: at the deal, at each burial, at each reshuffle. A batch is shuffled, but
batches keep their order, so a card that is drawn unseen is still known to be one of a certain batch.
"""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import NamedTuple

from furtif.games.rest.cards import DECK, SQUARE, Card
from furtif.games.rest.hard.hands import KING, RANK, RANKS, TEN
from furtif.games.rest.odds import rivals_in
from furtif.games.rest.state import HAND_SIZE
from furtif.protocol.wire import Json

_READ = {"placed", "turn", "shown", "moved", "drew", "reshuffled", "struck", "blocked", "wounded"}


class Lacked(NamedTuple):
    """The hand had fewer than `size` cards of each of `ranks`."""

    size: int
    ranks: range
    trust: float = 1
    """1 if the rules say so. Otherwise, how often it is true of a player who takes care."""
    known: tuple[int, ...] = ()
    """If the rules say so: the ranks of the cards that were then known to be in the hand."""


class Drew(NamedTuple):
    """One card, unseen."""


class Played(NamedTuple):
    """One card that was hidden until then."""

    rank: int


class Move(NamedTuple):
    card: Card
    position: Card
    others: tuple[int, ...]
    """The squares that everyone else was on."""


@dataclass(slots=True)
class Rival:
    known: list[Card] = field(default_factory=list)
    hidden: list[int] = field(default_factory=list)
    """The batch of each other card in the hand, the oldest first."""
    clues: list[Lacked | Drew | Played] = field(default_factory=list)
    moves: list[Move] = field(default_factory=list)
    leads: list[tuple[int, int]] = field(default_factory=list)


class Memory(NamedTuple):
    rivals: dict[int, Rival]
    """Those still in, by seat."""
    batches: dict[int, list[Card]]
    """The cards whose place is not known."""
    deck: list[int]
    """The batch of each of its cards, from the top."""


def recall(view: Json, events: Sequence[Json]) -> Memory:
    """Events that do not add up to the view are set aside, and the view alone is used."""
    seats = rivals_in(view)
    visible = {*view["hand"], *(card for player in view["players"] for card in player["pyre"])}
    visible.update(view["battle"]["cards"] if view["battle"] else ())
    watcher = _CardTracker(len(view["players"]))
    if watcher.follows(events) and watcher.agrees_with(view):
        rivals, batch_of = {seat: watcher.hands[seat] for seat in seats}, watcher.batch_of
        deck = list(watcher.deck)
    else:
        rivals, batch_of = {seat: _at_a_glance(view, seat, visible) for seat in seats}, dict.fromkeys(DECK, 0)
        deck = [0] * view["deck"]
    for rival in rivals.values():
        visible.update(rival.known)
    batches: dict[int, list[Card]] = {}
    for card in DECK:
        if card not in visible:
            batches.setdefault(batch_of[card], []).append(card)
    return Memory(rivals, batches, deck)


def _at_a_glance(view: Json, seat: int, visible: set[Card]) -> Rival:
    player = view["players"][seat]
    seen = [player["shown"]] if player["shown"] else []
    # A wound since the reveal may have buried a card that was peeked at.
    if all(each["path"] for each in view["players"] if each["wounds"]):
        seen += [peek["card"] for peek in view["peeks"] if peek["seat"] == seat]
    known = [card for card in dict.fromkeys(seen) if card not in visible]
    return Rival(known, [0] * (player["cards"] - len(known)))


class _CardTracker:
    """Follows the cards from event to event. Each method named after an event reads that event."""

    def __init__(self, seats: int) -> None:
        self.batch_of = dict.fromkeys(DECK, 0)
        self.deck = deque([0] * (len(DECK) - seats * HAND_SIZE))
        self.hands = [Rival(hidden=[0] * HAND_SIZE) for _ in range(seats)]
        self.pyres: list[list[Card]] = [[] for _ in range(seats)]
        self.positions: dict[int, Card] = {}
        self.squares: dict[int, int] = {}
        """As the turn began."""
        self.laid: list[Card] = []
        self.to_beat: list[Card] = []
        self.last_batch = 0
        self.buried_with: dict[int, list[int]] = {}
        """For the burial of a player who went out, the batches of their unseen hand."""

    def follows(self, events: Sequence[Json]) -> bool:
        try:
            for kind, run in groupby((e for e in events if e["type"] in _READ), itemgetter("type")):
                if kind == "drew":
                    self._deal_round(list(run))
                else:
                    for event in run:
                        getattr(self, kind)(event)
        except (LookupError, ValueError):
            return False  # A card came from where it could not be: events are missing.
        return bool(events) and events[0]["type"] == "dealt"

    def agrees_with(self, view: Json) -> bool:
        return len(self.deck) == view["deck"] and all(
            len(hand.known) + len(hand.hidden) == player["cards"]
            and pyre == player["pyre"]
            and player["shown"] in (None, *hand.known)
            for hand, pyre, player in zip(self.hands, self.pyres, view["players"], strict=True)
        )

    def placed(self, event: Json) -> None:
        for _ in event["flipped"]:
            self._take()
        self.pyres[event["seat"]] = list(event["flipped"])
        self.positions[event["seat"]] = event["card"]

    def turn(self, event: Json) -> None:
        self.squares = {seat: SQUARE[card] for seat, card in self.positions.items()}

    def shown(self, event: Json) -> None:
        hand = self.hands[event["seat"]]
        self._play(hand, event["card"])
        hand.known.append(event["card"])

    def moved(self, event: Json) -> None:
        seat, card = event["seat"], event["card"]
        if not card:
            return
        hand = self.hands[seat]
        others = tuple([square for other, square in self.squares.items() if other != seat])
        if others:
            hand.moves.append(Move(card, self.positions[seat], others))
        self._play(hand, card)
        hand.clues.append(Lacked(1, range(RANK[card], RANK[card] + 1), trust=0.75))
        self.pyres[seat].append(card)
        if card in SQUARE:
            self.positions[seat] = card

    def _deal_round(self, draws: list[Json]) -> None:
        """Rule 10: the cards go round one at a time, though each seat's are told together."""
        for taken in range(max(draw["count"] for draw in draws)):
            for draw in draws:
                if taken < draw["count"]:
                    hand, batch = self.hands[draw["seat"]], self._take()
                    if draw["cards"]:
                        hand.known.append(draw["cards"][taken])
                    else:
                        hand.hidden.append(batch)
                        hand.clues.append(Drew())

    def reshuffled(self, event: Json) -> None:
        cards = []
        for seat, position in self.positions.items():
            cards += [card for card in self.pyres[seat] if card != position]
            self.pyres[seat] = [position]
        self._bury(cards, [])

    def struck(self, event: Json) -> None:
        hand, cards = self.hands[event["seat"]], event["cards"]
        size, rank = len(cards), RANK[cards[0]]
        for card in cards:
            self._play(hand, card)
        hand.clues.append(Lacked(size, RANKS[rank + 1 :], trust=0.8))
        if event["lead"]:
            hand.leads.append((size, rank))
            hand.clues.append(Lacked(size + 1, RANKS[1:], trust=0.5 if rank == TEN else 0.85))
        self.laid += cards
        self.to_beat = cards

    def blocked(self, event: Json) -> None:
        hand = self.hands[event["seat"]]
        hand.clues.append(_no_answer_to(self.to_beat, hand))
        self._play(hand, event["card"])
        self.laid.append(event["card"])

    def wounded(self, event: Json) -> None:
        seat = event["seat"]
        hand, cards = self.hands[seat], self.pyres[seat] + self.laid
        if event["to_beat"]:
            hand.clues += [_no_answer_to(event["to_beat"], hand), Lacked(1, RANKS[: KING + 1], trust=0.95)]
        if event["out"]:
            self._bury(cards + hand.known, hand.hidden)
            self.hands[seat] = Rival()
        else:
            self._bury(cards, [])
        self.pyres[seat], self.laid = [], []
        del self.positions[seat]

    def _play(self, hand: Rival, card: Card) -> None:
        if card in hand.known:
            hand.known.remove(card)
        else:
            hand.hidden.remove(self.batch_of[card])
            hand.clues.append(Played(RANK[card]))

    def _bury(self, cards: list[Card], unseen: list[int]) -> None:
        self.last_batch += 1
        self.batch_of.update(dict.fromkeys(cards, self.last_batch))
        self.deck += [self.last_batch] * (len(cards) + len(unseen))
        if unseen:
            self.buried_with[self.last_batch] = unseen

    def _take(self) -> int:
        batch = self.deck.popleft()
        if batch in self.buried_with:
            self._merge(self.buried_with.pop(batch), batch)
        return batch

    def _merge(self, batches: list[int], into: int) -> None:
        for card, batch in self.batch_of.items():
            if batch in batches:
                self.batch_of[card] = into
        for held in (*(hand.hidden for hand in self.hands), *self.buried_with.values()):
            held[:] = [into if batch in batches else batch for batch in held]


def _no_answer_to(cards: list[Card], hand: Rival) -> Lacked:
    """Rule 15: whoever can answer must."""
    return Lacked(len(cards), RANKS[RANK[cards[0]] :], known=tuple(RANK[card] for card in hand.known))
