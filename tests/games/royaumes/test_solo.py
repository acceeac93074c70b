"""Rules 1 to 9."""

import pytest

from furtif.games.royaumes.match import RoyaumesMatch
from furtif.protocol.adventure import CARD_IDS
from furtif.protocol.royaumes import RoyaumesOptions
from tests.support.maps import Quest, pack_with


@pytest.mark.parametrize(
    ("seats", "options", "heroes"),
    [
        (1, {}, [("alec", 0, 7)]),
        (1, {"hero": "mia"}, [("mia", 0, 7)]),
        (1, {"heroes": 2}, [("alec", 0, 5), ("mia", 0, 5)]),
        (2, {"hero": "mia"}, [("mia", 0, 5), ("alec", 1, 5)]),
    ],
)
def test_rule_1_heroes_start_with_the_message_their_bonus_and_their_hearts(seats, options, heroes):
    state = RoyaumesMatch.deal(seats, RoyaumesOptions(**options), pack_with(), "seed")[0].state
    assert [(hero.id, hero.seat, hero.hearts) for hero in state.heroes] == heroes
    assert all((hero.items, hero.bonuses) == (("message",), (hero.id,)) for hero in state.heroes)


def test_rule_2_card_0_is_laid_and_the_ace_is_under_the_shuffled_rest():
    states = [RoyaumesMatch.deal(1, RoyaumesOptions(), pack_with(), seed)[0].state for seed in "ab"]
    assert states[0].deck != states[1].deck
    for state in states:
        assert (state.spots, state.deck[-1]) == ({"0": (0, 0)}, "ace")
        assert sorted(["0", *state.deck]) == sorted(CARD_IDS)


def test_rules_3_and_4_two_cards_go_right_and_below_as_the_hero_chooses():
    quest = Quest("0A", deck="2 3 4").do("explore")
    assert list(quest.legal) == ["place 2 right", "place 3 right"]
    assert quest.do("place 3 right").drawing == "0A 3\n2 ."
    assert "explore" not in quest.legal


def test_rule_4_with_one_place_the_other_card_waits_face_up_and_is_drawn_first():
    quest = Quest("0A 2", deck="3 4 5 6").do("explore")
    assert list(quest.legal) == ["place 3 down", "place 4 down"]
    assert quest.do("place 4 down").match.public_view()["top"] == "3"
    assert quest.do("right 2", "explore").state.revealed == ("3", "5")


def test_rule_4_a_last_card_takes_either_place():
    assert list(Quest("0A", deck="ace").do("explore").legal) == ["place ace right", "place ace down"]


def test_rule_4_exploring_is_optional_and_needs_a_place_and_a_card():
    assert Quest("0A 2", deck="3 4").do("right 2").state.deck == ["3", "4"]
    assert "explore" not in Quest("0A 2\n3", deck="4 5").legal
    assert "explore" not in Quest("0A 2").legal


CROSS = """
    0 2  .
    3 4A 5
    . 6  .
"""


def test_rule_5_a_hero_goes_right_or_down_and_never_left_or_waits():
    assert list(Quest(CROSS).legal) == ["right 5", "down 6", "exit 0"]


def test_rule_5_up_needs_a_ladder_on_the_card_that_is_left():
    assert "up 2" not in Quest(CROSS, {"2": {"ladder": True}}).legal
    assert Quest(CROSS, {"4": {"ladder": True}}).do("up 2").hearts == [7]
    assert "up 2" in Quest(CROSS, bonuses={"alec": {"climbs": True}}).legal


def test_rule_5_a_tunnel_leads_to_any_other_card_for_a_heart():
    quest = Quest(CROSS, {"4": {"tunnel": True}})
    assert {each for each in quest.legal if "tunnel" in each} == {f"tunnel {card}" for card in "02356"}
    assert quest.do("tunnel 3").hearts == [6]


def test_rule_5_leaving_the_map_leads_to_card_0_or_a_placed_card_1_for_a_heart():
    quest = Quest("0 1 2A", {"1": {"snow": True}})
    assert list(quest.legal) == ["exit 0", "exit 1"]
    assert (quest.do("exit 1").drawing, quest.hearts) == ("0 1A 2", [5])


def test_rule_5_a_fatal_payment_is_legal_and_flagged_and_resolves_nothing():
    quest = Quest("0 1 2A", {"1": {"heal": 5}}, hearts=[1])
    assert quest.cost("exit 1")["fatal"]
    assert (quest.do("exit 1").drawing, quest.hearts, quest.match.winners) == ("0 1A 2", [0], [])


def test_rule_6_snow_then_the_condition_then_damage_then_rewards():
    card = {"snow": True, "needs": ["key"], "combat": 2, "trial": 1, "heal": 2, "items": ["seal"], "xp": 1}
    quest = Quest("0A 2", {"2": card}, holds=["key"]).do("right 2")
    told = [event.get("harm", event["type"]) for event in quest.events]
    assert told == ["went", "snow", "tested", "combat", "trial", "gained"]
    assert (quest.hearts, quest.items, quest.xp) == ([5], [["key", "seal"]], [1])


def test_rule_6_a_failed_condition_has_its_consequence_and_skips_the_effects():
    card = {"needs": ["key"], "combat": 3, "xp": 1}
    quest = Quest("0A 2", {"2": card | {"otherwise": {"lose": 1}}}).do("right 2")
    assert (quest.hearts, quest.xp) == ([6], [0])
    quest = Quest("0A 2", {"2": card | {"otherwise": {"lose": 1, "go_on": True}}}).do("right 2")
    assert (quest.hearts, quest.xp) == ([3], [1])


def test_rule_6_going_back_does_not_resolve_that_card_again():
    cards = {"2": {"combat": 2}, "3": {"snow": True, "needs": ["key"], "otherwise": {"back": True}}}
    quest = Quest("0 2A 3", cards).do("right 3")
    assert (quest.drawing, quest.hearts) == ("0 2A 3", [6])


def test_rule_6_a_condition_that_was_passed_stays_passed():
    quest = Quest("0A 2", {"2": {"spends": ["key"], "otherwise": {"back": True}}}, holds=["key"]).do(
        "right 2"
    )
    assert quest.items == [[]]
    assert quest.do("exit 0", "right 2").drawing == "0 2A"


@pytest.mark.parametrize(
    ("condition", "passes"),
    [
        ({"needs": ["key", "seal"]}, False),
        ({"needs_one_of": ["key", "seal"]}, True),
        ({"needs_one_of": ["trophy", "seal"]}, False),
        ({"needs_xp": 2}, True),
        ({"needs_xp": 3}, False),
    ],
)
def test_rule_6_the_kinds_of_condition(condition, passes):
    quest = Quest("0A 2 3", {"2": {"xp": 2}, "3": {"heal": 1, **condition}}, holds=["key"])
    assert quest.do("right 2", "right 3").hearts == [7 + passes]


def test_rule_6_a_hero_with_no_heart_gains_nothing():
    quest = Quest("0A 2", {"2": {"combat": 2, "heal": 9, "items": ["key"], "xp": 1}}, hearts=[2]).do(
        "right 2"
    )
    assert (quest.hearts, quest.items, quest.xp, quest.lost) == ([0], [[]], [0], ["fallen"])


def test_rule_7_damage_comes_on_every_visit_and_rewards_once():
    quest = Quest("0A 2", {"2": {"snow": True, "trial": 1, "heal": 3, "xp": 1}})
    assert (quest.do("right 2").hearts, quest.xp) == ([8], [1])
    assert (quest.do("exit 0", "right 2").hearts, quest.xp) == ([5], [1])


def test_rule_7_healing_stops_at_the_maximum_and_counts_only_when_it_heals():
    quest = Quest("0A 2", {"2": {"heal": 4}}, hearts=[10])
    assert quest.do("right 2", "exit 0").hearts == [9]
    assert quest.do("right 2").hearts == [10]
    assert quest.do("exit 0", "right 2").hearts == [9]


def test_rule_7_each_box_that_is_ticked_gives_a_bonus():
    boxes = [
        {"xp": 1, "choose": ["stout"]},
        {"xp": 2, "choose": ["stout", "mia"]},
        {"xp": 3, "choose": ["mia"]},
    ]
    quest = Quest("0A 2", {"2": {"xp": 2}}, boxes=boxes, bonuses={"stout": {"max_hearts": 1, "hearts": 3}})
    assert list(quest.do("right 2").legal) == ["bonus stout", "bonus mia"]
    assert (quest.do("bonus stout").hearts, quest.asked) == ([12], "A move")


def test_gear_lessens_damage_on_one_card_always_or_so_many_times_a_chapter():
    cards = {"2": {"combat": 3, "helped_by": {"key": 1}}, "3": {"trial": 2, "heal": 1}}
    gear = {"alec": {"reduces": {"trial": 1}, "spares": {"combat": 3, "travel": 1}, "healing": 1}}
    quest = Quest("0A 2 3 ace", cards, holds=["key"], bonuses=gear)
    assert [quest.do(move).hearts[0] for move in ("right 2", "exit 0", "right 2", "right 3")] == [7, 7, 6, 7]
    assert quest.do("right ace").match.public_view()["heroes"][0]["spared"] == {"combat": 3, "travel": 1}


def test_luck_is_drawn_from_the_seed_and_its_forecast_gives_nothing_away():
    def gamble(seed):
        quest = Quest("0A 2", {"2": {"luck": [{"heal": 2}, {"combat": 3}]}}, seed=str(seed))
        assert (quest.cost("right 2")["least"], quest.cost("right 2")["most"]) == (0, 3)
        return quest.do("right 2").hearts[0]

    assert {gamble(seed) for seed in range(12)} == {9, 4}


def test_rule_8_the_ace_gives_a_fragment_and_its_xp_and_sets_up_the_next_kingdom():
    quest = Quest("0A ace", {"ace": {"trial": 1}}, holds=["key"]).do("right ace")
    view = quest.match.public_view()
    assert (view["fragments"], view["kingdom"]["id"], view["deck"], quest.drawing) == (1, "trefle", 17, "0A")
    assert (quest.hearts, quest.items, quest.xp) == ([6], [["key"]], [1])


def test_rule_8_an_ace_whose_condition_fails_ends_nothing():
    assert Quest("0A ace", {"ace": {"needs": ["seal"]}}).do("right ace").drawing == "0 aceA"


def test_rule_8_the_fourth_fragment_wins():
    quest = Quest("0A ace")
    quest.state.fragments = 3
    assert (quest.do("right ace").match.winners, quest.match.decisions) == ([0], {})


@pytest.mark.parametrize(("difficulty", "lives"), [("easy", 3), ("medium", 2), ("expert", 1)])
def test_rule_9_retries_go_by_difficulty(difficulty, lives):
    quest = Quest("0A", difficulty=difficulty).do(*["exit 0"] * 7 * lives)
    assert (quest.lost, quest.match.winners) == (["fallen"] * lives, [])


def test_rule_9_a_retry_keeps_items_and_xp_and_renews_only_healing():
    cards = {"2": {"heal": 1, "xp": 1, "items": ["key"]}, "3": {"spends": ["key"], "combat": 9}}
    quest = Quest("0A 2 3", cards, hearts=[2], difficulty="medium").do("right 2", "right 3")
    assert (quest.drawing, len(quest.state.deck), quest.hearts, quest.xp) == ("0A", 17, [7], [1])
    quest.state.deck[:0] = ["2", "3"]
    quest.do("explore", "place 2 right")
    assert not quest.cost("down 3")["blocked"]
    assert (quest.do("right 2").hearts, quest.xp, quest.items) == ([8], [1], [[]])


def test_rule_9_twenty_turns_with_nothing_new_lose_the_chapter_with_a_warning_from_the_tenth():
    quest, left = Quest("0A\n2", {"2": {"ladder": True}}), []
    for move in ["down 2", "up 0"] * 10:
        left.append(quest.match.public_view()["turns_left"])
        quest.do(move)
    assert (left, quest.lost) == ([None] * 9 + list(range(11, 0, -1)), ["stalled"])


def test_rule_9_a_new_card_or_a_reward_starts_the_count_again():
    quest = Quest("0A 3\n2", {"2": {"ladder": True}, "3": {"xp": 1}}, deck="4").do(*["down 2", "up 0"] * 9)
    assert quest.do("right 3").state.idle_turns == 1
    quest.do("exit 0", *["down 2", "up 0"] * 8, "down 2", "explore", "place 4 down")
    assert (quest.lost, quest.match.public_view()["turns_left"]) == ([], None)


def test_rule_9_giving_up_costs_a_retry_but_not_a_bonus_that_was_earned():
    boxes = [{"xp": 1, "choose": ["alec", "mia"]}]
    quest = Quest("0A 2", {"2": {"xp": 1}}, boxes=boxes, difficulty="medium").do("right 2")
    quest.match.give_up()
    assert (quest.drawing, quest.state.retries, quest.asked) == ("0A", 0, "A bonus")
    quest.match.give_up()
    assert (quest.match.winners, quest.match.decisions) == ([], {})
