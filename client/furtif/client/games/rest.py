from furtif.client.games.interface import ClientGame
from furtif.protocol.games import View
from furtif.protocol.messages import Deal
from furtif.protocol.rest import DECK, HAND_SIZE, RestView
from furtif.protocol.shuffle import Stream


class Rest(ClientGame):
    """REST in the SDK: it checks the player's first hand, and the cards flipped to place the players."""

    _opening: RestView | None = None

    def see(self, view: View) -> None:
        if isinstance(view, RestView) and (view.turn, view.phase) == (1, "move"):
            # A spectator's view has no hand, so it never replaces a player's.
            self._opening = view if view.seat is not None else self._opening or view

    def matches(self, deal: Deal, seed: str) -> bool | None:
        view, seats, stream = self._opening, len(deal.lineup), Stream(seed, "deck")
        if view is None or (deal.options.get("lesson") and seats == 2):
            return None
        left: list[str] = []
        while len({card[0] for card in left} - set("JQK")) < seats:  # too few squares, and it is dealt again
            stream.shuffle(deck := list(DECK))
            left = deck[seats * HAND_SIZE :]
        flipped = [card for player in view.players for card in player.pyre]
        hand = [] if view.seat is None else sorted(deck[view.seat * HAND_SIZE :][:HAND_SIZE])
        if len(view.players) != seats or flipped != left[: len(flipped)] or sorted(view.hand) != hand:
            return False
        return None if view.seat is None else True

    @staticmethod
    def with_commit(view: View, seat: int) -> View:
        if not isinstance(view, RestView):
            return view
        players = list(view.players)
        players[seat] = players[seat].model_copy(update={"committed": True})
        return view.model_copy(update={"players": players})
