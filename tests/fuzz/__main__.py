"""What `scripts/fuzz` runs."""

import argparse
import sys
import traceback
from collections import Counter

from tests.fuzz.frames import FRAMES_A_CASE
from tests.fuzz.running import FUZZERS, fuzz

parser = argparse.ArgumentParser("scripts/fuzz", description="Feed a reader with seeded, broken inputs.")
parser.add_argument("fuzzer", choices=FUZZERS, help=f"a case is one file, or {FRAMES_A_CASE} frames")
parser.add_argument("--cases", type=int, default=1000, metavar="N", help="how many (default: 1000)")
parser.add_argument("--seed", type=int, default=0, metavar="S", help="the first one's; the others count up")
arguments = parser.parse_args()

tally, failed = Counter(), []
for seed in range(arguments.seed, arguments.seed + arguments.cases):
    try:
        fuzz(arguments.fuzzer, seed, tally)
    except Exception:
        traceback.print_exc(limit=-2)
        failed.append(seed)
for what, count in sorted(tally.items()):
    print(f"{count:9} {what}")
print(f"{arguments.cases} cases, failed seeds: {failed or 'none'}")
sys.exit(bool(failed))
