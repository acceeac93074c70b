"""`python -m benchmarks.speed` at a tiny size, without the baselines that need npm."""

import math
import subprocess
import sys
from collections import Counter
from contextlib import closing
from types import SimpleNamespace
from xml.etree import ElementTree

from benchmarks.speed import plot, verdicts
from benchmarks.speed.floor import own_floor, recording, replaying
from benchmarks.speed.survey import PARTS
from furtif.bench.connections import Connector
from furtif.bench.counters import Counters
from furtif.client.address import Address

SVG = "{http://www.w3.org/2000/svg}"


def test_a_tiny_run_fills_every_row_and_draws_the_plot(pytestconfig, tmp_path):
    picture = tmp_path / "latency.svg"
    command = [
        sys.executable,
        "-m",
        "benchmarks.speed",
        "--tiny",
        "--no-node",
        "--tables",
        "1",
        "--plot",
        picture,
        "--only",
        *(part for part in PARTS if part != "cluster"),  # which the cluster's tests run
    ]
    result = subprocess.run(command, cwd=pytestconfig.rootpath, capture_output=True, encoding="utf-8")
    assert result.returncode == 0, result.stderr
    targets, servers, machine = result.stdout.split("\n\n")
    rows = [line.split(" | ") for line in targets.splitlines()[2:]]
    assert len(rows) == 12
    assert all(row[3].startswith(("met", "**missed**")) for row in rows)
    assert [line.split()[1] for line in servers.splitlines()[2:]] == ["Furtif", "floor", "release"]
    assert "Hardware: " in machine
    assert "error" not in result.stderr
    assert {"Furtif", "floor"} <= {text.text for text in ElementTree.parse(picture).iter(f"{SVG}text")}


async def test_the_floor_sends_the_frames_that_furtif_sent(site):
    recorded, counters = [], Counters(measured_from=0)
    with closing(Connector(Address.parse(site.address), counters)) as connector:
        table = await recording(recorded)(connector, 0)
        while not counters.games:
            await table.play(1)
        await table.play(8)
    sent = Counter((seat, size) for action in recorded for seat, size, _ in action.frames)
    assert len(recorded) == counters.actions
    assert sent.total() > 5 * len(recorded)

    heard = Counter()
    with own_floor() as floor, closing(Connector(floor.address, Counters())) as connector:
        assert floor.address.is_loopback
        table = await replaying(recorded)(connector, 0)
        for seat, socket in enumerate(table.sockets):

            def on_message(message, seat=seat):
                heard[seat, len(message)] += 1
                table.on_message(seat, message)

            socket.listen(on_message)
        await table.play(len(recorded))
    assert heard == sent


def test_a_target_is_met_by_the_median_of_sound_runs_only():
    generator = SimpleNamespace(was_the_limit=False)
    behind = SimpleNamespace(kept_up=False, errors={}, server_log=[], generator=generator)
    assert verdicts.judged("p99", 15, [9, 40, 15], 0, " ms")[1:] == (
        "at most 15 ms",
        "15 ms (9 to 40)",
        "met",
    )
    assert verdicts.judged("p99", 15, [9, 40, 16], 0, " ms").verdict == "**missed**"
    assert verdicts.judged("p99", 15, [math.nan, 1, 2], 0, " ms")[2:] == ("none measured", "**missed**")
    assert (
        verdicts.judged("p99", 15, [1], 0, " ms", [behind]).verdict == "**missed**; the rate was not kept up"
    )


def test_the_plot_puts_more_load_to_the_right_and_more_latency_higher():
    curve = [plot.Point(500, 0.4, 2), plot.Point(1000, 3, 20), plot.Point(4000, 900, 3000, kept_up=False)]
    picture = ElementTree.fromstring(plot.drawn({"<ours>": curve, "silent": []}, 250, 15))
    lines = [line.get("points").split() for line in picture.iter(f"{SVG}polyline")]
    curves = [[tuple(map(float, place.split(","))) for place in line] for line in lines if len(line) == 3]
    assert len(curves) == 2
    *_, width, height = map(float, picture.get("viewBox").split())
    for across, down in (zip(*places, strict=True) for places in curves):
        assert 0 < across[0] < across[1] < across[2] < width
        assert height > down[0] > down[1] > down[2] > 0
