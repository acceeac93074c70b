"""The error rates and the length of `furtif arena --until-decided`, on simulated bots of known strength."""

import argparse
from random import Random
from statistics import mean

from furtif.bots.arena.sequential import SequentialTest


def simulate(players: int, margin: float, gain: float, luck: float, rng: Random) -> tuple[bool, int]:
    """Whether a bot that wins `gain` more than its share is called better, and after how many games.

    `luck` is the share of the deals that one seat wins whoever sits there.
    """
    test, games = SequentialTest(players, margin), 0
    chance = 1 / players + gain / (1 - luck)
    while test.verdict == "undecided":
        wins = 1 if rng.random() < luck else sum(rng.random() < chance for _ in range(players))
        test.add(wins / players)
        games += players
    return test.verdict == "better", games


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=1000)
    runs, margin = parser.parse_args().runs, 0.05
    print("players, deals that the cards decide, true win rate: called better, mean games")
    for players, luck in ((2, 0), (2, 0.8), (4, 0)):
        for gain in (-margin, 0, margin, 2 * margin):
            rng = Random(f"{players}:{luck}:{gain}")
            better, games = zip(
                *(simulate(players, margin, gain, luck, rng) for _ in range(runs)), strict=True
            )
            print(f"{players}, {luck:.0%}, {1 / players + gain:.0%}: {mean(better):.1%}, {mean(games):.0f}")


if __name__ == "__main__":
    main()
