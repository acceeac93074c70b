"""Fits the weights of REST's `hard` bot to games that it plays with its present ones, and rewrites them.

One run is one round of learning. The rivals are `normal`, `easy` and the bot itself. With `--records`, a
round also learns from the games of earlier ones.
"""

import argparse
import json
import pickle
from collections import Counter, defaultdict
from collections.abc import Sequence
from math import exp
from operator import mul
from pathlib import Path
from random import Random
from typing import NamedTuple

from furtif.games import GAMES
from furtif.games.interface import Observation, prompt_of, view_of
from furtif.games.rest import hard
from furtif.games.rest.cards import Card
from furtif.games.rest.hard import weights
from furtif.games.rest.hard.hands import hand_of
from furtif.games.rest.hard.memory import Move
from furtif.games.rest.hard.outlook import CARDS_IN_A_CROWD, stealthy_squares
from furtif.games.rest.hard.tempers import BOLD, SHREWD, traits_of_move, traits_of_set, whereabouts
from furtif.games.rest.hard.worth import (
    Prospect,
    Traits,
    stake_of,
    table_of,
    traits_of_chase,
    traits_of_hand,
    traits_of_squares,
    traits_of_standing,
)
from furtif.protocol.wire import Json, Level

TABLES: dict[tuple[Level, ...], int] = {
    ("hard", "normal"): 8,
    ("hard", "hard"): 4,
    ("hard", "easy"): 1,
    ("hard", "normal", "normal"): 1,
    ("hard", "hard", "normal", "normal", "normal"): 2,
}
"""And how often each is played."""
TEMPER = {"normal": BOLD, "hard": SHREWD}
HINDSIGHT = 0.4
"""The λ of TD(λ): how much a prospect is judged by what followed, and not by the next search."""
RIDGE = 0.5
LATEST_PROSPECTS = 30_000
LATEST_MOVES = 5_000

Choice = list[tuple[Traits, float]]
"""Alternatives, each with its share of the outcome. The shares add up to 1."""


class Searched(NamedTuple):
    prospect: Prospect | None
    chance: float


class Records(NamedTuple):
    prospects: list[tuple[Prospect, float]]
    """Each with what it turned out to be worth."""
    moves: dict[str, list[tuple[Move, list[Card]]]]
    """By temper, each with the hand that it came from."""


def play(levels: Sequence[Level], seed: str, records: Records) -> None:
    game, rng = GAMES["rest"], Random(seed)
    options = game.options(pace="instant")
    match, step = game.deal(len(levels), options, seed, game.rules_version)
    history = list(step.events)
    searches: dict[int, list[Searched]] = defaultdict(list)
    while match.decisions:
        seat = next(iter(match.decisions))
        view, prompt, level = view_of(match, seat), prompt_of(match, seat), levels[seat]
        events = [event.seen_by(seat) for event in history]
        observation = Observation(view, prompt, events, options.model_dump())
        if level != "hard":
            action = game.choose(level, view, prompt, rng)
        elif prompt["kind"] != "move":
            action = hard.choose(observation, rng, lambda: False)
        else:
            weighed = hard.weigh(observation, rng, lambda: False)
            action, chance = hard.pick(weighed, rng)
            searches[seat].append(Searched(last_prospect(view, events), chance))
        if prompt["kind"] == "move" and level in TEMPER:
            move = Move(action["card"], *whereabouts(view, seat))
            records.moves[TEMPER[level]].append((move, view["hand"]))
        history += match.apply(seat, action).events
    for seat, searched in searches.items():
        target = float(match.winners == [seat])
        for prospect, chance in reversed(searched):
            target = HINDSIGHT * target + (1 - HINDSIGHT) * chance
            if prospect:
                records.prospects.append((prospect, target))


def last_prospect(view: Json, events: Sequence[Json]) -> Prospect | None:
    """How the last turn ended, as the bot's search would have put it."""
    turns = [index for index, event in enumerate(events) if event["type"] == "turn"]
    if len(turns) < 2:
        return None
    seat, last = view["seat"], events[turns[-2] :]
    me = view["players"][seat]
    rivals = [player for player in view["players"] if player["position"] and player is not me]
    drawn = {card for event in last if event["type"] == "drew" for card in event["cards"]}
    kept = [card for card in view["hand"] if card not in drawn]
    wounded = [event["seat"] for event in last if event["type"] == "wounded"]
    duel = len(rivals) == 1
    return Prospect(
        hand=hand_of(kept),
        draws=len(view["hand"]) - len(kept),
        wounds=me["wounds"],
        square=0 if seat in wounded else me["square"],
        stealthy=stealthy_squares(kept, me["position"]),
        their_wounds=tuple(player["wounds"] for player in rivals),
        their_cards=rivals[0]["cards"] if duel else CARDS_IN_A_CROWD,
        their_square=rivals[0]["square"] if duel and not wounded else 0,
    )


def traits_of(prospect: Prospect) -> Traits:
    """All that `worth` weighs."""
    hand, draws, wounds, square, stealthy, their_wounds, their_cards, their_square = prospect
    edge = traits_of_hand(hand, draws, their_cards) | traits_of_squares(square, their_square)
    if square and their_square:
        edge |= traits_of_chase(hand, square, stealthy, their_square, their_cards)
    stake = stake_of(prospect)
    return traits_of_standing(wounds, their_wounds) | {name: stake * each for name, each in edge.items()}


def choices_in(records: Records) -> dict[str, list[Choice]]:
    """What each table of weights must explain."""
    choices: dict[str, list[Choice]] = defaultdict(list)
    for prospect, target in records.prospects[-LATEST_PROSPECTS:]:
        choices[table_of(prospect)].append([(traits_of(prospect), target), ({}, 1 - target)])
    for temper, moves in records.moves.items():
        choices[temper] = [choice_of_move(move, hand) for move, hand in moves[-LATEST_MOVES:]]
    return choices


def choice_of_move(move: Move, hand: list[Card]) -> Choice:
    copies = Counter(card[0] for card in hand)
    armed = max(copies.values()) > 1
    return [
        (traits_of_move(move._replace(card=card), armed) | traits_of_set(copies[card[0]]), card == move.card)
        for card in hand
    ]


def fit(choices: list[Choice]) -> Traits:
    """A conditional logit, by Newton's method. With two alternatives it is a logistic regression."""
    names = sorted({name for choice in choices for traits, _ in choice for name in traits})
    tables = [[[traits.get(name, 0) for name in names] for traits, _ in choice] for choice in choices]
    shares = [share for choice in choices for _, share in choice]
    fitted = [0.0] * len(names)
    for _ in range(5):
        spreads: list[list[float]] = []
        errors: list[float] = []
        for table in tables:
            odds = [exp(sum(map(mul, row, fitted))) for row in table]
            chances = [each / sum(odds) for each in odds]
            mean = [sum(map(mul, column, chances)) for column in zip(*table, strict=True)]
            for row, chance in zip(table, chances, strict=True):
                root = chance**0.5
                spreads.append([root * (a - b) for a, b in zip(row, mean, strict=True)])
                errors.append((shares[len(errors)] - chance) / root)
        columns = list(zip(*spreads, strict=True))
        slope = [sum(map(mul, c, errors)) - RIDGE * weight for c, weight in zip(columns, fitted, strict=True)]
        curve = [[sum(map(mul, a, b)) + RIDGE * (a is b) for b in columns] for a in columns]
        fitted = [weight + step for weight, step in zip(fitted, solve(curve, slope), strict=True)]
    return {name: round(weight, 3) for name, weight in zip(names, fitted, strict=True)}


def solve(matrix: list[list[float]], vector: list[float]) -> list[float]:
    """By Gauss and Jordan. The matrix is positive definite, so no pivot is zero."""
    rows = [[*row, last] for row, last in zip(matrix, vector, strict=True)]
    for index in range(len(rows)):
        pivot = [each / rows[index][index] for each in rows[index]]
        rows = [[a - row[index] * b for a, b in zip(row, pivot, strict=True)] for row in rows]
        rows[index] = pivot
    return [row[-1] for row in rows]


def write(choices: dict[str, list[Choice]]) -> None:
    text = '"""Written by scripts/fit_hard.py."""\n'
    for constant, tables in (("WORTH", weights.WORTH), ("TEMPERS", weights.TEMPERS)):
        text += f"\n{constant}: dict[str, dict[str, float]] = {{\n"
        for table in tables:
            lines = (f"        {json.dumps(k)}: {v},\n" for k, v in fit(choices[table]).items())
            text += f"    {json.dumps(table)}: {{\n{''.join(lines)}    }},\n"
        text += "}\n"
    Path(weights.__file__).write_text(text, encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seed", default="0")
    parser.add_argument("--records", type=Path, help="a file of this script's own, which it adds to")
    arguments = parser.parse_args()

    file: Path | None = arguments.records
    records = (
        Records(*pickle.loads(file.read_bytes()))
        if file and file.exists()
        else Records([], defaultdict(list))
    )
    tables = list(Counter(TABLES).elements())
    for number in range(arguments.games):
        play(tables[number % len(tables)], f"fit {arguments.seed} {number}", records)
    if file:
        file.write_bytes(pickle.dumps(tuple(records)))
    choices = choices_in(records)
    write(choices)
    print(", ".join(f"{len(each):,} for {table}" for table, each in choices.items()))


if __name__ == "__main__":
    main()
