"""The first half of a turn: commits, the reveal, dodges and Ki."""

from itertools import combinations

from furtif.games.interface import Decision
from furtif.games.rest.cards import DECK, SQUARE, Card
from furtif.games.rest.crossing import battle_groups, crosses, ki, may_dodge, path_of, seats_in
from furtif.games.rest.piles import draw
from furtif.games.rest.state import State
from furtif.games.rest.view import shown_path

_MOVES = {card: {"type": "move", "card": card} for card in DECK}


def begin_turn(state: State) -> None:
    state.turn += 1
    state.phase = "move"
    state.tell("turn", turn=state.turn, showdown=state.showdown_in == 0)
    ask_for_moves(state)


def ask_for_moves(state: State) -> None:
    """Rule 4, or one by one under rule 21."""
    for seat in state.living():
        hand = state.players[seat].hand
        if hand and seat not in state.sealed:
            state.decisions[seat] = _choice_of_move(hand)
            if state.rules.open:
                return


def _choice_of_move(hand: list[Card]) -> Decision:
    return Decision("move", [_MOVES[card] for card in hand])


def can_take_back(state: State, seat: int) -> bool:
    """Rule 4. Under rule 21 the card is already shown."""
    return state.phase == "move" and seat in state.sealed and not state.rules.open


def take_back(state: State, seat: int) -> None:
    del state.sealed[seat]
    state.decisions[seat] = _choice_of_move(state.players[seat].hand)


def after_moves(state: State) -> None:
    if state.rules.open:
        ask_for_moves(state)
    if not state.decisions:
        _reveal(state)
        find_crossings(state)
        state.phase = "dodge"
        if state.crossings and state.showdown_in != 0:
            ask_for_dodges(state)


def _reveal(state: State) -> None:
    """Rule 5."""
    for player in state.players:
        player.dodged = ()
        player.peeks = ()
    state.paths = {}
    for seat in state.living():
        player = state.players[seat]
        assert player.position
        card = state.sealed.pop(seat)["card"] if player.hand else None
        path = state.paths[seat] = path_of(player.position, card)
        if card:
            player.hand.remove(card)
            player.pyre.append(card)
        if card in SQUARE:
            player.position = card
        if not state.is_silent:
            state.tell("moved", seat=seat, **shown_path(path))


def find_crossings(state: State) -> None:
    """Rule 7, or everyone under rule 20."""
    state.crossings = []
    for (a, path_a), (b, path_b) in combinations(state.paths.items(), 2):
        if state.showdown_in == 0:
            how = "showdown"
        elif crosses(path_a, path_b):
            how = "met" if path_a.end == path_b.end else "passed"
        else:
            continue
        faster, slower = (a, b) if path_a.momentum >= path_b.momentum else (b, a)
        state.crossings.append((faster, slower))
        state.tell("crossed", seat=faster, other=slower, how=how)


def ask_for_dodges(state: State) -> None:
    """Rule 8."""
    for seat in state.paths:
        if threats := may_dodge(seat, state.paths, state.crossings):
            subsets = (each for size in range(len(threats) + 1) for each in combinations(threats, size))
            legal = [{"type": "dodge", "seats": list(subset)} for subset in subsets]
            state.decisions[seat] = Decision("dodge", legal)


def after_dodges(state: State) -> None:
    """Rules 9 and 11."""
    for seat in state.paths:
        if choice := state.sealed.pop(seat, None):
            state.players[seat].dodged = tuple(choice["seats"])
            state.tell("dodged", seat=seat, seats=choice["seats"])
    find_battles(state)
    crossers = seats_in(state.crossings) if state.crossings else ()
    if len(crossers) < len(state.paths):
        clear = {seat: ki(path.momentum) for seat, path in state.paths.items() if seat not in crossers}
        draw(state, clear, "ki")
    state.quiet_turns = 0 if state.groups else state.quiet_turns + 1
    state.phase = "battle"


def find_battles(state: State) -> None:
    """Rule 11, once the dodges are known."""
    dodges = [(seat, other) for seat in state.paths for other in state.players[seat].dodged]
    if dodges:  # Both lists name the faster player first.
        state.crossings = [pair for pair in state.crossings if pair not in dodges]
    state.groups = battle_groups(state.paths, state.crossings, dodges, state.rules.brawl)
