"""Dare, for 2 to 7: all stake a coin or none, in secret, then each plays a card. The most points win."""

from copy import deepcopy

from furtif.games.interface import Decision, Event, Game, Step
from furtif.protocol.shuffle import Stream
from tests.third_game.models import DareOptions

RANKS = "23456789"


def hands_of(seed, seats, size):
    deck = [rank + suit for rank in RANKS for suit in "SHDC"]
    Stream(seed, "deck").shuffle(deck)
    return [deck[seat * size :][:size] for seat in range(seats)]


def points_of(action):
    if action["type"] == "stake":
        return action["coins"]
    return int(action["card"][0]) * (2 if action["doubled"] else 1)


class DareMatch:
    def __init__(self, hands):
        self.hands, self.points, self.staked = hands, [0] * len(hands), []
        stakes = [{"type": "stake", "coins": coins} for coins in (0, 1)]
        self.decisions = {seat: Decision("stake", stakes) for seat in range(len(hands))}

    @property
    def winners(self):
        best = [seat for seat, points in enumerate(self.points) if points == max(self.points)]
        return None if self.decisions else best

    def apply(self, seat, action):
        del self.decisions[seat]
        self.points[seat] += points_of(action)
        if action["type"] == "move":
            return Step([Event({"type": "moved", "seat": seat, "card": action["card"]})])
        self.staked = sorted([*self.staked, seat])
        if self.decisions:
            return Step([], sealed=True)
        for each, hand in enumerate(self.hands):
            moves = [{"type": "move", "card": card, "doubled": way} for card in hand for way in (False, True)]
            self.decisions[each] = Decision("move", moves)
        return Step([])

    def public_view(self):
        return {"game": "dare", "staked": self.staked}

    def private_view(self, seat):
        return {"hand": [] if seat is None else self.hands[seat]}

    def explain(self, seat):
        return {"gains": [{"points": points_of(action)} for action in self.decisions[seat].legal]}

    def copy(self):
        return deepcopy(self)


class Dare(Game):
    name = "dare"
    seats = range(2, 8)
    options = DareOptions
    levels = ("easy", "normal")

    def deal(self, seats, options, seed, rules_version, material=""):
        return DareMatch(hands_of(seed, seats, options.hand)), Step([])

    def choose(self, level, view, prompt, rng, material=""):
        return rng.choice(prompt["legal"]) if level == "easy" else max(prompt["legal"], key=points_of)
