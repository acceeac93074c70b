"""The soak scripts at a tiny size, with no bound on any speed. test_abandoned.py has the fourth."""

import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("command", "figure"),
    [
        ("crashes --kills 2 --rooms 5 --think 0", "2 with every room busy"),
        ("flood --quiet 0.1 --seconds 1 --where others --floor inf --growth inf", "room-churn"),
        ("startup --games 50 --launches 1 --ratio inf", "50 games"),
    ],
    ids=["crashes", "flood", "startup"],
)
def test_a_soak_script_runs_and_its_promise_holds(pytestconfig, command, figure):
    arguments = [sys.executable, "-m", *f"benchmarks.{command}".split()]
    result = subprocess.run(arguments, cwd=pytestconfig.rootpath, capture_output=True, encoding="utf-8")
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    assert figure in result.stdout
