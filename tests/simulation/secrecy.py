"""What must not be in a frame, worked out from where the cards lie and not from any view."""

import re

from furtif.games.rest.match import RestMatch
from furtif.protocol.codec import JSON
from furtif.protocol.rest import DECK

_CARD = re.compile(r'"([A2-9TJQK][SHDC])"')
_HASH = re.compile(rb"[0-9a-f]{64}")


class Exposure:
    """Follows one match. In REST a card that has once been face up is no longer watched."""

    def __init__(self):
        self.hidden = {}
        """By seat, and under None for a spectator."""
        self._public, self._peeked = set(), {}

    def follow(self, match, step, inputs):
        state = match.state
        if not isinstance(match, RestMatch):
            self.hidden = dict.fromkeys((None, 0, 1), frozenset(state.deck[state.face_up :]))
            return
        unseen = {*state.deck, *(card for player in state.players for card in player.hand)}
        self._public |= set(DECK) - unseen
        if state.rules.open and state.phase == "move":
            self._public |= {action["card"] for action in state.sealed.values()}
        if any(event.public["type"] == "reshuffled" for event in step.events):
            # A card can be played, buried and shuffled back within one step.
            self._public |= _cards_in({"played": inputs[-len(state.players) :]})
        self.hidden = {None: unseen - self._public}
        for seat, player in enumerate(state.players):
            self._peeked.setdefault(seat, set()).update(card for _, card in player.peeks)
            self.hidden[seat] = self.hidden[None] - {*player.hand} - self._peeked[seat]


def _cards_in(message):
    return set(_CARD.findall(JSON.encode(message).decode()))


def cards_shown(message):
    view = message.get("view") or {}
    return {tile["id"] for tile in view["tiles"]} if "tiles" in view else _cards_in(message)


def hashes_in(frame):
    return {each.decode() for each in _HASH.findall(frame)}
