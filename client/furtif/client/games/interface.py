from furtif.protocol.games import View
from furtif.protocol.messages import Deal


class ClientGame:
    """What the SDK knows of a game besides its models. An instance follows the cards of one deal."""

    def see(self, view: View) -> None:
        """Note the cards that a view of the game in progress shows."""

    def matches(self, deal: Deal, seed: str) -> bool | None:
        """Whether the seed deals the cards that were seen. None if the player's own were not seen."""
        return None

    @staticmethod
    def with_commit(view: View, seat: int) -> View:
        """The view after a `committed` message about the seat."""
        return view
