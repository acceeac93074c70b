"""The promises hold under seeded schedules of faults. `scripts/simulate` runs more of them."""

import os
import subprocess
import sys
from collections import Counter
from pathlib import Path

from tests.simulation.running import simulate

SCHEDULES = 200
MUST_HAPPEN = {
    *(f"{game} at {pace} pace" for game in ("rest", "royaumes") for pace in ("live", "instant")),
    *(f"played by {who}" for who in ("player", "bot", "timeout")),
    *("crash before a commit", "crash after a commit", "crash in a deal", "failed read", "failed write"),
    *("race", "drawn", "watched", "vacated", "stood_in", "paused", "readied", "gave_up", "played on"),
    *("revealed", "verdict: fair", "counted once", "refused: store_failed", "refused: unknown_prompt"),
    *(f"forfeit: {why}" for why in ("left", "away", "silent")),
    *(f"called_off: {why}" for why in ("unplayed", "nobody_returned", "abandoned")),
    *("rated", "refused: not_agreed", "seated from the queue", "suspended", "story"),
    *("taken_back", "refused: cannot_take_back", "invitation"),
    *("handed_over", "seat taken back", "refused: cannot_claim", "refused: no_claim"),
    *("history", "key used", "refused: bad_code"),
    *("served in a tick", "served in a late tick"),
}


def test_the_promises_hold():
    tally = sum((simulate(seed).tally for seed in range(SCHEDULES)), Counter())
    assert not MUST_HAPPEN - tally.keys(), "the schedules have stopped reaching these"


def test_a_seed_always_gives_the_same_trace():
    assert simulate(1) == simulate(1) != simulate(2)


def test_the_trace_does_not_depend_on_how_strings_are_hashed():
    def printed(hash_seed):
        command = [sys.executable, "-m", "tests.simulation", "--schedules", "8"]
        environment = os.environ | {"PYTHONHASHSEED": hash_seed}
        return subprocess.check_output(command, cwd=Path(__file__).parents[2], env=environment)

    assert printed("1") == printed("2")
