"""A release's SQLite and PostgreSQL stores open, whole."""

import sqlite3
from contextlib import closing

import asyncpg
import pytest

from furtif.client import Refused
from tests.release.comparing import changes
from tests.release.product import PASSWORD, furtif, serving
from tests.release.showing import play_to_the_end, show_store

# A transfer code works for ten minutes, so the copy gets more time.
PROLONG = "UPDATE {}transfers SET expires = expires + 1e10"


def unpack_sqlite(release, folder):
    release.unpack("sqlite/data.zip", folder)
    with closing(sqlite3.connect(folder / "furtif.db")) as database, database:
        database.execute(PROLONG.format(""))
    return folder


async def is_whole(release, store, data, *flags):
    """The server is given no packs: a game must have kept its own."""
    cast = release.read(f"{store}/cast.json")
    async with serving(data, "--password", PASSWORD, *flags) as server:
        assert changes(release.read(f"{store}/shown.json"), await show_store(server, cast)) == []
        assert changes(release.read(f"{store}/endings.json"), await play_to_the_end(server, cast)) == []

        await has_its_games_in_the_histories(server, cast, release.read(f"{store}/shown.json"))
        carried = await server.client(code=cast["transfer"]["code"], password=PASSWORD)
        assert carried.player == cast["transfer"]["player"]
        with pytest.raises(Refused, match=r"^banned"):
            await (await server.client(token=cast["banned"]["token"])).join(cast["banned"]["room"])


async def has_its_games_in_the_histories(server, cast, shown):
    listed = set()
    for name in {name for room in cast["rooms"].values() for name in room["members"]}:
        client = await server.client(token=cast["tokens"][name])
        while (page := await client.history()).partial:
            pass
        games = page.games + (await client.history(page.games[-1].digest)).games if page.more else page.games
        assert all(game.seats[game.seat].player == client.player for game in games)
        listed |= {game.digest for game in games}
    assert listed >= set(shown["replays"].values()) != set()


async def test_sqlite(release, tmp_path):
    await is_whole(release, "sqlite", unpack_sqlite(release, tmp_path))


async def test_postgres(release, tmp_path, backing, database_url):
    dump = (release.unpack("postgres/data.zip", tmp_path / "dump") / "dump.sql").read_text("utf-8")
    for_psql_alone = ("\\restrict", "\\unrestrict")
    connection = await asyncpg.connect(database_url)
    try:
        await connection.execute(
            "\n".join(line for line in dump.split("\n") if not line.startswith(for_psql_alone))
        )
        await connection.execute(PROLONG.format("furtif."))
    finally:
        await connection.close()
    await is_whole(release, "postgres", tmp_path, "--database", database_url, "--mqtt", backing.broker.url)


async def test_sqlite_moved_into_a_cluster(release, tmp_path, backing, database_url):
    await furtif("move", "--data", unpack_sqlite(release, tmp_path / "old"), "--database", database_url)
    flags = ["--password", PASSWORD, "--database", database_url, "--mqtt", backing.broker.url]
    async with serving(tmp_path, *flags) as server:
        shown = await show_store(server, release.read("sqlite/cast.json"))
    assert changes(release.read("sqlite/shown.json"), shown) == []
