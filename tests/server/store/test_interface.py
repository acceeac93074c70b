"""What the server needs of a store, asked of both databases."""

import asyncio
from contextlib import aclosing
from random import Random

import pytest

from furtif.server.cluster.leases import Leases
from furtif.server.store import interface as s
from furtif.server.store.postgres.database import opened
from furtif.server.store.postgres.store import PostgresStore
from furtif.server.store.sqlite.store import SqliteStore

ROOMS = A, B, C = "AAAAAA", "BBBBBB", "CCCCCC"
AWKWARD = "Zoé '); DROP TABLE players; -- \"%_\\ 🃏"


@pytest.fixture(params=["sqlite", "postgres"])
def store(request):
    return request.getfixturevalue(request.param)


@pytest.fixture
async def sqlite(tmp_path):
    async with aclosing(await SqliteStore.open(tmp_path)) as store:
        yield store


@pytest.fixture
async def postgres(database_url):
    async with opened(database_url) as database:
        leases = await Leases.with_a_new_epoch(database)
        await leases.enter()
        for room in ROOMS:
            await leases.claim(room, is_room=False)
        yield PostgresStore(database, leases.epoch)


async def test_a_write_is_all_or_nothing(store):
    first = s.Entry(A, 1, 0, "{}")
    await store.write([first])
    with pytest.raises(s.StoreError):
        await store.write([s.Player("p", "Ana"), first._replace(number=2), first])
    assert (await store.journal(A), await store.player("p")) == ([first], None)


async def test_a_read_sees_each_write_that_has_returned_however_many_others_read(store):
    async def rename(id):
        for number in range(20):
            await store.write([player := s.Player(id, f"Ana {number}")])
            assert await store.player(id) == player

    await asyncio.gather(*map(rename, "12345"))


async def test_a_journal_comes_back_in_order_and_as_it_was(store):
    entries = [s.Entry(A, n, 1_798_189_200.123456 + n, f'{{"t":"{AWKWARD}\\u0000"}}') for n in range(1, 12)]
    await store.write([*entries[:5], s.Entry(B, 1, 0, "{}"), s.Probe()])
    await store.write([s.Probe(), *entries[5:]])
    assert (await store.journal(A), await store.journal(C)) == (entries, [])


async def test_players_are_found_by_token_id_and_a_part_of_their_name(store):
    ana, zoe, token = s.Player("1", "Ana"), s.Player("2", AWKWARD, True), s.Token("h", "1", None)
    await store.write([ana._replace(name="Old"), ana, zoe, token])
    assert (await store.token("h"), await store.token("x"), await store.player("2")) == (token, None, zoe)
    assert await store.players("", 9) == [zoe, ana]
    assert [await store.players(part, 1) for part in ("aN", "%_", "_%", "")] == [[ana], [zoe], [], [zoe]]
    await store.write([token._replace(admission="yes")])
    assert (await store.token("h")).admission == "yes"


async def test_a_transfer_works_once_in_time_and_takes_the_last_ones_place(store):
    await store.write([s.Transfer("1", "old", 10), s.Transfer("1", "new", 10)])
    assert [await store.redeem(*each, s.Token("h", "", None)) for each in (("old", 5), ("new", 10))] == [
        None
    ] * 2
    racers = await asyncio.gather(*(store.redeem("new", 5, s.Token(f"h{n}", "", "a")) for n in range(4)))
    assert sorted(racers, key=bool) == [None, None, None, "1"]
    assert (await store.token(f"h{racers.index('1')}"))[1:] == ("1", "a")


async def test_changes_take_effect_in_their_order(store):
    await store.write([s.Ban("1", ""), s.Ban("1", "10.0.0.1"), s.Ban("2", ""), s.Pardon("1"), s.Ban("1", "")])
    assert sorted(await store.bans()) == [("1", ""), ("2", "")]
    await store.write([s.Summary(A, "over", 1), s.Summary(A, "playing", 2), s.Summary(B, "playing", 3)])
    await store.write(
        [s.Membership("1", room, member) for room, member in ((A, False), (A, True), (B, True), (B, False))]
    )
    assert await store.rooms_of("1", 9, 9) == [A]


async def test_games_in_progress_come_back_first_and_are_never_idle(store):
    summaries = [s.Summary(A, "playing", 1), s.Summary(B, "over", 5), s.Summary(C, "waiting", 9)]
    await store.write([*summaries, *(s.Membership("1", room, True) for room in ROOMS)])
    assert [await store.rooms_of("1", *each) for each in ((0, 9), (6, 9), (0, 1))] == [[A, C, B], [A, C], [A]]
    assert (await store.unfinished_rooms(9), await store.idle_rooms(9, 9)) == (summaries[:1], [B])


async def test_a_forgotten_room_leaves_only_its_replays(store):
    for room, status in ((A, "playing"), (B, "over")):
        kept = s.StoredReplay(f"of {room}", 1, AWKWARD, room)
        await store.write(
            [s.Entry(room, 1, 1, "{}"), s.Membership("1", room, True), s.Summary(room, status, 1), kept]
        )
    for room, before in ((A, 2), (B, 1)):
        await store.forget_room(room, before)
        assert await store.last_replay(room) == f"of {room}"
    for room, before in ((A, None), (B, 2)):
        await store.forget_room(room, before)
        assert (await store.has_room(room), await store.journal(room)) == (False, [])
    await store.write([s.Summary(A, "playing", 1)])
    assert (await store.rooms_of("1", 0, 9), await store.replay(f"of {B}")) == ([], AWKWARD)
    assert [await store.forget_replays(before, 1) for before in (1, 2, 2, 2)] == [0, 1, 1, 0]
    assert not await store.has_replay(f"of {B}")


async def test_material_is_kept_as_first_written(store):
    await store.write([s.Material("d", AWKWARD), s.Material("d", "other")])
    assert (await store.material("d"), await store.material("e")) == (AWKWARD, None)


async def test_each_game_has_its_own_ladder(store):
    await store.write([s.Player("1", "Ana"), s.Player("2", "Bob"), s.Rated([("1", 0), ("easy", 1)])])
    await store.write([s.Rated([("go:2", 0), ("go:1", 1)])])

    async def listed(*arguments):
        return [(rank, each.entrant, who and who.name) for rank, each, who in await store.ladder(*arguments)]

    assert await listed(9, "2") == [(1, "1", "Ana"), (2, "easy", None)]
    assert await listed(1, "1", "go:") == [(1, "2", "Bob"), (2, "1", "Ana")]
    await store.write([s.Ban("2", "")])
    assert await listed(9, "1", "go:") == [(1, "1", "Ana")]


async def test_ranks_apart_and_together_stay_true_through_games_bans_and_changes_of_kind(store):
    rng, ids = Random(3), [str(number) for number in range(14)]
    programs, banned = {id: rng.random() < 0.5 for id in ids}, set()
    await store.write([s.Player(id, f"P{id}", programs[id]) for id in ids])
    for _ in range(25):
        id = rng.choice(ids)
        if (kind := rng.randrange(3)) == 0:
            programs[id] = rng.random() < 0.5
            change = s.Player(id, "Renamed", programs[id])
        else:
            change = s.Ban(id, rng.choice(["", "10.0.0.1"])) if kind == 1 else s.Pardon(id)
            (banned.add if kind == 1 else banned.discard)(id)
        await store.write([change, s.Rated(list(zip(rng.sample([*ids, "easy"], 2), (0, 1), strict=True)))])
        ratings = dict(map(tuple, await store._select("SELECT entrant, rating FROM ratings")))
        for only, kinds in ((None, (False, True)), ("people", (False,)), ("programs", (True,))):
            shown = [each for each in ratings if each not in banned and programs.get(each, True) in kinds]
            shown.sort(key=lambda each: (-ratings[each], each))
            asker = rng.choice(ids)
            expected = [
                (1 + sum(ratings[other] > ratings[each] for other in shown), each)
                for place, each in enumerate(shown)
                if place < 3 or each == asker
            ]
            assert [
                (rank, each.entrant) for rank, each, _ in await store.ladder(3, asker, "", only)
            ] == expected


async def test_every_rated_match_counts_once_however_they_cross(store):
    await store.write([s.Player("1", "Ana"), s.Player("2", "Bob"), s.Player("3", "Cleo")])
    wins = [s.Rated([("1", 0), ("easy", 1)]), s.Rated([("easy", 0), ("2", 1)]), s.Rated([("1", 0), ("3", 1)])]
    await asyncio.gather(*(store.write(wins) for _ in range(6)))
    ladder = await store.ladder(9, "1")
    assert {each.entrant: (each.games, each.wins) for _, each, _ in ladder} == {
        "1": (12, 12),
        "easy": (12, 6),
        "2": (6, 0),
        "3": (6, 0),
    }
    assert [(rank, player) for rank, _, player in ladder[:2]] == [(1, ("1", "Ana", False)), (2, None)]
    await store.write([s.Ban("1", "")])
    last = ladder[-1][1].entrant
    assert [(rank, each.entrant) for rank, each, _ in await store.ladder(1, last)] == [(1, "easy"), (3, last)]
