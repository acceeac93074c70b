"""The second half of a turn: quick fights, strikes, blocks and wounds."""

from furtif.games.interface import Decision
from furtif.games.rest.cards import Card, answers, leads
from furtif.games.rest.crossing import fighting_order
from furtif.games.rest.piles import draw, flip_position
from furtif.games.rest.state import FATAL_WOUNDS, HAND_SIZE, Battle, Group, State
from furtif.protocol.wire import Json

_YIELD = {"type": "yield"}


def begin_battle(state: State) -> None:
    """Rules 12 and 13."""
    group = state.groups.pop(0)
    state.battle = Battle(group)
    if not state.is_silent:
        _tell_of_battle(state, group)
    racers = [seat for seat in group.leaders if state.players[seat].hand]
    if len(racers) > 1:
        state.phase = "quick"
        for seat in racers:
            ask_to_race(state, seat)
        return
    leader = (racers or group.leaders)[0]
    if len(group.leaders) > 1:
        state.tell("quick", seat=leader, how="cards")
    _set_leader(state, leader)
    ask_to_lead(state, leader)


def _tell_of_battle(state: State, group: Group) -> None:
    fastest_first = sorted(group.crossers, key=lambda seat: -state.paths[seat].momentum)
    state.tell(
        "battle",
        crossers=fastest_first,
        momentum=[state.paths[seat].momentum for seat in fastest_first],
        bystanders=group.bystanders,
        leaders=group.leaders,
    )


def settle_quick_fight(state: State) -> None:
    """Rule 13. A race has sealed one lead only; a draw picks among all. The rest stay unseen."""
    racers = [seat for seat in state.living() if seat in state.sealed]
    leader = racers[0] if state.rules.race else racers[state.draws.below(len(racers))]
    lead = state.sealed[leader]
    state.sealed.clear()
    state.tell("quick", seat=leader, how="race" if state.rules.race else "draw")
    state.phase = "battle"
    _set_leader(state, leader)
    fight(state, leader, lead)


def fight(state: State, seat: int, action: Json) -> None:
    battle = state.battle
    assert battle
    if action["type"] == "strike":
        _lay(state, battle, seat, action["cards"], to_beat=action["cards"])
        state.tell("struck", seat=seat, cards=action["cards"], lead=not battle.to_beat)
        following = battle.order[(battle.order.index(seat) + 1) % len(battle.order)]
        ask_to_answer(state, following, action["cards"])
    elif action["type"] == "block":
        _lay(state, battle, seat, [action["card"]], to_beat=[])
        state.tell("blocked", seat=seat, card=action["card"])
        ask_to_lead(state, seat)
    else:
        _wound(state, battle, seat)


def _set_leader(state: State, leader: int) -> None:
    assert state.battle
    group = state.battle.group
    state.battle = Battle(group, fighting_order(group, leader, state.paths))


def _strikes(sets: list[list[Card]]) -> list[Json]:
    return [{"type": "strike", "cards": cards} for cards in sets]


def ask_to_race(state: State, seat: int) -> None:
    """Rule 13."""
    state.decisions[seat] = Decision("quick", _strikes(leads(state.players[seat].hand)), state.rules.race)


def ask_to_lead(state: State, seat: int) -> None:
    """Rules 15 and 17."""
    state.decisions[seat] = Decision("lead", _strikes(leads(state.players[seat].hand)) or [_YIELD])


def ask_to_answer(state: State, seat: int, to_beat: list[Card]) -> None:
    """Rules 15 to 17. A player with no way out is asked too: skipping them would show their hand."""
    hand = state.players[seat].hand
    legal = _strikes(answers(hand, to_beat))
    if not legal:
        legal = [*({"type": "block", "card": card} for card in hand if card[0] == "K"), _YIELD]
    state.decisions[seat] = Decision("answer", legal)


def _lay(state: State, battle: Battle, seat: int, cards: list[Card], to_beat: list[Card]) -> None:
    for card in cards:
        state.players[seat].hand.remove(card)
    state.battle = Battle(battle.group, battle.order, tuple(to_beat), (*battle.cards, *cards))


def _wound(state: State, battle: Battle, seat: int) -> None:
    """Rules 17 to 19."""
    loser = state.players[seat]
    loser.wounds += 1
    out = loser.wounds == FATAL_WOUNDS
    state.tell("wounded", seat=seat, wounds=loser.wounds, out=out, to_beat=list(battle.to_beat))
    buried = [*loser.pyre, *battle.cards]
    if out:
        buried += loser.hand
        loser.hand = []
    state.shuffles.shuffle(buried)
    state.deck += buried
    loser.pyre = []
    loser.position = None
    del state.paths[seat]
    state.battle = None
    if not out:
        flip_position(state, seat)
    fighters = {each: state.players[each] for each in battle.order}
    draw(state, {each: HAND_SIZE + p.wounds - len(p.hand) for each, p in fighters.items()}, "refill")
