"""Each fault, with real processes and games of both kinds, at a small size and with no bound on any speed."""

import subprocess
import sys

import pytest


def run(pytestconfig, command):
    arguments = [sys.executable, "-m", *f"benchmarks.{command}".split()]
    result = subprocess.run(arguments, cwd=pytestconfig.rootpath, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


@pytest.mark.parametrize("faults", ["kill freeze", "broker postgres outage", "restart restart"])
def test_no_acknowledged_action_is_lost_and_every_game_verifies(pytestconfig, backing, faults):
    report = run(pytestconfig, f"cluster_faults --faults {faults} --rounds 1 --rooms 5 --think 0.02")
    assert all(word in report for word in (*faults.split(), "rest", "royaumes", "The promise holds."))


def test_the_costs_are_measured(pytestconfig, backing):
    targets, costs, *_ = run(pytestconfig, "speed --tiny --only cluster").split("\n\n")
    assert "| three nodes: actions relayed | at most 10% | 0.0% |" in targets
    rows = [line.split(" | ") for line in costs.splitlines()[2:]]
    assert [(row[1] == "0%", row[-1]) for row in rows] == [
        (True, "none |"),
        (True, "none |"),
        (False, "none |"),
    ]
