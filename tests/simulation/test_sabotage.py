"""The checks can fail: each test breaks the server on purpose, and the simulation must say how."""

import math
from dataclasses import replace

import pytest

from furtif.games.rest import view
from furtif.games.royaumes import Royaumes
from furtif.server.room import actions, claims, commands, messages, records
from furtif.server.room.dealer import Dealer
from furtif.server.room.presence import Presence
from furtif.server.room.prompts import Prompts
from furtif.server.room.state import RoomState
from furtif.server.room.timing import RoomTime
from furtif.server.runtime import recovery
from furtif.server.runtime.loaded_rooms import LoadedRooms
from furtif.server.runtime.runner import Runner
from furtif.server.store.group_commit import GroupCommit
from furtif.server.store.interface import Entry, StoredReplay
from furtif.server.store.sqlite.store import SqliteStore
from furtif.server.ticks import Ticks
from tests.simulation.running import simulate


@pytest.fixture
def sabotage(monkeypatch):
    """Replaces a function by one that is given the real one first."""

    def swap(owner, name, broken):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *arguments, **named: broken(real, *arguments, **named))

    return swap


def assert_caught(saying, side_effect=None):
    """A schedule that first runs into the fault's `side_effect` is passed over."""
    with pytest.raises(AssertionError, match=saying) as caught:
        for seed in range(200):
            try:
                simulate(seed)
            except AssertionError as failure:
                if not (side_effect and side_effect in str(failure)):
                    raise
    assert f"scripts/simulate --seed {seed} " in caught.value.__notes__[-1]


def test_mail_before_the_commit(sabotage):
    def append(real, journal, changes, then):
        if any(isinstance(each, Entry) for each in changes):
            real(journal, changes, lambda durable: None)
            then(True)
        else:
            real(journal, changes, then)

    sabotage(GroupCommit, "append", append)
    assert_caught("not durable")


def test_a_room_that_is_told_the_time_of_the_tick(sabotage):
    sabotage(Ticks, "now", lambda _, ticks: ticks._clock.now())
    assert_caught("has overtaken a read")


def test_a_lost_record(sabotage):
    def write(real, store, changes):
        moves = [each for each in changes if isinstance(each, Entry) and '"by":"player"' in each.record]
        return real(store, [each for each in changes if each not in moves])

    sabotage(SqliteStore, "write", write)
    assert_caught("not durable|a record is missing")


def test_a_lost_replay(sabotage):
    def write(real, store, changes):
        return real(store, [each for each in changes if not isinstance(each, StoredReplay)])

    sabotage(SqliteStore, "write", write)
    assert_caught("a finished game has no replay")


def test_a_fresh_secret_after_a_restart(sabotage):
    async def journal(real, store, room):
        entries = await real(store, room)
        if entries and isinstance(last := records.decode(entries[-1].record), records.Announced):
            entries[-1] = entries[-1]._replace(record=records.encode(replace(last, secret="5" * 64)))
        return entries

    sabotage(SqliteStore, "journal", journal)
    assert_caught("not durable|a seed does not come from its deal")


def test_a_leaked_hand(sabotage):
    def private_view(real, state, seat):
        return real(state, seat) | ({"peeked": state.players[0].hand[:1]} if seat == 1 else {})

    sabotage(view, "private_view", private_view)
    assert_caught("a hidden card leaked")


def test_a_leaked_secret(sabotage):
    sabotage(messages, "deal", lambda real, code, deal: real(code, deal) | {"note": deal.announced.secret})
    assert_caught("a secret leaked")


def test_a_duplicate_that_is_not_known_again(sabotage):
    sabotage(Prompts, "remember", lambda real, prompts, id, action, seq: real(prompts, id, {}, seq))
    assert_caught("refused when sent again")


def test_a_clock_that_runs_in_a_pause(sabotage):
    def advance(real, time, outside):
        running, time.running = time.running, bool(time.now) or time.running
        real(time, outside)
        time.running = running

    sabotage(RoomTime, "advance", advance)
    assert_caught("timed out after only")


def test_a_start_that_is_never_answered(sabotage):
    sabotage(Dealer, "announce", lambda real, dealer, starter=None: real(dealer))
    assert_caught("a request got no reply")


def test_a_room_that_does_not_come_back_after_the_store_failed(sabotage):
    sabotage(LoadedRooms, "load_soon", lambda *_: None)
    assert_caught("has not come back", side_effect="a rated game does not end")


def test_a_room_that_is_never_dropped(sabotage):
    sabotage(
        Runner, "_end", lambda real, runner, ending, *more: ending == "idle" or real(runner, ending, *more)
    )
    assert_caught("a room is left")


def test_a_rating_for_a_game_that_was_not_played(sabotage):
    sabotage(RoomState, "has_everybody_moved", lambda *_: True)
    assert_caught("rated for a game that they did not play")


def test_a_rated_game_without_everybodys_word(sabotage):
    sabotage(commands, "not_agreed", lambda *_: [])
    assert_caught("had not agreed")


def test_a_seat_that_is_given_to_whoever_asks(sabotage):
    sabotage(claims, "offered_to", lambda real, *given: [each | {"yours": True} for each in real(*given)])
    assert_caught("without the host's word")


def test_a_rated_game_that_waits_for_ever(sabotage):
    sabotage(Presence, "forfeits_at", lambda *_: math.inf)
    assert_caught("does not end without its players")


def test_a_planner_on_the_event_loop(sabotage):
    sabotage(Royaumes, "choose_quickly", lambda real, game, *given: game.choose(*given))
    assert_caught("stopped by AssertionError")


def test_bots_that_play_a_whole_game_in_one_turn(monkeypatch):
    monkeypatch.setattr(actions, "STEPS_AT_ONCE", math.inf)
    assert_caught("the event loop was held")


def test_a_journal_that_is_loaded_in_one_turn(monkeypatch):
    async def at_once(items):
        for item in items:
            yield item

    monkeypatch.setattr(recovery, "in_turns", at_once)
    assert_caught("the event loop was held")
