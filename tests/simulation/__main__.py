"""What `scripts/simulate` runs."""

import argparse
import hashlib
import sys
import traceback
from collections import Counter

from tests.simulation.running import simulate

parser = argparse.ArgumentParser("scripts/simulate", description="Run the server through seeded schedules.")
parser.add_argument("--schedules", type=int, default=1000, metavar="N", help="how many (default: 1000)")
parser.add_argument("--seed", type=int, default=0, metavar="S", help="the first one's; the others count up")
parser.add_argument("--trace", action="store_true", help="print every move and every message")
arguments = parser.parse_args()

tally, traces, failed = Counter(), hashlib.sha256(), []
for seed in range(arguments.seed, arguments.seed + arguments.schedules):
    try:
        report = simulate(seed, print if arguments.trace else None)
    except Exception:
        traceback.print_exc(limit=-2)
        failed.append(seed)
    else:
        tally += report.tally
        traces.update(report.trace.encode())
for what, count in sorted(tally.items()):
    print(f"{count:9} {what}")
print(f"{arguments.schedules} schedules, trace {traces.hexdigest()[:16]}, failed seeds: {failed or 'none'}")
sys.exit(bool(failed))
