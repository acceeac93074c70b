"""`furtif serve --database`, `furtif move` and `scripts/cluster`, as processes."""

import asyncio
import re
import sqlite3
import sys
from contextlib import closing

import psutil
import pytest

from furtif.client import connect
from tests.support.cluster import ClusterSite, run_sql
from tests.support.pages import get
from tests.support.peer import finish
from tests.support.process import furtif
from tests.support.programs import ROOT, Process, free_port
from tests.support.site import Site


@pytest.mark.parametrize(
    ("database", "mqtt", "cause"),
    [
        ("postgresql://furtif:hunter2@{place}/postgres", "{broker}", "refuses the user name or the password"),
        ("postgresql://furtif:hunter2@127.0.0.1:{free}/furtif", "{broker}", "connection refused"),
        ("postgresql://furtif:hunter2/x@{place}/postgres", "{broker}", "%2F"),
        ("postgresql://furtif:hunter2", "{broker}", "valid host and port"),
        ("postgresql://furtif:hunter2@{place}/postgres?sslmode=hunter2", "{broker}", "makes no sense"),
        ("mysql://furtif:hunter2@{place}/furtif", "{broker}", "takes a URL"),
        ("{database}s", "{broker}", 'database "postgress" does not exist'),
        ("{database}", "mqtt://furtif:hunter2@127.0.0.1:{port}", "refuses the user name or the password"),
        ("{database}", "mqtt://furtif:hunter2@127.0.0.1:{free}", "connection refused"),
        ("{database}", "{broker}/other", "read and write other-nodes/#"),
        ("{database}", "", "needs --mqtt"),
    ],
)
def test_what_a_node_cannot_use_gets_one_line_with_no_password(backing, tmp_path, database, mqtt, cause):
    place, port = f"127.0.0.1:{backing.postgres.port}", backing.broker.port
    values = {"database": backing.postgres.url, "broker": backing.broker.url, "place": place, "port": port}
    flags = [f"--database={database}", *[f"--mqtt={mqtt}"] * bool(mqtt)]
    result = furtif(
        "serve", "--port=0", "--data", tmp_path, *(f.format(**values, free=free_port()) for f in flags)
    )
    (line,) = result.stderr.splitlines()
    assert (result.returncode, result.stdout, cause in line) == (1, "", True), line
    assert not re.search("hunter2|[0-9a-f]{32}", line)


async def test_a_store_is_moved_whole_and_its_games_go_on(tmp_path, backing, database_url):
    def move():
        return asyncio.to_thread(furtif, "move", "--data", alone.folder, "--database", database_url)

    alone = Site(tmp_path / "alone")
    await alone.start()
    rated, playing = await alone.table(2, rated=True), await alone.table(2, game="royaumes")
    await finish(*rated, rng=alone.rng)
    await playing[0].ok("chat", text="à bientôt")
    code, ladder = (await rated[0].ok("transfer"))["code"], (await rated[0].ok("ladder"))["ladder"]
    state, replay = await playing[0].state(), await get(f"{alone.address}/replays/{rated[0].room}.json")
    assert "another Furtif server is using" in (await move()).stderr
    await alone.close()

    assert "players: 4, rooms: 2, replays: 1" in (await move()).stdout
    assert "already has players or rooms" in (await move()).stderr
    with closing(sqlite3.connect(alone.folder / "furtif.db")) as source:
        rows = source.execute("SELECT name FROM sqlite_master WHERE type IN ('table', 'view')")
        behind_the_journal = {"records", "keyed_records", "heads"}
        for table in {name for (name,) in rows} - behind_the_journal:
            query = f"SELECT count(*) FROM {table}"
            assert source.execute(query).fetchone() == tuple((await run_sql(database_url, query))[0]), table

    site = ClusterSite(tmp_path, database_url, backing.broker.url)
    await site.start()
    try:
        assert "stop them first" in (await move()).stderr
        again = [await site.again(each) for each in playing]
        assert (await again[0].state())["view"] == state["view"]
        assert (await again[0].sees("chat"))["text"] == "à bientôt"
        assert (await finish(*again, rng=site.rng))["result"]
        carried = await site.stranger()
        assert (await carried.ok("hello", code=code))["player"] == rated[0].player
        assert (await carried.ok("ladder"))["ladder"] == ladder
        assert await get(f"{site.address}/replays/{rated[0].room}.json") == replay == (200, replay[1])
    finally:
        await site.close()


async def test_the_script_serves_a_game_through_caddy_and_leaves_no_process(backing):
    async with await Process.start(sys.executable, ROOT / "scripts/topology.py") as script:
        try:
            await script.says("Ctrl+C")
            async with connect(script.lines[0].split()[-1], "Ana") as ana:
                room = await ana.create(pace="instant")
                await room.add_bot("easy")
                await room.start()
                assert (await room.play(lambda view, prompt: prompt.legal[0])).winners
            children = (
                psutil.Process(int(re.search(r"process (\d+)", script.lines[1])[1])).parent().children(True)
            )
        finally:
            assert await script.stop() == 0
    assert len(children) >= 5
    assert not [each for each in children if each.is_running()]
