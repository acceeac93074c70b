"""A whole match, rebuilt from what one seat has seen. What it has not seen is drawn by lot."""

from collections.abc import Sequence
from itertools import groupby, takewhile
from random import Random
from typing import Self, TypeVar

from furtif.games.interface import Observation
from furtif.games.rest import fighting, moving, quick
from furtif.games.rest.cards import HAND_ORDER, Card
from furtif.games.rest.hard.memory import Memory, recall
from furtif.games.rest.hard.worlds import possible_hands
from furtif.games.rest.state import Battle, Group, Path, Player, Rules, State
from furtif.protocol.shuffle import Stream
from furtif.protocol.wire import Json

T = TypeVar("T")

_MULTIPLIER, _LOW_48_BITS = 0x5DEECE66D, (1 << 48) - 1
"""Those of POSIX's `drand48`."""


class _QuickStream(Stream):
    """A linear congruential generator whose state is `used`: nobody will check an imagined deal."""

    @classmethod
    def of(cls, rng: Random) -> Self:
        return cls("", "", rng.getrandbits(48))

    def word(self) -> int:
        self.used = (self.used * _MULTIPLIER + 11) & _LOW_48_BITS
        return self.used >> 16

    def shuffle(self, items: list[T]) -> None:
        state = self.used
        for last in range(len(items) - 1, 0, -1):
            state = (state * _MULTIPLIER + 11) & _LOW_48_BITS
            other = state * (last + 1) >> 48
            items[last], items[other] = items[other], items[last]
        self.used = state

    def below(self, bound: int) -> int:
        return self.word() * bound >> 32


def imagine(observation: Observation, rng: Random) -> State:
    view, prompt, events, *_ = observation
    memory, rules = recall(view, events), _rules(view, prompt, events)
    hands = possible_hands(memory, rng) | {view["seat"]: view["hand"]}
    players = [
        Player(
            hand=sorted(hands.get(seat, ()), key=HAND_ORDER),
            pyre=list(shown["pyre"]),
            position=shown["position"],
            wounds=shown["wounds"],
            dodged=tuple(shown["dodged"]),
        )
        for seat, shown in enumerate(view["players"])
    ]
    players[view["seat"]].peeks = tuple((peek["seat"], peek["card"]) for peek in view["peeks"])
    deck = _deck(memory, {card for hand in hands.values() for card in hand}, rng)
    state = State(rules, players, deck, _QuickStream.of(rng), _QuickStream.of(rng), is_silent=True)
    state.turn, state.phase = view["turn"], view["phase"]
    state.quiet_turns = rules.showdown - (view["showdown_in"] or 0)
    paths = ((seat, view["players"][seat]["path"]) for seat in state.living())
    state.paths = {seat: Path(*(path[field] for field in Path._fields)) for seat, path in paths if path}
    if view["battle"]:
        _resume_battle(state, view["battle"], events)
    _ask(state, view, rng)
    return state


def _rules(view: Json, prompt: Json, events: Sequence[Json]) -> Rules:
    """As the deal told them. Failing that, the standard ones, but for what the seat can see is otherwise."""
    if events and (told := events[0].get("rules")):
        return Rules(*(told[field] for field in Rules._fields))
    usual, showdown_in = Rules(), view["showdown_in"]
    least = 0 if view["battle"] else usual.showdown  # a battle has just set the count back to the option
    return usual._replace(
        showdown=0 if showdown_in is None else max(least, showdown_in),
        open=any(each["shown"] for each in view["players"]) or any(e["type"] == "shown" for e in events),
        race=prompt["race"],
        lesson=bool(prompt.get("advice")),
    )


def _deck(memory: Memory, in_hands: set[Card], rng: Random) -> list[Card]:
    """Each batch in its place. One that is short holds the unseen hand of a player who went out."""
    left = {
        batch: [card for card in cards if card not in in_hands] for batch, cards in memory.batches.items()
    }
    for cards in left.values():
        rng.shuffle(cards)
    runs = []
    for batch, run in groupby(memory.deck):
        size, cards = len(list(run)), left.get(batch, [])
        runs.append((size, cards[:size]))
        del cards[:size]
    spare = [card for cards in left.values() for card in cards]
    deck = []
    for size, cards in runs:
        if len(cards) < size:
            cards += [spare.pop(0) for _ in range(size - len(cards))]
            rng.shuffle(cards)
        deck += cards
    return deck


def _resume_battle(state: State, shown: Json, events: Sequence[Json]) -> None:
    """Five players make two battles at most, so another is to come only if this one is the turn's first."""
    group = Group(list(shown["crossers"]), list(shown["bystanders"]), list(shown["leaders"]))
    state.battle = Battle(group, tuple(shown["order"]), tuple(shown["to_beat"]), tuple(shown["cards"]))
    this_turn = takewhile(lambda event: event["type"] != "turn", reversed(events))
    if len(state.paths) == len(state.living()) and not any(each["type"] == "wounded" for each in this_turn):
        moving.find_crossings(state)
        moving.find_battles(state)
        fighters = {*group.crossers, *group.bystanders}
        state.groups = [each for each in state.groups[1:] if fighters.isdisjoint(each.crossers)]


def _ask(state: State, view: Json, rng: Random) -> None:
    """Opens the decisions of the phase. A rival who has committed did as the quick policy would."""
    me, battle = view["seat"], state.battle
    for seat, shown in enumerate(view["players"]):
        if shown["shown"]:
            state.sealed[seat] = {"type": "move", "card": shown["shown"]}
    if state.phase == "move":
        moving.ask_for_moves(state)
    elif not battle:
        moving.find_crossings(state)
        moving.ask_for_dodges(state)
    elif state.phase == "quick":
        for seat in battle.group.leaders:
            if state.players[seat].hand:
                fighting.ask_to_race(state, seat)
    elif battle.to_beat:
        fighting.ask_to_answer(state, me, list(battle.to_beat))
    else:
        fighting.ask_to_lead(state, me)
    for seat in [seat for seat in state.decisions if view["players"][seat]["committed"]]:
        state.sealed[seat] = quick.choose(state, rng, seat)
        del state.decisions[seat]
