"""A room is its journal."""

from dataclasses import replace
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from furtif.server.room import records
from furtif.server.room.state import JournalMismatch, RoomState
from tests.server.room.harness import Harness
from tests.support.tables import QUICK_FIGHT, Rigged
from tests.support.wire import hold_to_model

ODD_JOBS = "join watch leave start rematch pause resume add_bot remove stand_in configure chat".split()  # noqa: SIM905


def replayed(games, journal):
    table = RoomState(games)
    for record in journal:
        table.apply(records.decode(records.encode(record)))
    return table


def everything_in(table):
    assert table.people() == {
        each.id: seat for seat, each in table.seats.items() if not (each.bot or each.left)
    }
    kept = {name: value for name, value in vars(table).items() if name not in ("match", "prompts")}
    match = getattr(table.match, "inner", table.match)
    return repr((kept, vars(table.prompts), match.state, table.match.winners))


@settings(max_examples=60)
@given(st.integers(2, 5), st.sampled_from(["live", "instant"]), st.integers(0, 2**32))
def test_an_evening_of_anything_replays_to_the_same_room(people, pace, seed):
    room, rng, asked = Harness(people, seed=seed, pace=pace, timer=5), Random(seed), []
    for _ in range(300):
        player, roll = rng.randrange(7), rng.random()
        if roll < 0.55 and room.table.prompts.open:
            prompt = rng.choice(list(room.table.prompts.open.values()))
            if not (occupant := room.table.seats[prompt.seat]).bot:
                action = rng.choice(prompt.decision.legal)
                asked.append(room.ask(int(occupant.id), "act", prompt=prompt.id, action=action))
        elif roll < 0.7:
            room.wait(rng.choice([0.1, 2, 20]))
        elif roll < 0.73:
            room.take(room.room.depart(str(player), room.now))
        elif roll < 0.8:
            room.take(room.room.arrive([str(player)], room.now))
        else:
            extras = {"seat": rng.randrange(5), "text": "hi", "options": {"open": rng.random() < 0.3}}
            asked.append(room.ask(player, rng.choice(ODD_JOBS), **extras))
    room.wait(10)

    assert everything_in(replayed(room.games, room.records)) == everything_in(room.table)
    messages = [hold_to_model(message) for inbox in room.inbox.values() for message in inbox]
    replies = [message["re"] for message in messages if "re" in message]
    assert len(replies) == len(set(replies))
    assert set(asked) <= set(replies)


@pytest.fixture
def drawn():
    room = Harness(2, Rigged(*QUICK_FIGHT), quick="draw")
    for player, card in enumerate(["5H", "5C"]):
        room.act(player, {"type": "move", "card": card})
    for player, card in enumerate(["2C", "TD"]):
        room.act(player, {"type": "strike", "cards": [card]})
    return room


def test_the_outcome_of_a_draw_is_journalled_and_checked(drawn):
    *before, outcome = drawn.records
    assert outcome == records.Drawn(drawn.table.match.state.battle.order[0])
    with pytest.raises(JournalMismatch):
        replayed(drawn.games, [*before, records.Drawn(1 - outcome.seat)])


@pytest.mark.parametrize("change", [{"prompt": 99}, {"seat": 0}, {"action": {"type": "yield"}}])
def test_a_record_that_does_not_follow_is_noticed(drawn, change):
    *before, played, _ = drawn.records
    with pytest.raises(JournalMismatch):
        replayed(drawn.games, [*before, replace(played, **change)])
