"""How many random games of REST the bare rules play in a second, on one core."""

import argparse
import time
from random import Random

from furtif.games import GAMES


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=5000)
    parser.add_argument("--seats", type=int, default=2, choices=GAMES["rest"].seats)
    arguments = parser.parse_args()

    game, rng, actions = GAMES["rest"], Random(0), 0
    options = game.options(pace="instant")
    began = time.perf_counter()
    for seed in range(arguments.games):
        match, _ = game.deal(arguments.seats, options, str(seed), game.rules_version)
        while match.decisions:
            seat, decision = next(iter(match.decisions.items()))
            match.apply(seat, rng.choice(decision.legal))
            actions += 1
    seconds = time.perf_counter() - began
    print(f"{arguments.games / seconds:,.0f} games a second, {actions / arguments.games:.1f} actions a game")


if __name__ == "__main__":
    main()
