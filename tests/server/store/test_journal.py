"""SQLite's journals, in order of arrival."""

import sqlite3
from contextlib import aclosing, closing
from random import Random

import pytest

from furtif.server.store import queries
from furtif.server.store.interface import Entry, StoreDamaged, StoreError, Summary
from furtif.server.store.sqlite import file, journal
from furtif.server.store.sqlite.store import SqliteStore
from tests.server.store.test_sqlite import run_sql


def entries(room, first, last):
    return [Entry(room, number, number, f"{room} {number}") for number in range(first, last + 1)]


def rooms_in(folder, table):
    with closing(sqlite3.connect(folder / "furtif.db")) as database:
        return {room for (room,) in database.execute(f"SELECT room FROM {table}")}


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    for module, name in ((queries, "JOURNAL_PAGE"), (journal, "JOURNAL_PAGE"), (journal, "_ERASED_AT_ONCE")):
        monkeypatch.setattr(module, name, 3)


@pytest.mark.parametrize("seed", range(5))
async def test_journals_that_began_in_format_5_are_whole_however_rooms_take_turns_and_go(tmp_path, seed):
    rng, model = Random(seed), {room: [] for room in "ABCD"}

    async def write_some(store):
        changes = []
        for room in rng.choices(list(model), k=rng.randint(1, 40)):
            model[room] += entries(room, len(model[room]) + 1, len(model[room]) + 1)
            changes += model[room][-1], Summary(room, "over", 0)
        await store.write(changes)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(file, "_MIGRATIONS", file._MIGRATIONS[:5])
        async with aclosing(await SqliteStore.open(tmp_path)) as store:
            await write_some(store)
    async with aclosing(await SqliteStore.open(tmp_path)) as store:
        for _ in range(12):
            assert {room: await store.journal(room) for room in model} == model
            for kept in filter(None, model.values()):
                with pytest.raises(StoreError):
                    await store.write([rng.choice(kept)])
            await write_some(store)
            await store.forget_room(gone := rng.choice(list(model)), None)
            model[gone] = []
            left = rooms_in(tmp_path, "records") | rooms_in(tmp_path, "keyed_records")
            assert left == {room for room in model if model[room]}


async def test_what_a_crash_left_of_a_forgotten_room_is_never_read_and_goes_with_the_next(tmp_path):
    async with aclosing(await SqliteStore.open(tmp_path)) as store:
        await store.write(entries("A", 1, 10))
        await store._writer.run(lambda database: journal.forget("A", database))
        await store._writer.run(journal.erase_some)
    async with aclosing(await SqliteStore.open(tmp_path)) as store:
        assert (await store.journal("A"), rooms_in(tmp_path, "journal")) == ([], set())
        await store.forget_room("B", None)
    assert rooms_in(tmp_path, "records") == rooms_in(tmp_path, "heads") == set()


@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM records WHERE id = 10",
        "DELETE FROM records WHERE id = 8",
        "UPDATE records SET previous = 9 WHERE id = 7",
        "UPDATE records SET previous = 2 WHERE id = 9",
        "UPDATE heads SET last = 5",
        "UPDATE heads SET last = 8 WHERE room = 'B'",
    ],
)
async def test_a_broken_chain_is_damage_and_never_leads_to_another_room_or_round_in_circles(tmp_path, damage):
    async with aclosing(await SqliteStore.open(tmp_path)) as store:
        await store.write(entries("A", 1, 5) + entries("B", 1, 5))
        run_sql(tmp_path, damage)
        with pytest.raises(StoreDamaged):
            await store.journal("B")
        await store.write([*entries("A", 6, 6), Summary("B", "over", 0)])
        await store.forget_room("B", None)
        assert (await store.journal("A"), await store.journal("B")) == (entries("A", 1, 6), [])


async def test_a_bad_page_keeps_no_room_from_being_forgotten(tmp_path):
    async with aclosing(await SqliteStore.open(tmp_path)) as store:
        await store.write(entries("A", 1, 400) + entries("C", 1, 1000) + entries("B", 1, 5))
        await store.write([Summary(room, "over", 0) for room in "AB"])
    data = bytearray((tmp_path / "furtif.db").read_bytes())
    start = data.index(b"A 200") // 4096 * 4096
    data[start : start + 4096] = bytes(4096)
    (tmp_path / "furtif.db").write_bytes(data)
    async with aclosing(await SqliteStore.open(tmp_path)) as store:
        for room in "AB":
            await store.forget_room(room, None)
        assert await store._select("SELECT id FROM records WHERE id > 1400") == []
    assert rooms_in(tmp_path, "heads") == {"C"}


async def test_a_commit_for_fifty_rooms_writes_a_few_pages(tmp_path):
    rooms, log = [f"R{number}" for number in range(50)], tmp_path / "furtif.db-wal"
    async with aclosing(await SqliteStore.open(tmp_path)) as store:
        await store.write([entry for room in rooms for entry in entries(room, 1, 200)])
        run_sql(tmp_path, "PRAGMA wal_checkpoint(TRUNCATE)")
        await store.write([entry for room in rooms for entry in entries(room, 201, 201)])
        assert 0 < log.stat().st_size < 8 * 4096
