"""A player's part in a deal: pledge, reveal, and at the end check. docs/deals.md says what that proves."""

import secrets
from dataclasses import dataclass
from typing import Literal

from furtif.client.games import CLIENT_GAMES
from furtif.client.games.interface import ClientGame
from furtif.protocol.deals import flaw_in, hash_of
from furtif.protocol.messages import Deal, Proof, RoomInfo, State

_UNSPENT_KEPT = 10_000


@dataclass(frozen=True, slots=True)
class Check:
    """What this client found when it checked a finished game's deal."""

    verdict: Literal["fair", "partial", "redealt", "failed"]
    left_out: list[str]
    """Those who pledged, and whose entropy is not in the seed. With any, the deal is never `fair`."""
    flaw: str | None
    """Why it `failed`."""


class Entropy:
    """The random values that a client has pledged and not yet revealed. Each is used for one deal only."""

    def __init__(self) -> None:
        self._unspent: dict[str, str] = {}

    def pledge(self) -> str:
        entropy = secrets.token_hex(32)
        self._unspent[pledge := hash_of(entropy)] = entropy
        if len(self._unspent) > _UNSPENT_KEPT:
            del self._unspent[next(iter(self._unspent))]
        return pledge

    def spend_on(self, deal: Deal) -> str | None:
        mine = [self._unspent.pop(pledge) for pledge in deal.pledges if pledge and pledge in self._unspent]
        return mine[0] if mine else None


class Witness:
    """Checks one deal: it follows the game from the deal's announcement to its proof."""

    def __init__(self, deal: Deal, entropy: str | None, before: "Witness | None") -> None:
        self.deal, self.entropy = deal, entropy
        self.check: Check | None = None
        # A server that learns the entropy, dislikes the cards and deals again has chosen among decks.
        self._redealt = bool(deal.open and before and before.entropy and not before._was_played)
        self._began = not deal.open
        self._was_played: bool = False
        self._game = CLIENT_GAMES.get(deal.game, ClientGame)()
        self._flaw: str | None = None

    def see_again(self, deal: Deal) -> None:
        self._began |= not deal.open
        if deal.model_copy(update={"open": self.deal.open}) != self.deal:
            self._flaw = "the deal was changed after it was announced"

    def see(self, state: State, info: RoomInfo) -> None:
        # On a reconnection, a push that was on its way can come before the room's own description.
        if self.check or state.view is None or (state.result is None and info.status != "playing"):
            return
        if state.result is None:
            self._began = self._was_played = True
            if not self._is_as_announced(state, info):
                self._flaw = "the game is not the one that was announced"
            self._game.see(state.view)
        elif self._began:  # or else it is the result of the game before
            self.check, self._was_played = self._judge(state.proof), True

    def _is_as_announced(self, state: State, info: RoomInfo) -> bool:
        deal, mine = self.deal, self.entropy and hash_of(self.entropy)
        places = [seat for seat, pledge in enumerate(deal.pledges) if mine and pledge == mine]
        seated = not places or state.seat is None or places == [state.seat]
        return seated and (info.game, info.options, info.lineup) == (deal.game, deal.options, deal.lineup)

    def _judge(self, proof: Proof | None) -> Check:
        deal = self.deal
        if proof is None or proof.secret is None:
            return Check("failed", [], "the seed was not shown")
        flaw = self._flaw or flaw_in(deal.commitment, deal.pledges, proof.secret, proof.entropy, proof.seed)
        cards_match = None if flaw else self._game.matches(deal, proof.seed)
        if cards_match is False:
            flaw = "the opening cards are not those that the seed deals"
        if flaw:
            return Check("failed", [], flaw)
        seats = zip(deal.lineup, deal.pledges, proof.entropy, strict=False)
        left_out = [name for name, pledge, entropy in seats if pledge and not entropy]
        # Whoever can read the secret and the others' entropy chooses between two decks by revealing or not.
        whole = cards_match and self.entropy and self.entropy in proof.entropy and not left_out
        return Check("redealt" if self._redealt else "fair" if whole else "partial", left_out, None)
