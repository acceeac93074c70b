from furtif.client.games.interface import ClientGame
from furtif.protocol.adventure import CARD_IDS
from furtif.protocol.games import View
from furtif.protocol.messages import Deal
from furtif.protocol.royaumes import RoyaumesView
from furtif.protocol.shuffle import Stream


class Royaumes(ClientGame):
    """4 Royaumes in the SDK: it checks the order of the cards turned up before the first reshuffle."""

    def __init__(self) -> None:
        self._opening: RoyaumesView | None = None
        self._turned_up: dict[str, int] = {}
        """Each card, with how many had left the deck when it was first seen."""

    def see(self, view: View) -> None:
        if isinstance(view, RoyaumesView):
            opening = self._opening = self._opening or (view if view.turn == 1 else None)
            if opening and (view.fragments, view.retries) == (0, opening.retries):
                self._turned_up = {tile.id: len(view.tiles) - 1 for tile in view.tiles} | self._turned_up

    def matches(self, deal: Deal, seed: str) -> bool | None:
        if self._opening is None:
            return None
        Stream(seed, "deck").shuffle(cards := [card for card in CARD_IDS if card not in ("0", "ace")])
        return all(card in ["0", *cards, "ace"][: count + 1] for card, count in self._turned_up.items())
