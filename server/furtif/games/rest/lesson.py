"""The guided first game: a set deal for two, and the play that teaches each rule in turn."""

from furtif.games.rest.cards import DECK, HAND_ORDER
from furtif.games.rest.state import Player, State
from furtif.protocol.wire import Json

_SEATS = ("2S 4H 7S 7D 9C KS", "9D 6C 5D AH TS 3S")
"""A position card, then a hand."""
_DECK = "JD 2C 3D 5H 8H 6D 8S QC 4S 8D 9H"

_SCRIPT: dict[tuple[int, int, str], tuple[str, Json]] = {
    (0, 1, "move"): ("move", {"type": "move", "card": "4H"}),
    (1, 1, "move"): ("move", {"type": "move", "card": "6C"}),
    (0, 2, "move"): ("cross", {"type": "move", "card": "9C"}),
    (1, 2, "move"): ("cross", {"type": "move", "card": "5D"}),
    (0, 2, "lead"): ("battle", {"type": "strike", "cards": ["7D", "7S"]}),
    (0, 3, "move"): ("stealth", {"type": "move", "card": "2C"}),
    (1, 3, "move"): ("stealth", {"type": "move", "card": "6D"}),
    (0, 3, "dodge"): ("dodge", {"type": "dodge", "seats": [1]}),
    (0, 4, "move"): ("bait", {"type": "move", "card": "3D"}),
    (1, 4, "move"): ("bait", {"type": "move", "card": "AH"}),
    (1, 4, "lead"): ("block", {"type": "strike", "cards": ["TS"]}),
    (0, 4, "answer"): ("block", {"type": "block", "card": "KS"}),
    (0, 4, "lead"): ("finish", {"type": "strike", "cards": ["8D", "8H", "8S"]}),
}
"""By seat, turn and kind of decision: the step's name, and its action."""


def deal(state: State) -> None:
    state.tell("dealt", rules=state.rules._asdict())
    for seat, cards in enumerate(_SEATS):
        position, *hand = cards.split()
        state.players[seat] = Player(sorted(hand, key=HAND_ORDER), [position], position)
    top = _DECK.split()
    state.deck = [*top, *(card for card in DECK if card not in " ".join([*_SEATS, _DECK]).split())]


def advice(state: State, seat: int) -> Json:
    """Nothing once the game has left the script; it then goes on as any other."""
    decision = state.decisions[seat]
    step, action = _SCRIPT.get((seat, state.turn, decision.kind), ("", {}))
    return {"advice": {"step": step, "action": action}} if action in decision.legal else {}
