"""Dare in the SDK."""

from furtif.client.games.interface import ClientGame
from tests.third_game.rules import hands_of


class DareClient(ClientGame):
    hand = None

    def see(self, view):
        self.hand = view.hand

    def matches(self, deal, seed):
        return self.hand in hands_of(seed, len(deal.lineup), deal.options["hand"]) if self.hand else None

    @staticmethod
    def with_commit(view, seat):
        return view.model_copy(update={"staked": sorted([*view.staked, seat])})
