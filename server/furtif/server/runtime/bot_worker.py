"""A process in which house bots think. It ends when its server does, however that ends."""

import os
import pickle
import signal
import sys
import time
from collections.abc import Callable
from random import Random

import furtif.games  # noqa: F401


def _timer(seconds: float) -> Callable[[], bool]:
    deadline = time.monotonic() + seconds
    return lambda: time.monotonic() > deadline


def main() -> None:
    sys.path += sys.argv[1:]
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(10)  # people's tables come first
    reader, writer = sys.stdin.buffer, sys.stdout.buffer
    answer: object = None  # the first says that it is ready
    while True:
        try:
            writer.write(pickle.dumps(answer))
            writer.flush()
            game, level, observation, seed, seconds = pickle.load(reader)
        except (EOFError, OSError, pickle.UnpicklingError):
            os._exit(0)
        try:
            answer = game().think(level, observation, Random(seed), _timer(seconds))
        except Exception as error:
            answer = type(error).__name__  # its message may quote a hand


if __name__ == "__main__":
    main()
