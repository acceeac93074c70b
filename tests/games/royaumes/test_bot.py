from tests.support.maps import Quest

LOCKED = {
    "2": {"combat": 1, "items": ["key"]},
    "3": {"items": ["trophy"]},
    "9": {"spends": ["key", "trophy"], "items": ["seal"]},
    "ace": {"spends": ["seal"], "otherwise": {"back": True}},
}


def test_it_turns_back_for_the_key_before_the_lock():
    assert Quest("0 3A 9 ace\n2", LOCKED, holds=["trophy"]).bot_would() == "exit 0"


def test_it_pays_for_a_danger_only_when_that_is_worth_it():
    def choice(danger):
        gear = {"charm": {"spares": {"combat": 1}}}
        return Quest("0A 2\n3 ace", {"2": danger}, items=gear).bot_would()

    assert choice({"trial": 1, "items": ["charm"]}) == "right 2"
    assert choice({"trial": 1}) == "down 3"


def test_it_never_takes_a_fatal_move_while_there_is_another():
    cards = {"2": {"luck": [{"heal": 9}, {"heal": 9}, {"combat": 1}]}, "3": {"ladder": True}}
    assert Quest("0A 2 ace\n3", cards, hearts=[1]).bot_would() == "down 3"


def test_it_follows_its_partner():
    assert Quest("0AM 2\n3 ace", {"2": {"combat": 2}}).do("right 2").bot_would() == "right 2"


def test_it_waits_at_the_lock_for_the_other_half_and_at_the_open_ace():
    assert Quest("0 3 9A ace\n2M", LOCKED, holds=["trophy", "key"]).bot_would() == "wait"
    assert Quest("0 3 9M aceA\n2", LOCKED, holds=["", "seal"]).bot_would() == "wait"


def test_it_heads_for_the_lock_where_its_partner_waits():
    assert Quest("0A 3 9M ace\n2", LOCKED, holds=["key", "trophy"]).bot_would() == "right 3"


def test_it_hands_over_what_the_lock_needs_to_whoever_holds_the_rest():
    assert Quest("0AM 3 9 ace", LOCKED, holds=["key", "trophy"]).bot_would() == "give key"


def test_it_goes_to_a_fallen_ally_and_revives_them():
    quest = Quest("0A 4 ace\n5M", hearts=[6, 0])
    assert quest.bot_would() == "down 5"
    assert quest.do("down 5").bot_would() == "revive 3"


def test_it_keeps_both_standing_when_it_splits_damage():
    assert (
        Quest("0AM 2", {"2": {"combat": 3}}, hearts=[5, 2]).do("right 2", "right 2").bot_would()
        == "split 3 0"
    )


def test_it_waits_rather_than_fall():
    cards = {"2": {"combat": 2}, "3": {"combat": 2}, "4": {"heal": 3}}
    assert Quest("0A 2 ace\n3 4M", cards, hearts=[1, 5]).bot_would() == "wait"


def test_it_leads_into_a_blow_that_needs_two_only_once_its_partner_has_followed_it():
    cards = {"2": {"combat": 3, "items": ["key"]}, "ace": {"needs": ["key"], "otherwise": {"back": True}}}
    assert Quest("0AM 2 ace\n3", cards, hearts=[2, 6]).bot_would() != "right 2"
    assert Quest("0AM 4 2 ace", cards, hearts=[6, 2]).do("right 4", "right 4").bot_would() == "right 2"


def test_it_pays_no_toll_to_rejoin_a_partner_who_only_waits():
    assert Quest("0A 4M 2 9 ace", LOCKED, holds=["", "trophy"]).do("wait").bot_would() == "right 2"


def test_it_gives_protection_to_a_frail_partner():
    gear = {"cloak": {"spares": {"snow": 1}}}
    assert Quest("0AM 2 ace", hearts=[6, 2], holds=["cloak"], items=gear).bot_would() == "give cloak"
