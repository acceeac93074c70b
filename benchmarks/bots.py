"""How often the `normal` house bot beats `easy` ones at REST, each deal played from every seat."""

import argparse
import math
from random import Random

from furtif.games import GAMES
from furtif.games.interface import prompt_of, view_of


def normal_wins(seats: int, normal: int, seed: int) -> bool:
    game, rng = GAMES["rest"], Random(seed)
    match, _ = game.deal(seats, game.options(pace="instant"), str(seed), game.rules_version)
    while match.decisions:
        seat = next(iter(match.decisions))
        view, prompt = view_of(match, seat), prompt_of(match, seat)
        match.apply(seat, game.choose("normal" if seat == normal else "easy", view, prompt, rng))
    return match.winners == [normal]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=2000)
    parser.add_argument("--seats", type=int, default=2, choices=GAMES["rest"].seats)
    arguments = parser.parse_args()

    seats, games = arguments.seats, arguments.games
    rate = sum(normal_wins(seats, game % seats, game // seats) for game in range(games)) / games
    margin = 1.96 * math.sqrt(rate * (1 - rate) / games)
    print(f"normal wins {rate:.1%} ± {margin:.1%} of {games:,} games at {seats} seats")


if __name__ == "__main__":
    main()
