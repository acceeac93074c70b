"""Rules 10 to 15."""

from tests.support.maps import Quest


def test_rule_10_each_explores_then_each_chooses_then_both_move_and_first_alternates():
    quest, asked = Quest("0 2A\n3M", deck="4 5 6 7 8 9"), []
    for action in ("explore", "place 4 right", "explore", "place 6 down", "right 4"):
        asked.append(quest.asked)
        quest.do(action)
    assert asked == ["A explore", "A place", "M explore", "M place", "A move"]
    assert (quest.asked, quest.drawing) == ("M move", "0 2A 4\n3M 5 .\n6 . .")
    assert quest.match.public_view()["heroes"][0]["plan"] == {"type": "go", "way": "right", "to": "4"}
    assert (quest.do("down 6").asked, list(quest.match.decisions)) == ("M explore", [1])


def test_rule_10_on_one_card_only_the_first_may_explore():
    quest = Quest("0AM 2", deck="3 4")
    assert "explore" in quest.legal
    assert "explore" not in quest.do("right 2").legal


def test_rule_10_each_pays_their_own_way_and_goes_back_to_their_own_card():
    cards = {"2": {"tunnel": True}, "4": {"needs": ["key"], "otherwise": {"back": True}}}
    quest = Quest("0 2A .\n. 3M 4", cards).do("tunnel 4", "right 4")
    assert (quest.drawing, quest.hearts) == ("0 2A .\n. 3M 4", [4, 5])


def test_rule_11_heroes_wait_only_on_meeting_points_and_that_triggers_nothing():
    for card in ("0", "1", "9", "ace", "2", "king"):
        assert ("wait" in Quest(f"{card}A 5M").legal) == (card in ("0", "1", "9", "ace"))
    assert Quest("0M 9A", {"9": {"snow": True, "combat": 2}}).do("wait", "wait").hearts == [5, 5]


def test_rule_12_the_ace_is_resolved_once_both_stand_on_it():
    quest = Quest("0M 2A ace", {"ace": {"snow": True}}).do("right ace", "right 2")
    assert (quest.state.fragments, quest.hearts) == (0, [5, 5])
    quest.do("right ace", "wait", "split 1 0")
    assert (quest.state.fragments, quest.hearts, quest.xp) == (1, [5, 4], [1, 1])


def test_rule_12_a_hero_who_fell_on_the_ace_must_be_revived_first():
    quest = Quest("0 2M aceA", {"2": {"tunnel": True}}, hearts=[3, 1]).do("wait", "tunnel ace")
    assert quest.state.fragments == 0
    assert quest.do("revive 1", "wait", "wait").state.fragments == 1


def test_rule_13_together_the_card_is_resolved_once_and_the_first_hero_shares_it_out():
    quest = Quest("0AM 2", {"2": {"snow": True, "combat": 3, "items": ["key"], "xp": 1}}).do(
        "right 2", "right 2"
    )
    assert (quest.asked, list(quest.legal)) == ("A split", ["split 1 0", "split 0 1"])
    assert len(quest.do("split 0 1").legal) == 4
    assert list(quest.do("split 2 1").legal) == ["award 0", "award 1"]
    assert (quest.do("award 1").hearts, quest.items, quest.xp) == ([3, 3], [[], ["key"]], [0, 1])


def test_rule_13_neither_takes_more_than_they_have_while_the_other_could():
    quest = Quest("0AM 2", {"2": {"combat": 4}}, hearts=[1, 4]).do("right 2", "right 2")
    assert list(quest.legal) == ["split 1 3", "split 0 4"]
    assert quest.cost("split 1 3") == {
        "least": 1,
        "most": 1,
        "ally": 3,
        "fatal": True,
        "blocked": False,
        "shared": True,
        "pays": [{"hero": who, "least": lost, "most": lost, "spares": 0} for who, lost in enumerate((1, 3))],
    }
    assert Quest("0AM 2", {"2": {"combat": 9}}, hearts=[1, 4]).do("right 2", "right 2").lost == ["fallen"]


def test_rule_13_a_later_arrival_resolves_again_and_may_share_the_damage():
    quest = Quest("0M 9A", {"9": {"snow": True, "combat": 2, "xp": 1}}).do("wait", "right 9")
    assert (quest.asked, quest.hearts) == ("M split", [5, 4])
    assert (quest.do("split 0 2").hearts, quest.xp) == ([3, 4], [0, 1])


def test_rule_13_a_condition_counts_the_items_of_everyone_on_the_card():
    lock = {"9": {"spends": ["key", "trophy"], "items": ["seal"]}}
    quest = Quest("0M 2A 9", lock, holds=["key", "trophy"]).do("right 9", "right 2")
    assert quest.items == [["key"], ["trophy"]]
    assert quest.do("right 9", "wait").items == [[], ["seal"]]


def test_a_reward_for_heroes_apart_is_kept_until_they_are():
    quest = Quest("0AM 2", {"2": {"apart": {"xp": 2}}}).do("right 2", "right 2")
    assert quest.xp == [0, 0]
    assert quest.do("exit 0", "exit 0", "wait", "right 2").xp == [0, 2]


def test_rule_14_items_are_swapped_before_moving_and_each_once_a_turn():
    quest = Quest("0AM 2", holds=["key", "trophy"]).do("give key")
    assert quest.asked == "A move"
    assert [each for each in quest.do("wait").legal if "give" in each] == ["give trophy"]
    assert quest.do("give trophy", "wait").items == [["trophy"], ["key"]]
    assert "give key" in quest.legal


def test_rule_14_nothing_is_handed_over_between_two_cards():
    assert list(Quest("0A 2M", holds=["key"]).legal) == ["right 2", "exit 0", "wait"]


def test_rule_14_a_fallen_allys_items_are_taken_and_hearts_given_keeping_one():
    quest = Quest("0 2AM 3", hearts=[3, 0], holds=["", "key"])
    assert list(quest.legal)[2:] == ["revive 1", "revive 2", "take key"]
    assert (quest.do("take key", "revive 2", "right 3").asked, quest.hearts) == ("M move", [1, 2])


def test_rule_15_a_fallen_hero_stays_and_is_asked_nothing():
    quest = Quest("0A 2\n3M", hearts=[5, 0])
    assert (quest.do("right 2").asked, quest.drawing) == ("A move", "0 2A\n3M .")


def test_rule_15_a_survivor_with_one_heart_goes_on_only_while_a_card_can_give_another():
    def survivor(cards, **more):
        return Quest("0A 2M", cards, deck="5", hearts=[1, 0], **more)

    assert survivor({}).lost == survivor({"ace": {"heal": 3}}).lost == ["stranded"]
    assert survivor({"5": {"heal": 1}}).lost == survivor({"5": {"luck": [{"heal": 1}]}}).lost == []
    boxes = [{"xp": 1, "choose": ["stout"]}]
    assert survivor({"5": {"xp": 1}}, boxes=boxes, bonuses={"stout": {"hearts": 1}}).lost == []
