"""Quick fights at live pace."""

import pytest

from furtif.server.room import records
from tests.server.room.harness import Harness
from tests.support.tables import QUICK_FIGHT, Rigged

LEADS = [{"type": "strike", "cards": ["2C"]}, {"type": "strike", "cards": ["4D"]}]


def tied(**options):
    room = Harness(2, Rigged(*QUICK_FIGHT), **options)
    for player, card in enumerate(["5H", "5C"]):
        room.act(player, {"type": "move", "card": card})
    return room


def wait_for_go(room):
    room.wait(room.state(0)["prompt"]["starts_in"] / 1000)


def leader(room):
    return room.state(9)["view"]["battle"]["order"][0]


def test_racers_get_a_countdown_that_costs_no_clock_time():
    prompt = tied().state(0)["prompt"]
    assert (prompt["kind"], prompt["race"], prompt["ms_left"]) == ("quick", True, 30_000)
    assert prompt["starts_in"] >= 3000


@pytest.mark.parametrize(
    ("round_trip", "later_by", "winner"),
    [(0, 0.05, 0), (0.1, 0.05, 1), (0.1, 0.12, 0), (0.9, 0.14, 1), (0.9, 0.149, 1)],
)
def test_the_earliest_lead_wins_once_round_trips_are_taken_off(round_trip, later_by, winner):
    room = tied()
    room.round_trips[1] = round_trip
    wait_for_go(room)
    room.wait(0.5)
    taps = [room.act(0, LEADS[0])]
    room.wait(later_by)
    taps.append(room.act(1, LEADS[1]))
    assert leader(room) == winner
    assert (room.reply(taps[winner]), room.reply(taps[1 - winner])) == ("ok", "stale_prompt")
    assert room.records[-1].seat == winner
    assert LEADS[1 - winner]["cards"][0] not in str(room.inbox[9])


def test_a_lone_tap_wins_after_150_ms_however_slow_the_other_link():
    room = tied()
    room.round_trips[1] = 5
    wait_for_go(room)
    prompt, tap = room.state(1)["prompt"], room.act(0, LEADS[0])
    room.wait(0.14)
    assert room.reply(tap) is None
    assert room.state(1)["waiting"] == [0, 1]
    room.wait(0.02)
    assert room.reply(tap) == "ok"
    assert room.reply(room.ask(1, "act", prompt=prompt["id"], action=LEADS[1])) == "stale_prompt"


@pytest.mark.parametrize(("reaction", "winner"), [(0.9, 1), (1.1, 0)])
def test_a_false_start_counts_one_second_after_the_go(reaction, winner):
    room = tied()
    room.act(0, LEADS[0])
    wait_for_go(room)
    room.wait(reaction)
    room.act(1, LEADS[1])
    assert leader(room) == winner


def test_a_tap_sent_again_gets_the_same_answer_and_cannot_be_changed():
    room = tied()
    taps = [room.act(0, LEADS[0]), room.act(0, LEADS[0]), room.act(0, {"type": "strike", "cards": ["9H"]})]
    room.wait(10)
    assert [room.reply(tap) for tap in taps] == ["ok", "ok", "stale_prompt"]


def test_a_pause_calls_the_race_off_and_it_is_counted_down_again():
    room = tied()
    wait_for_go(room)
    room.wait(2)
    tap = room.act(0, LEADS[0])
    room.ask(0, "pause")
    assert room.reply(tap) == "paused"
    room.wait(60)
    room.ask(1, "resume")
    prompt = room.state(1)["prompt"]
    assert (prompt["starts_in"], prompt["ms_left"]) == (3000, 28_000)


def test_a_house_bot_waits_for_the_go_and_reacts_as_a_person_would():
    room = Harness(1, Rigged("3S 5H 9H", "7D 5C 5D"), bots=1)
    room.act(0, {"type": "move", "card": "5H"})
    room.wait(1.3)
    wait_for_go(room)
    room.wait(0.39)
    assert room.state(0)["prompt"]["kind"] == "quick"
    room.wait(0.8)
    assert leader(room) == 1


def test_a_race_that_nobody_runs_times_out_into_one_lead():
    room = tied()
    wait_for_go(room)
    room.wait(30)
    assert [record.by for record in room.records if isinstance(record, records.Played)][2:] == ["timeout"]


@pytest.mark.parametrize("options", [{"pace": "instant"}, {"quick": "draw"}])
def test_in_a_draw_each_gets_ok(options):
    room = tied(**options)
    assert room.state(0)["prompt"]["race"] is False
    assert [room.reply(room.act(player, LEADS[player])) for player in (0, 1)] == ["ok", "ok"]
