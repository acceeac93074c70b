"""No request holds the event loop: long work is done in a worker, or a little in each turn."""

import asyncio
import json
from collections import Counter
from contextlib import aclosing
from dataclasses import replace
from random import Random

import pytest

from benchmarks.heavy_packs import chain_of_keys, replay_of
from furtif.client import Refused
from furtif.games import GAMES, replaying
from furtif.games.interface import prompt_of, view_of
from furtif.games.royaumes import Royaumes
from furtif.games.royaumes.bot import partner
from furtif.games.royaumes.packs import own_pack
from furtif.protocol.replay import Replay
from furtif.server.clock import AlarmQueue, RunningTime
from furtif.server.lobby import verifier
from furtif.server.room import records
from furtif.server.room.room import Room
from furtif.server.runtime.bot_pool import BotPool
from furtif.server.store import queries
from furtif.server.store.sqlite import journal
from furtif.server.transport.addresses import AddressUsage
from tests.server.room.harness import Harness
from tests.server.runtime.faulty_games import EndlessGame
from tests.server.runtime.test_bot_pool import Asking, answer
from tests.support.peer import finish


@pytest.fixture
def only_in_workers(monkeypatch):
    """The server runs in this process, and its workers do not."""

    def forbidden(*_):
        raise AssertionError("this ran on the event loop")

    monkeypatch.setattr(partner, "Chart", forbidden)
    monkeypatch.setattr(replaying, "verify", forbidden)
    monkeypatch.setattr(Royaumes, "can_play", forbidden)
    monkeypatch.setattr(Replay, "model_validate", forbidden)


class Adventure(Harness):
    """The test answers its `BotJob`s."""

    def __init__(self, people, **settings):
        self.jobs = []
        super().__init__(people, GAMES["royaumes"], pace="instant", **settings)

    def take(self, effects):
        self.jobs += effects.bot_jobs
        super().take(effects)

    def played(self):
        return [(each.by, each.action) for each in self.records if isinstance(each, records.Played)]


def asking_the_house(who):
    """Seat 0 has waited, and the house must now answer for seat 1."""
    room = Adventure(1, bots=1) if who == "bot" else Adventure(2, timer=10 * (who == "timeout"))
    room.act(0, {"type": "wait"})
    if who == "stand-in":
        room.ask(1, "leave")
        room.ask(0, "stand_in", seat=1)
    elif who == "timeout":
        room.wait(9)
        assert not room.jobs
        room.wait(1)
    return room


@pytest.mark.parametrize("who", ["bot", "stand-in", "timeout"])
def test_the_house_waits_15_seconds_for_a_thought_and_then_plays_a_quick_move(who, only_in_workers):
    by = "timeout" if who == "timeout" else "bot"
    room = asking_the_house(who)
    room.wait(14.9)
    (job,) = room.jobs
    thought = job.observation.prompt["legal"][0]
    room.take(room.room.thought(job.prompt, thought, room.now))
    assert room.played()[1] == (by, thought)

    room = asking_the_house(who)
    quick = partner.choose_quickly(own_pack(), view_of(room.table.match, 1), prompt_of(room.table.match, 1))
    room.wait(15.1)
    assert room.played()[1] == (by, quick) != (by, thought)


def test_a_hint_that_the_pool_gives_up_on_is_the_quick_move(only_in_workers):
    room = Adventure(1)
    room.act(0, {"type": "explore"})
    prompt = room.table.prompts.open[0]
    request = room.ask(0, "hint", prompt=prompt.id)
    room.take(room.room.thought(prompt.id, None, room.now))
    assert (prompt.decision.kind, room.reply(request)) == ("place", "ok")


async def test_a_hard_bot_does_not_wait_for_an_adventures_worker(monkeypatch):
    monkeypatch.setattr(type(GAMES["rest"]), "think_within", 600)
    (hard,), (slow,) = Asking().bot_jobs, asking_the_house("bot").jobs
    async with aclosing(BotPool(Counter(), 1)) as pool:
        stuck = []
        pool.think(slow._replace(game=EndlessGame), stuck.append)
        assert await answer(pool, hard) in hard.observation.prompt["legal"]
        assert not stuck


async def test_a_cold_pool_and_a_long_queue_leave_the_partner_its_strength():
    room = Adventure(1)
    room.act(0, {"type": "explore"})
    room.ask(0, "hint", prompt=room.table.prompts.open[0].id)
    (job,) = room.jobs
    async with aclosing(BotPool(Counter(), 1)) as pool:
        answers = await asyncio.gather(*(answer(pool, job._replace(within=600)) for _ in range(100)))
    assert answers == [GAMES["royaumes"].think("normal", job.observation, Random(0), lambda: False)] * 100


async def test_a_chain_of_keys_is_brought_and_won_on_hints_through_a_restart(site, only_in_workers):
    client = await site.client()
    room = await client.play_on(await client.upload(replay_of(chain_of_keys(), 0)), 0, 0)
    await site.restart()

    async def as_hinted(*_):
        return await room.hint()

    assert (await room.play(as_hinted)).winners == [0, 1]
    assert not site.core.services.counts["thoughts_skipped"]


async def test_rubbish_is_refused_by_the_worker(site, only_in_workers):
    with pytest.raises(Refused, match="bad_replay"):
        await (await site.client()).upload(json.dumps({"format": 1, "inputs": [{}] * 10_000}))


@pytest.mark.logs_errors
async def test_a_verifier_that_overruns_is_replaced(site, monkeypatch):
    client, file = await site.client(), replay_of(chain_of_keys(), 300)
    with monkeypatch.context() as patch, pytest.raises(Refused, match="could not verify"):
        patch.setattr(verifier, "VERIFY_WITHIN", 1e-9)
        await client.upload(file)
    assert json.loads(await (await client.upload(file)).file()) == json.loads(file)


async def test_playing_on_copies_only_so_many_inputs(site):
    await site.restart(limits=replace(site.settings.limits, copied_inputs=10))
    client = await site.client()
    replay = await client.upload(replay_of(chain_of_keys(), 20))
    await client.play_on(replay, 10, 0)
    with pytest.raises(Refused, match="step 10 at the latest"):
        await client.play_on(replay, 11, 0)


@pytest.mark.single_server("it reads the store")
async def test_a_long_journal_is_read_in_pages(site):
    (ana,) = await site.table(1, bots=4, timer=0)
    while site.core.rooms.loaded[ana.room].room.state.length <= queries.JOURNAL_PAGE:
        await finish(ana, rng=site.rng)
        await ana.ok("start")
    await ana.ok("pause")
    length = site.core.rooms.loaded[ana.room].room.state.length
    ((last,),) = await site.store._select("SELECT last FROM heads")
    page, goes_on = await site.store._reader.run(lambda database: journal.page_back(ana.room, last, database))
    assert len(page) == queries.JOURNAL_PAGE and goes_on
    assert [entry.number for entry in await site.store.journal(ana.room)] == list(range(1, length + 1))


class Turns:
    """Counts the turns of the event loop."""

    def __enter__(self):
        self.count = 0
        self._tick()
        return self

    def _tick(self):
        self.count += 1
        self._next = asyncio.get_running_loop().call_soon(self._tick)

    def __exit__(self, *_):
        self._next.cancel()


async def test_alarms_that_are_due_together_ring_in_turns_unless_cancelled(monkeypatch):
    monkeypatch.setattr(AlarmQueue, "SECONDS_A_TURN", 0)
    clock, rung, done = RunningTime(), [], asyncio.Event()

    def ring():
        rung.append(turns.count)
        unwanted.cancel()
        if len(rung) == 20:
            done.set()

    with Turns() as turns:
        for _ in range(20):
            clock.call_at(0, ring)
        unwanted = clock.call_at(0, ring)
        await done.wait()
        await asyncio.wait_for(_rung(clock), 20)
    assert len(set(rung)) == len(rung) == 20


async def _rung(clock):
    """Returns once all earlier alarms have had their turn."""
    event = asyncio.Event()
    clock.call_at(0, event.set)
    await event.wait()


async def test_an_addresss_expensive_work_takes_a_turn_each(site):
    usage = AddressUsage(site.settings.limits.address, site.clock)

    async def work():
        async with usage.one_at_a_time():
            return turns.count

    with Turns() as turns:
        assert len(set(await asyncio.gather(*(work() for _ in range(20))))) == 20


@pytest.mark.single_server("it watches the rooms of one process")
async def test_hello_shows_ten_rooms_a_turn(site, monkeypatch):
    ana = await site.player()
    for _ in range(30):
        await ana.ok("create", game="royaumes")
    shown, attend = Counter(), site.core.rooms.attend
    monkeypatch.setattr(
        site.core.rooms, "attend", lambda *given: (shown.update([turns.count]), attend(*given))
    )
    with Turns() as turns:
        await (await site.again(ana)).state()
    assert shown.total() >= 30 and max(shown.values()) <= 10


@pytest.mark.single_server("it watches the rooms of one process")
@pytest.mark.parametrize("change", ["look", "depart"])
async def test_a_players_rooms_learn_that_they_have_gone_two_in_a_turn(site, monkeypatch, change):
    ana = await site.player()
    for _ in range(30):
        await ana.ok("create", game="royaumes")
    told, all_told, real = Counter(), asyncio.Event(), getattr(Room, change)

    def counted(*given):
        told[turns.count] += 1
        if told.total() == 30:
            all_told.set()
        return real(*given)

    monkeypatch.setattr(Room, change, counted)
    with Turns() as turns:
        await (ana.ok("look", rooms=[]) if change == "look" else ana.close())
        await asyncio.wait_for(all_told.wait(), 20)
    assert max(told.values()) == 2
    assert all(runner.room.is_away(ana.player) for runner in site.core.rooms.loaded.values())


async def test_a_game_with_too_many_inputs_is_called_off_and_the_room_goes_on(site):
    await site.restart(limits=replace(site.settings.limits, inputs=3))
    (ana,) = await site.table(1, game="royaumes")
    for _ in range(3):
        await ana.act()
    assert (await ana.state())["result"] == {"winners": [], "called_off": "too_long"}
    await ana.ok("start")
    assert (await ana.state())["prompt"]


async def test_a_room_forgets_the_spectators_who_went_longest_ago_and_its_queue_last(site):
    await site.restart(limits=replace(site.settings.limits, spectators=1))
    (ana,) = await site.table(1, bots=1)
    guests = [await site.player(name) for name in ("Bob", "Cleo", "Dan")]
    for guest in guests:
        await guest.ok("join" if guest is guests[0] else "watch", room=ana.room, queue=True)
        await ana.state()
        since = len(ana.inbox)
        await guest.close()
        await ana.sees("room", since, spectators=0)
    welcomes = [await (await site.stranger()).ok("hello", token=each.token) for each in guests]
    assert [each["rooms"] for each in welcomes] == [[ana.room], [], [ana.room]]
