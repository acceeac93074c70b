"""Rooms that are made and abandoned in every phase leave nothing behind."""

import subprocess
import sys

from furtif.server.runner import LINGER


def test_memory_tasks_and_timers_return_to_where_they_were(pytestconfig):
    """In a process of its own, where nothing else makes objects."""
    arguments = [sys.executable, "-m", "benchmarks.abandoned", "--rooms", "240"]
    result = subprocess.run(arguments, cwd=pytestconfig.rootpath, capture_output=True, encoding="utf-8")
    assert (result.returncode, result.stderr) == (0, ""), result.stdout
    assert "240 rooms" in result.stdout


async def test_a_table_of_bots_and_absentees_stops_and_is_there_on_return(site):
    (ana,) = await site.table(1, bots=2, pace="live")
    watcher = await site.watcher(ana)
    await site.drop(ana, seen_by=watcher)
    before = await watcher.state()
    site.clock.advance(10 * LINGER)
    assert await watcher.state() == before
    assert site.clock.alarms == []
    assert (await (await site.again(ana)).state())["prompt"]["ms_left"] == 30_000
