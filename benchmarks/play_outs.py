"""How fast the forward model is on one core: worlds imagined, and copies of them played out.

Each world is imagined at the first decision of a game, so each play-out is a whole game.
Times are those of the CPU, so that other programs matter less.
"""

import argparse
import time
from random import Random
from typing import get_args

from furtif.bots import imagine
from furtif.games import GAMES
from furtif.games.interface import Policy, prompt_of, view_of
from furtif.protocol.messages import parse_field

_PLAY_OUTS_A_WORLD = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", default="rest", choices=GAMES)
    parser.add_argument("--seats", type=int, default=2)
    parser.add_argument("--policy", default="quick", choices=get_args(Policy))
    parser.add_argument("--worlds", type=int, default=2000)
    arguments = parser.parse_args()

    game, rng, imagining, playing = GAMES[arguments.game], Random(0), 0.0, 0.0
    options = game.options(pace="instant")
    for seed in range(arguments.worlds):
        match, step = game.deal(
            arguments.seats, options, str(seed), game.rules_version, game.material(options)
        )
        seat = next(iter(match.decisions))
        view = parse_field(game.name, "view", view_of(match, seat))
        clock = {"id": 1, "ms_left": None, "starts_in": 0}
        prompt = parse_field(game.name, "prompt", prompt_of(match, seat) | clock)
        events = parse_field(game.name, "events", [event.seen_by(seat) for event in step.events])
        began = time.process_time()
        world = imagine(view, prompt, events, rng)
        imagined = time.process_time()
        for _ in range(_PLAY_OUTS_A_WORLD):
            world.copy().play_out(arguments.policy)
        imagining += imagined - began
        playing += time.process_time() - imagined
    print(f"{arguments.worlds / imagining:,.0f} worlds a second")
    print(f"{arguments.worlds * _PLAY_OUTS_A_WORLD / playing:,.1f} play-outs a second")


if __name__ == "__main__":
    main()
