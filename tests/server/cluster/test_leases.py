"""Leases and the fence, in PostgreSQL alone."""

import asyncio

import pytest

from furtif.server.cluster.leases import Leases
from furtif.server.store.interface import Entry, StoreDamaged, StoreError, Summary
from furtif.server.store.postgres.database import opened
from furtif.server.store.postgres.store import PostgresStore
from tests.support.cluster import run_sql

ROOM = "K7QMXW"


@pytest.fixture
async def database(database_url):
    async with opened(database_url) as database:
        yield database


async def node(database):
    leases = await Leases.with_a_new_epoch(database)
    await leases.enter()
    return leases, PostgresStore(database, leases.epoch)


async def holder_of_a_room(database):
    leases, store = await node(database)
    assert await leases.claim(ROOM, is_room=True) is None
    assert await leases.claim(ROOM, is_room=False) == leases.epoch
    await store.write([Entry(ROOM, 1, 0, "{}"), Summary(ROOM, "playing", 0)])
    return leases, store


async def test_of_many_who_claim_a_room_at_once_one_gets_it(database):
    first, _ = await holder_of_a_room(database)
    await first.release([ROOM])
    others = [(await node(database))[0] for _ in range(4)]
    (holder,) = set(await asyncio.gather(*(each.claim(ROOM, is_room=True) for each in others)))
    assert [each.epoch for each in (first, *others) if ROOM in each.held] == [holder]


async def test_a_node_whose_lease_has_lapsed_cannot_write_even_the_next_record(database):
    old, old_store = await holder_of_a_room(database)
    new, new_store = await node(database)
    assert (await new.renew(), await new.claim(ROOM, is_room=True)) == ({old.epoch, new.epoch}, old.epoch)
    with pytest.raises(StoreError, match="lease"):
        await new_store.write([Entry(ROOM, 2, 0, "early")])

    await database.fetch("UPDATE nodes SET renewed = now() - interval '4s' WHERE epoch = $1", old.epoch)
    assert (await new.renew(), await new.claim(ROOM, is_room=True)) == ({new.epoch}, new.epoch)
    with pytest.raises(StoreError, match="lease"):
        await old_store.write([Entry(ROOM, 2, 0, "late")])
    await old_store.forget_room(ROOM, None)
    await old.renew()
    assert not old.are_good
    await new_store.write([Entry(ROOM, 2, 0, "right")])
    assert [each.record for each in await new_store.journal(ROOM)] == ["{}", "right"]


async def test_a_changed_record_is_found_and_an_error_quotes_no_row(database):
    _, store = await holder_of_a_room(database)
    with pytest.raises(StoreError) as refusal:
        await store.write([Entry(ROOM, 1, 0, "7H")])
    assert "7H" not in str(refusal.value)
    assert ROOM not in str(refusal.value)
    await database.fetch("UPDATE journal SET record = '[]'")
    with pytest.raises(StoreDamaged):
        await store.journal(ROOM)


async def test_nodes_that_start_together_make_one_schema_and_refuse_a_newer_one(database_url):
    async def key():
        async with opened(database_url) as database:
            return (await database.fetch("SELECT key FROM cluster"))[0][0]

    assert len(set(await asyncio.gather(key(), key(), key()))) == 1
    await run_sql(database_url, "UPDATE cluster SET format = 99")
    with pytest.raises(StoreError, match="newer Furtif"):
        await key()
