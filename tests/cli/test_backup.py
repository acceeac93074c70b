"""`furtif backup`."""

import asyncio
import sqlite3
from contextlib import closing

import pytest

from furtif.cli.backup import backup
from furtif.system.failure import Failure
from tests.support.peer import finish
from tests.support.process import furtif


async def test_a_busy_servers_backup_restores_whole(site, tmp_path):
    (over,), playing = await site.table(1, bots=1), await site.table(2, game="royaumes")
    end, middle = await finish(over, rng=site.rng), await playing[0].state()
    talkers = [(await site.table(1, start=False))[0] for _ in range(3)]
    for peer in talkers:
        await peer.ok("chat", text="1")
    copy = tmp_path / "restored" / "furtif.db"
    copy.parent.mkdir()
    copying = asyncio.create_task(asyncio.to_thread(furtif, "backup", copy, "--data", site.folder))
    said = 1
    while not copying.done():
        said += 1
        for peer in talkers:
            await peer.ok("chat", text=str(said))
    assert (copying.result().returncode, copying.result().stderr) == (0, "")
    assert list(copy.parent.iterdir()) == [copy]
    assert copy.stat().st_mode & 0o077 == 0

    site.folder = copy.parent
    await site.restart()
    over, playing = await site.again(over), [await site.again(peer) for peer in playing]
    assert (await over.state(), await playing[0].state()) == (end, middle)
    await over.ok("replay", replay=end["proof"]["digest"])
    lines = []
    for peer in [await site.again(each) for each in talkers]:
        await peer.state()
        assert all(chat["text"] == str(chat["line"]) for chat in peer.all("chat"))
        lines.append(peer.all("chat")[-1]["line"])
    # They spoke in turns, so in any one moment none is more than a line ahead.
    assert lines[0] >= lines[1] >= lines[2] >= lines[0] - 1


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def wipe_the_last_page(path):
    path.write_bytes(path.read_bytes()[:-4096] + b"\xff" * 4096)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), "there is no Furtif database"),
        (lambda path: path.write_bytes(b"not a database" * 100), "not a database"),
        (lambda path: run_sql(path, "PRAGMA application_id = 7"), "is not a Furtif database"),
        (lambda path: run_sql(path, "PRAGMA user_version = 99"), "newer Furtif"),
        (wipe_the_last_page, "damaged|malformed"),
    ],
    ids=["missing", "rubbish", "foreign", "newer", "damaged"],
)
async def test_a_bad_database_gets_one_line_and_no_copy(site, tmp_path, spoil, cause):
    await site.stop()
    spoil(site.folder / "furtif.db")
    with pytest.raises(Failure, match=cause) as failure:
        backup(tmp_path / "copy.db", site.folder)
    assert "\n" not in str(failure.value)
    assert list(tmp_path.iterdir()) == [site.folder]


@pytest.mark.parametrize(
    ("target", "cause"),
    [
        ("server", "already exists"),
        ("server/furtif.db", "already exists"),
        ("nowhere/copy.db", "No such file or directory"),
        ("server/furtif.db/copy.db", "Not a directory"),
        ("x" * 300, "File name too long"),
    ],
    ids=["folder", "itself", "no folder", "under a file", "long name"],
)
async def test_a_bad_target_gets_one_line(site, tmp_path, target, cause):
    with pytest.raises(Failure, match=cause) as failure:
        backup(tmp_path / target, site.folder)
    assert "\n" not in str(failure.value)
    assert list(tmp_path.iterdir()) == [site.folder]


def test_the_command_prints_that_line_and_fails(tmp_path):
    result = furtif("backup", tmp_path / "copy.db", "--data", tmp_path)
    assert (result.returncode, result.stdout) == (1, "")
    assert result.stderr == f"furtif: there is no Furtif database in {tmp_path}\n"
