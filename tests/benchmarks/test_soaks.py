"""The soak scripts at a tiny size: they lose nothing and log nothing, and each verdict can fail.

No speed is asserted. A script that has a bound on time or memory is given one that no run can meet, and must
report that and nothing else. Its real bounds are tried on made-up figures. test_abandoned.py also runs
`benchmarks.abandoned`, whose counts need no clock.
"""

import asyncio
import os
import re
import subprocess
import sys
from contextlib import AsyncExitStack
from dataclasses import replace

import pytest

from benchmarks import abandoned, flood, startup, witnesses
from furtif.client import Check
from tests.support.programs import ROOT


def soak(command, **environment):
    """Its output and the faults that it reports, once its verdict is seen to follow from them."""
    arguments = [sys.executable, "-m", *f"benchmarks.{command}".split()]
    run = subprocess.run(
        arguments, cwd=ROOT, env=os.environ | environment, capture_output=True, encoding="utf-8"
    )
    faults = re.findall(r"^BROKEN: (.*)", run.stdout, re.M)
    verdict = (1, f"The promise is broken. Faults: {len(faults)}.\n") if faults else (0, "")
    assert (run.returncode, run.stderr) == verdict, run.stdout
    assert ("The promise holds." in run.stdout) == (not faults)
    return run.stdout, faults


def test_two_kills_lose_no_action_and_undo_nothing_that_was_shown():
    output, faults = soak("crashes --kills 2 --rooms 5 --think 0")
    assert faults == []
    assert "2 with every room busy" in output


def test_the_crash_soak_fails_if_the_server_logs_anything():
    _, faults = soak("crashes --kills 0 --rooms 1 --think 0", FURTIF_LOG_LEVEL="info")
    assert faults == ["the server logged:"]


async def test_the_crash_soak_finds_each_way_in_which_a_replay_can_contradict_a_player(site):
    enough = asyncio.Event()
    enough.set()
    async with AsyncExitStack() as stack:
        table = await witnesses.seat(stack, site.address, ("rest", 2, 0), site.rng)
        await table.play(0, enough)
    player = table.players[1]
    (honest,) = player.games

    async def audit(**changes):
        player.games = [replace(honest, **changes)]
        return await asyncio.to_thread(list, witnesses.audit(site.address, table))

    assert await audit() == []
    lost = honest.last_seq + 1
    for complaint, changes in {
        "not the actions that were acknowledged": {"acknowledged": [*honest.acknowledged, (lost, {})]},
        "shown a view": {"views": honest.views | {(lost, 0)}},
        "shown a commit": {"commits": honest.commits | {(lost, 0)}},
        "another digest": {"digest": "0" * 64},
        "its check of the deal": {"check": Check("failed", [], "the seed was not shown")},
    }.items():
        (fault,) = await audit(**changes)
        assert complaint in fault


def test_a_flood_drops_no_good_player_and_logs_nothing_but_fails_an_impossible_bound():
    output, faults = soak("flood --quiet 0.1 --seconds 1 --where others --growth -1")
    (fault,) = (each for each in faults if not each.startswith("others: p99 went from"))
    assert fault.startswith("others: memory grew by")
    assert "room-churn" in output


@pytest.mark.parametrize(
    ("quiet", "flooded", "memory", "faults"),
    [
        (1, 20, [100] * 11, []),
        (1, 21, [100] * 11, ["p99 went from 1.0 to 21.0 ms"]),
        (10, 30, [100] * 11, []),
        (10, 31, [100] * 11, ["p99 went from 10.0 to 31.0 ms"]),
        (1, 1, [50] * 5 + [100] * 5 + [104], []),
        (1, 1, [100] * 6 + [106] * 5, ["memory grew by 6% in the flood's second half"]),
    ],
)
def test_the_floods_bounds_are_three_times_or_20_ms_and_5_percent(quiet, flooded, memory, faults):
    assert list(flood.broken_bounds(quiet, flooded, memory)) == faults


def test_a_full_store_serves_its_games_and_logs_nothing_but_fails_an_impossible_bound():
    output, faults = soak("startup --games 50 --launches 1 --ratio 0")
    assert faults == ["a full store slows the start"]
    assert "50 games" in output


def test_a_chain_of_keys_is_played_beside_a_bystander_and_logs_nothing_but_fails_an_impossible_bound():
    _, (fault,) = soak("freezing --seconds 1 --slack 0 chain")
    assert fault.startswith("chain: a ping took")


def test_the_start_ups_bound_is_half_as_long_again():
    assert startup.broken_bounds(1, 1.5) == []
    assert startup.broken_bounds(1, 1.6) == ["a full store slows the start"]


def test_abandoned_rooms_may_leave_a_few_objects_but_not_one_task():
    before = {"tasks": 3, "other objects": 1000}
    assert list(abandoned.leaks(before, {"tasks": 3, "other objects": 1500})) == []
    assert list(abandoned.leaks(before, {"tasks": 4, "other objects": 1501})) == [
        "tasks went from 3 to 4",
        "other objects went from 1,000 to 1,501",
    ]
