"""REST tables set up by hand. `3H>8H` is a player whose position card is 3H, and who plays 8H."""

from furtif.games.interface import Step
from furtif.games.rest import Rest
from furtif.games.rest.cards import DECK, HAND_ORDER
from furtif.games.rest.match import RestMatch
from furtif.games.rest.state import Player, Rules, State
from furtif.protocol.shuffle import Stream


def seated(*seats, top="", deck=None, wounds=(), turn=1, quiet=0, seed="test", **rules):
    """A match about to ask for moves. A seat is `"3H 8H 2C KS"`: its position card, then its hand.

    The deck starts with `top`. If `deck` gives its size, the cards left over lie in seat 0's pyre.
    """
    players = []
    for number, seat in enumerate(seats):
        position, *hand = seat.replace(">", " ").split()
        hurt = wounds[number] if wounds else 0
        players.append(Player(sorted(hand, key=HAND_ORDER), [position], position, hurt))
    used = [*top.split(), *(card for player in players for card in player.hand + player.pyre)]
    assert len(used) == len(set(used)), "a card is used twice"
    cards = [*top.split(), *(card for card in DECK if card not in used)]
    if deck is not None:
        players[0].pyre[:0] = cards[deck:]
        del cards[deck:]
    state = State(
        Rules(**rules), players, cards, Stream(seed, "deck"), Stream(seed, "quick"), turn - 1, quiet
    )
    match = RestMatch(state)
    match.advance()
    return match


class Turn:
    """Plays the moves written in the seats, and then whatever a test asks."""

    def __init__(self, *seats, **setting):
        self.match = seated(*seats, **setting)
        self.state = self.match.state
        self.events = []
        for seat in self.state.living():
            if ">" in seats[seat]:
                self.play(seat, type="move", card=seats[seat].split(">")[1][:2])

    def play(self, seat, **action):
        assert action in self.match.decisions[seat].legal
        self.step = self.match.apply(seat, action)
        self.events += self.step.events
        return self

    def strike(self, seat, cards):
        return self.play(seat, type="strike", cards=sorted(cards.split()))

    def dodge(self, seat, *seats):
        return self.play(seat, type="dodge", seats=list(seats))

    def block(self, seat, card):
        return self.play(seat, type="block", card=card)

    def gives_up(self, seat):
        return self.play(seat, type="yield")

    @property
    def asked(self):
        return {seat: decision.kind for seat, decision in self.match.decisions.items()}

    def legal(self, seat):
        """Such as `{"strike 7H 7S", "block KS", "yield"}`."""

        def words(value):
            return map(str, value) if isinstance(value, list) else [value]

        legal = self.match.decisions[seat].legal
        return {" ".join(word for value in action.values() for word in words(value)) for action in legal}

    def told(self, kind, seen_by=None):
        return [event.seen_by(seen_by) for event in self.events if event.public["type"] == kind]

    def drew(self, why="ki"):
        return {event["seat"]: event["count"] for event in self.told("drew") if event["why"] == why}

    def view(self, seat):
        return self.match.public_view() | self.match.private_view(seat)


class Rigged(Rest):
    """REST with a chosen opening, for situations that a shuffle would seldom bring."""

    def __init__(self, *seats, **setting):
        self.opening, self.setting = seats, setting

    def deal(self, seats, options, seed, rules_version, material=""):
        rules = super().deal(seats, options, seed, rules_version)[0].state.rules
        return seated(*self.opening, **self.setting, **rules._asdict()), Step([])


QUICK_FIGHT = ("3S 5H 9H 9S 2C", "7D 5C TD 4D 4C")
"""Both play their five, and meet there with a momentum of 2."""
