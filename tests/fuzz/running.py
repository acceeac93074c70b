"""One case of one fuzzer, from its seed."""

import asyncio
import signal
from random import Random

from tests.fuzz import frames, packs, replays

FUZZERS = {"frames": frames.case, "replays": replays.case, "packs": packs.case}
HANGS_AFTER = 30
"""Seconds of this process's own work, which a busy machine does not stretch."""


def _hung(*_):
    raise AssertionError("it hangs")


def fuzz(name, seed, tally):
    before = signal.signal(signal.SIGVTALRM, _hung)
    signal.setitimer(signal.ITIMER_VIRTUAL, HANGS_AFTER)
    try:
        asyncio.run(FUZZERS[name](Random(f"{name} {seed}"), tally), debug=False)
    except Exception as error:
        error.add_note(f"seed {seed}; to see it again: scripts/fuzz {name} --seed {seed} --cases 1")
        raise
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
