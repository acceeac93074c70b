"""How cards leave the deck: the deal, flips for a position, and draws."""

from collections.abc import Mapping
from typing import Literal

from furtif.games.interface import Event
from furtif.games.rest.cards import DECK, HAND_ORDER, SQUARE, Card
from furtif.games.rest.state import HAND_SIZE, Player, State


def deal(state: State) -> None:
    """Rule 2. Each seat takes its five cards together, seat 0 first."""
    seats = range(len(state.players))
    while True:
        state.deck = list(DECK)
        state.shuffles.shuffle(state.deck)
        state.events = []
        state.tell("dealt", rules=state.rules._asdict())
        for seat in seats:
            state.players[seat] = Player(hand=sorted(state.deck[:HAND_SIZE], key=HAND_ORDER))
            del state.deck[:HAND_SIZE]
        if all(flip_position(state, seat) for seat in seats):
            return


def flip_position(state: State, seat: int) -> bool:
    """Rules 2 and 18: flip onto an empty pyre. Returns whether a free square was found."""
    player = state.players[seat]
    taken = {other.square for other in state.players}
    free = False
    while state.deck and not free:
        card = state.deck.pop(0)
        player.pyre.append(card)
        if card in SQUARE:
            player.position = card
            free = SQUARE[card] not in taken
    state.tell("placed", seat=seat, flipped=player.pyre[:], card=player.position, square=player.square)
    return free


def draw(state: State, due: Mapping[int, int], why: Literal["ki", "refill"]) -> None:
    """Rule 10: round the table, one card at a time. Rule 9: dodgers see what the dodged draw."""
    drawn: dict[int, list[Card]] = {seat: [] for seat in state.living() if due.get(seat, 0) > 0}
    deck = state.deck
    for taken in range(max(due.values()) if drawn else 0):
        for seat, cards in drawn.items():
            if taken < due[seat] and (deck or _reshuffle(state)):
                cards.append(deck.pop(0))
    for seat, cards in drawn.items():
        hand, witnesses = state.players[seat].hand, [seat]
        hand += cards
        hand.sort(key=HAND_ORDER)
        for other, player in enumerate(state.players):
            if seat in player.dodged:
                witnesses.append(other)
                # A card that was seen, played and buried can be drawn again in the same turn.
                earlier = (peek for peek in player.peeks if peek[1] not in cards)
                player.peeks = (*earlier, *((seat, card) for card in cards))
        if not state.is_silent:
            told = {"type": "drew", "seat": seat, "why": why, "count": len(cards), "due": due[seat]}
            state.events.append(Event(told | {"cards": []}, {"cards": cards}, tuple(witnesses)))


def _reshuffle(state: State) -> bool:
    """Rule 10: the pyres, but for the position cards, become the deck."""
    for player in state.players:
        state.deck += [card for card in player.pyre if card != player.position]
        player.pyre = [player.position] if player.position else []
    if state.deck:
        state.shuffles.shuffle(state.deck)
        state.tell("reshuffled", count=len(state.deck))
    return bool(state.deck)
