"""The `hard` bot thinks in other processes, and no table depends on them."""

import asyncio
import os
import signal
from collections import Counter
from contextlib import aclosing
from random import Random

import pytest

from furtif.games import GAMES
from furtif.games.rest import Rest
from furtif.server.room import records
from furtif.server.room.state import RoomState
from furtif.server.runtime import bot_pool, bot_worker
from furtif.server.runtime.bot_pool import BotPool
from tests.server.room.harness import Harness
from tests.server.runtime.faulty_games import EndlessGame, FailingGame, FirstActionGame


class Asking(Harness):
    """One person, against a `hard` bot whose questions the test answers."""

    def __init__(self, **options):
        self.bot_jobs = []
        super().__init__(1, **options)
        self.ask(0, "add_bot", level="hard")
        self.ask(0, "start")

    def take(self, effects):
        self.bot_jobs += effects.bot_jobs
        super().take(effects)


async def answer(pool, job):
    answered = asyncio.get_running_loop().create_future()
    pool.think(job, answered.set_result)
    return await answered


def processes_of(pool):
    (workers,) = pool._pools.values()
    return [worker.process for worker in workers.processes.workers.values()]


@pytest.fixture
def unhurried(monkeypatch):
    monkeypatch.setattr(Rest, "think_within", 600)


@pytest.mark.parametrize(("trouble", "level"), [(None, "hard"), ("refused", "normal"), ("late", "normal")])
def test_a_hard_bot_that_fell_back_once_is_rated_as_normal_for_that_game_also_after_a_restart(trouble, level):
    room = Asking(rated=True, pace="instant")

    def play_a_game():
        while room.table.prompts.open:
            if room.bot_jobs:
                job = room.bot_jobs.pop()
                room.take(room.room.thought(job.prompt, job.observation.prompt["legal"][0], room.now))
            else:
                room.act(0, room.table.prompts.open[0].decision.legal[0])
        recovered = RoomState(room.games)
        for record in room.records:
            recovered.apply(records.decode(records.encode(record)))
        return [entrant for entrant, _ in recovered.places()]

    if trouble == "refused":
        room.take(room.room.thought(room.bot_jobs.pop().prompt, None, room.now))
    elif trouble == "late":
        room.wait(1)
    assert play_a_game() == ["0", level]
    notices = [notice["what"] for message in room.inbox[0] for notice in message.get("notices", [])]
    assert notices.count("fell_back") == bool(trouble)
    room.ask(0, "rematch")
    assert play_a_game() == ["0", "hard"]


def test_a_question_holds_what_a_client_in_that_seat_was_sent_and_nothing_else():
    room, rng, compared = Harness(2, bots=1, seed=3, pace="instant"), Random(0), 0
    while room.table.prompts.open:
        seat, prompt = next(iter(room.table.prompts.open.items()))
        state = room.state(seat)
        pushed = [event for message in room.inbox[seat] for event in message.get("events", [])]
        room.room._bots._think(prompt, "hard")
        (job,) = room.room.wake(room.now).bot_jobs
        assert (job.observation.view, job.observation.events) == (state["view"], pushed)
        assert job.observation.prompt.items() <= state["prompt"].items()
        room.act(seat, rng.choice(prompt.decision.legal))
        compared += 1
    assert compared > 10


def test_the_room_plays_the_thought_and_waits_only_200_ms_for_one():
    room = Asking(pace="instant", timer=0)
    (job,) = room.bot_jobs
    chosen = job.observation.prompt["legal"][3]
    room.take(room.room.thought(job.prompt, chosen, room.now))
    assert room.records[-1].action == chosen

    room = Asking(pace="instant", timer=0)
    room.wait(0.19)
    assert 1 in room.table.prompts.open
    room.wait(0.02)
    assert (1 in room.table.prompts.open, room.records[-1].by) == (False, "bot")
    played = len(room.records)
    room.take(room.room.thought(job.prompt, chosen, room.now))
    assert len(room.records) == played


async def test_a_process_thinks_as_this_one_would_and_a_full_queue_is_turned_away(unhurried):
    (job,) = Asking().bot_jobs
    async with aclosing(BotPool(Counter(), 1)) as pool:
        answers = await asyncio.gather(*(answer(pool, job) for _ in range(40)))
    expected = GAMES["rest"].think("hard", job.observation, Random(job.seed), lambda: False)
    assert answers == [expected] * 32 + [None] * 8


@pytest.mark.logs_errors
async def test_a_process_that_dies_or_fails_is_logged_without_a_card_and_replaced(unhurried, caplog):
    (job,) = Asking().bot_jobs
    async with aclosing(BotPool(Counter(), 1)) as pool:
        assert await answer(pool, job._replace(game=FailingGame)) is None
        (process,) = processes_of(pool)
        process.kill()
        assert await answer(pool, job) is None
        assert await answer(pool, job) in job.observation.prompt["legal"]
        (process,) = processes_of(pool)
        process.stdin.close()  # as when its server is killed
        assert await asyncio.to_thread(process.wait) == -signal.SIGKILL  # it ends its whole group
    assert "KeyError" in caplog.text and "KS" not in caplog.text


@pytest.mark.logs_errors
async def test_a_worker_that_overruns_is_killed_and_replaced(unhurried, monkeypatch, caplog):
    (job,) = Asking().bot_jobs
    async with aclosing(BotPool(Counter(), 1)) as pool:
        with monkeypatch.context() as patch:
            patch.setattr(bot_pool, "OVERRUN_SECONDS", 0.1 - bot_worker.LONGEST_THOUGHT)
            assert await answer(pool, job._replace(game=EndlessGame)) is None
        (process,) = processes_of(pool)
        assert process.returncode is not None
        assert await answer(pool, job) in job.observation.prompt["legal"]
    assert "TimeoutError" in caplog.text


async def test_a_worker_thinks_at_a_lower_priority_for_a_game_that_is_not_built_in(unhurried):
    (job,) = Asking().bot_jobs
    async with aclosing(BotPool(Counter(), 1)) as pool:
        assert await answer(pool, job._replace(game=FirstActionGame)) == job.observation.prompt["legal"][0]
        (process,) = processes_of(pool)
        assert os.getpriority(os.PRIO_PROCESS, process.pid) == min(19, os.nice(0) + 10)


async def test_a_game_against_hard_is_played_by_following_hints(site, unhurried):
    room = await (await site.client()).create("rest", pace="instant")
    await room.add_bot("hard")
    await room.start()

    async def as_hinted(_, prompt):
        hint = await room.hint()
        assert hint == await room.hint()
        return hint

    assert room.is_practice and await room.play(as_hinted)
    counts = site.core.services.counts
    assert counts["thoughts"] == counts["actions_by_player"] + counts["actions_by_bot"]


async def test_hints_are_for_ones_own_open_prompt_in_practice_alone(site):
    for peers, code in [
        (await site.table(2), "not_practice"),
        (await site.table(1, bots=1, rated=True), "not_practice"),
    ]:
        assert await peers[0].code("hint", prompt=1) == code
    (ana,) = await site.table(1, bots=1)
    assert await ana.code("hint", prompt=2) == "stale_prompt"
    assert await (await site.watcher(ana)).code("hint", prompt=1) == "not_seated"
