"""The `hard` house bot.

memory    what the seat has seen, and what that gives away
tempers   how each rival seems to play
worlds    guesses at the hidden hands that fit both
turn      a move or a dodge, tried in every world
battle    the search of a battle
outlook   how the turn may end, and `worth`, the fitted chance to win from there
"""

from collections import Counter
from collections.abc import Callable
from functools import cache
from math import exp
from random import Random
from typing import NamedTuple

from furtif.games.interface import Observation
from furtif.games.rest.crossing import fighting_order
from furtif.games.rest.hard.battle import Battle, Order, Rivals
from furtif.games.rest.hard.hands import BEST_FIRST, RANK, Strike, hand_of
from furtif.games.rest.hard.memory import recall
from furtif.games.rest.hard.outlook import Outlook
from furtif.games.rest.hard.tempers import RELUCTANCE, SHREWD, appeals, whereabouts
from furtif.games.rest.hard.turn import Turn
from furtif.games.rest.hard.worlds import World, imagine
from furtif.games.rest.state import Group, Path
from furtif.protocol.wire import Json

_WORLDS = {1: 72, 2: 48, 3: 36, 4: 36}
"""For a move, by the number of rivals. More change the choice too seldom to be worth their time."""
_MORE_AFTER_THE_REVEAL = 2
_MOVES_WEIGHED = 6
_FORESIGHT = 2
_WHIM = 0.008
"""A move whose chance to win is lower by this much is played e times less often."""


class Weighed(NamedTuple):
    action: Json
    chance: float
    """To win the match."""


def choose(observation: Observation, rng: Random, out_of_time: Callable[[], bool]) -> Json:
    """One of the prompt's legal actions. The work is fixed, so `rng` settles which, unless time runs out."""
    legal: list[Json] = observation.prompt["legal"]
    if len(legal) == 1 or legal[0]["type"] == "block":
        return legal[0]
    return pick(weigh(observation, rng, out_of_time), rng).action


def weigh(observation: Observation, rng: Random, out_of_time: Callable[[], bool]) -> list[Weighed]:
    """The moves, dodges or strikes worth a thought; only the likeliest if time runs out."""
    view, prompt, events, options, _ = observation
    memory, kind = recall(view, events), prompt["kind"]
    count = _WORLDS[len(memory.rivals)] * (1 if kind == "move" else _MORE_AFTER_THE_REVEAL)
    worth = _judge(view, kind, options, imagine(memory, count, rng, out_of_time), rng)
    weighed = []
    for action in _likeliest_first(view, prompt):
        weighed.append(Weighed(action, worth(action)))
        if out_of_time():
            break
    return weighed


def pick(weighed: list[Weighed], rng: Random) -> Weighed:
    """Moves are mixed, since a rival who could foresee one would outrun it."""
    best = max(weighed, key=lambda each: each.chance)
    if best.action["type"] != "move":
        return best
    return rng.choices(weighed, [exp((each.chance - best.chance) / _WHIM) for each in weighed])[0]


def _likeliest_first(view: Json, prompt: Json) -> list[Json]:
    legal: list[Json] = prompt["legal"]
    if prompt["kind"] == "dodge":
        return legal[::-1]
    if prompt["kind"] != "move":
        return sorted(legal, key=lambda action: BEST_FIRST.index(_strike_of(action)))
    copies = Counter(RANK[card] for card in view["hand"])
    appeal = appeals(SHREWD, *whereabouts(view, view["seat"]), max(copies.values()) > 1)
    keenness = {card: appeal[card] * RELUCTANCE[SHREWD][copies[RANK[card]]] for card in view["hand"]}
    return sorted(legal, key=lambda action: -keenness[action["card"]])[:_MOVES_WEIGHED]


def _strike_of(action: Json) -> Strike:
    return len(action["cards"]), RANK[action["cards"][0]]


def _judge(view: Json, kind: str, options: Json, worlds: list[World], rng: Random) -> Callable[[Json], float]:
    if kind in ("move", "dodge"):
        turn = Turn(view, options["brawl"], worlds, rng)
        if kind == "move":
            return lambda action: turn.worth_of_move(action["card"])
        return lambda action: turn.worth_of_dodge(action["seats"])
    me, hand, rivals = view["seat"], hand_of(view["hand"]), Rivals(worlds)
    after = Outlook(view).after_battle(view["players"][me]["square"])
    battle = Battle(rivals, me, _order(view), after, _FORESIGHT)
    search = cache(lambda strike: battle.after_strike(hand, rivals.everywhere, strike) / len(worlds))
    return lambda action: search(_strike_of(action))


def _order(view: Json) -> Order:
    """In a quick fight, the order if the bot is first to strike."""
    battle = view["battle"]
    if battle["order"]:
        return tuple(battle["order"])
    group = Group(battle["crossers"], battle["bystanders"], battle["leaders"])
    paths = {seat: Path(**view["players"][seat]["path"]) for seat in group.crossers + group.bystanders}
    return fighting_order(group, view["seat"], paths)
