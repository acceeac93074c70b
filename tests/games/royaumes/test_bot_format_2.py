"""The bot with choices, items to use, and the other things that only a pack of format 2 can say."""

from furtif.games.royaumes.simulation import play
from tests.support.maps import Quest, pack_with

BOXES = {"boxes": [{"xp": 3, "choose": ["wind"]}], "bonuses": {"wind": {"hearts": 3}}}


def quest(drawing, cards=None, **more):
    return Quest(drawing, cards, format=2, **more)


def picks(options, others=None, **more):
    return quest("0A 2 ace", {"2": {"choices": options}, **(others or {})}, **more).do("right 2").bot_would()


def test_hearts_count_for_more_when_they_are_few():
    options = [{"heal": 2}, {"xp": 2}]
    assert picks(options, hearts=[2], **BOXES) == "choose 0"
    assert picks(options, hearts=[8], **BOXES) == "choose 1"


def test_it_pays_to_be_remembered_only_if_a_later_card_asks():
    options = [{"trial": 1, "remember": "oath"}, {}]
    assert picks(options) == "choose 1"
    assert picks(options, {"5": {"needs_choice": ["oath"], "heal": 4}}) == "choose 0"


def test_it_takes_the_option_that_the_ace_depends_on_and_keeps_what_the_ace_needs():
    assert (
        picks([{"heal": 3}, {"combat": 2, "remember": "oath"}], {"ace": {"needs_choice": ["oath"]}})
        == "choose 1"
    )
    assert (
        picks([{"spends": ["key"], "heal": 9}, {}], {"ace": {"needs": ["key"]}}, holds=["key"]) == "choose 1"
    )


def test_it_goes_for_a_key_that_only_an_option_gives():
    cards = {"2": {"choices": [{"combat": 2, "items": ["key"]}, {"back": True}]}, "ace": {"needs": ["key"]}}
    assert quest("0A 3 ace\n2", cards).bot_would() == "down 2"


def test_it_flees_a_fight_that_would_fell_it_and_comes_back_only_once_healed():
    fight = {"choices": [{"combat": 3, "items": ["key"]}, {"back": True}]}
    game = quest("0A 2 ace\n3", {"2": fight, "3": {"heal": 4}, "ace": {"needs": ["key"]}}, hearts=[2])
    assert game.do("right 2").bot_would() == "choose 1"
    assert game.do("choose 1").bot_would() == "down 3"
    assert game.do("down 3", "exit 0").bot_would() == "right 2"


def test_it_stakes_its_last_hearts_only_when_no_more_can_be_had():
    gamble = [{"items": ["key"], "luck": [{"trial": 1}, {"trial": 9}]}, {}]
    cards = {"2": {"choices": gamble}, "3": {"heal": 5}, "ace": {"needs": ["key"]}}
    assert quest("0A 2 ace\n3", cards).do("right 2").bot_would() == "choose 1"
    assert quest("0A 2 ace", cards).do("right 2").bot_would() == "choose 0"


def test_it_keeps_a_potion_until_it_needs_it():
    potion = {"holds": ["potion"], "items": {"potion": {"use": {"heal": 3}}}, "hearts": [5]}
    assert quest("0A 2 ace", **potion).bot_would() == "right 2"
    assert quest("0A 2 ace", {"2": {"combat": 6}}, **potion).bot_would() == "use potion"


def test_it_digs_past_what_would_cost_more():
    mole = {"holds": ["mole"], "items": {"mole": {"use": {"tunnel": True}}}}
    assert quest("0A 2 ace", **mole).bot_would() == "right 2"
    game = quest("0A 2 ace", {"2": {"combat": 5}}, **mole)
    assert (game.bot_would(), game.do("use mole").bot_would()) == ("use mole", "tunnel ace")


def test_it_avoids_a_card_that_sends_it_to_the_start_takes_its_key_or_hurts_only_itself():
    for trap in ({"to_start": True}, {"lose_items": ["key"]}, {"for_hero": {"alec": {"trial": 2}}}):
        cards = {"2": trap, "3": {"trial": 1}, "ace": {"needs": ["key"]}}
        assert quest("0A 2\n3 ace", cards, holds=["key"]).bot_would() == "down 3"
    cards = {"2": {"for_hero": {"mia": {"trial": 2}}}, "3": {"trial": 1}}
    assert quest("0A 2\n3 ace", cards).bot_would() == "right 2"


def test_it_judges_conditions_on_fragments_heroes_and_choices():
    def way(condition):
        cards = {"2": {**condition, "otherwise": {"lose": 3}}, "3": {"trial": 1}}
        cards["7"] = {"choices": [{"remember": "oath"}, {}]}
        return quest("0A 2\n3 ace", cards).bot_would()

    assert way({"needs_hero": "alec"}) == "right 2"
    for shut in ({"needs_hero": "mia"}, {"needs_fragments": 1}, {"needs_choice": ["oath"]}):
        assert way(shut) == "down 3"


def test_it_finishes_a_pack_of_one_kingdom_that_shares_fairly():
    cards = {"2": {"choices": [{"combat": 3, "items": ["key"]}, {}]}, "ace": {"needs": ["key"]}}
    pack = pack_with(cards, format=2, sharing="fair", coeur=None, trefle=None, pique=None)
    assert all(play(pack, party, 0).won for party in ("alec", "both", "careless"))
