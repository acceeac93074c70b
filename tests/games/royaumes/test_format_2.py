"""Rules 16 and 17, and the other things that only a pack of format 2 can say."""

from random import Random

import pytest

from furtif.games import GAMES
from furtif.games.interface import view_of
from furtif.games.royaumes.match import RoyaumesMatch
from furtif.games.royaumes.packs.problems import PackError
from furtif.games.royaumes.packs.reading import read_pack
from furtif.protocol.royaumes import RoyaumesOptions, RoyaumesView
from tests.support.maps import Quest, pack_with, words

FIGHT_OR_FLEE = {"choices": [{"combat": 2, "items": ["trophy"], "text": words("Won")}, {"back": True}]}


def quest(drawing, cards=None, **more):
    return Quest(drawing, cards, format=2, **more)


def test_fleeing_leaves_a_choice_open_and_a_fight_that_gives_something_settles_it():
    game = quest("0A 2", {"2": FIGHT_OR_FLEE}).do("right 2")
    assert (game.asked, game.cost("choose 0")["most"], game.cost("choose 1")["most"]) == ("A choice", 2, 0)
    assert game.do("choose 1").drawing == "0A 2"
    assert game.cost("right 2")["choice"]
    game.do("right 2", "choose 0")
    assert (game.hearts, game.items, game.tile("2")["chosen"]) == ([5], [["trophy"]], 0)
    assert game.do("exit 0", "right 2").asked == "A move"


def test_what_comes_of_an_option_is_told_only_once_it_is_taken():
    gamble = {"text": words("Secret"), "luck": [{"text": words("Secret"), "xp": 1}]}
    game = quest("0A 2", {"2": {"choices": [gamble, {}]}}).do("right 2")
    assert "Secret" not in str(view_of(game.match, 0))
    game.do("choose 0")
    assert [game.told(kind)[0]["text"] for kind in ("chose", "luck")] == [words("Secret")] * 2


def test_an_option_is_offered_only_with_what_it_needs_and_takes_what_it_spends():
    cards = {"2": {"choices": [{"spends": ["key"], "heal": 2}, {}]}}
    assert list(quest("0A 2", cards).do("right 2").legal) == ["choose 1"]
    game = quest("0A 2", cards, holds=["key"]).do("right 2", "choose 0")
    assert (game.hearts, game.items, game.told("parted")[0]["spent"]) == ([9], [[]], True)


def test_a_retry_renews_a_choice_that_only_healed_and_no_other():
    cards = {"2": {"choices": [{"heal": 1}, {}]}, "3": {"choices": [{"xp": 1}, {}]}}
    game = quest("0A 2 3", cards, difficulty="easy").do("right 2", "choose 0", "right 3", "choose 0")
    game.match.give_up()
    assert list(game.state.chosen) == ["3"]


def test_giving_up_before_an_options_reward_is_shared_does_not_lose_it():
    cards = {"2": {"choices": [{"spends": ["seal"], "items": ["key"], "heal": 2}, {}]}}
    game = quest("0AM 2", cards, holds=["seal"], difficulty="easy").do("right 2", "right 2", "choose 0")
    assert game.asked == "A award"
    game.match.give_up()
    game.do("award 1")
    assert (game.items, game.hearts, game.state.chosen) == ([[], ["key"]], [5, 5], {"2": 0})


def test_a_retry_renews_what_only_healed_one_hero_and_nothing_else_of_theirs():
    cards = {"2": {"for_hero": {"alec": {"heal": 1}}}, "3": {"for_hero": {"alec": {"xp": 1}}}}
    game = quest("0A 2 3", cards, difficulty="easy").do("right 2", "right 3")
    game.match.give_up()
    assert game.state.given_to == {("3", "alec")}


def test_a_hero_who_falls_to_an_option_gains_nothing_and_the_choice_stays_open():
    game = quest("0AM 2", {"2": FIGHT_OR_FLEE}, hearts=[2, 5]).do("right 2", "wait", "choose 0")
    assert (game.hearts, game.items, game.state.chosen) == ([0, 5], [[], []], {})


def test_a_choice_is_remembered_for_conditions_texts_and_endings_in_later_kingdoms():
    cards = {
        "2": {"choices": [{"remember": "oath", "label": words("Swear")}, {}]},
        "3": {"needs_choice": ["oath"], "xp": 1, "texts": [{"needs_choice": ["oath"], "text": words("Hi")}]},
    }
    assert quest("0A 2 3", cards).do("right 2", "choose 1", "right 3").xp == [0]
    game = quest("0A 2 3 ace", cards).do("right 2")
    assert (game.tile("3")["card"]["text"], view_of(game.match, 0)["labels"]) == (
        words("Text 3"),
        {"oath": words("Swear")},
    )
    game.do("choose 0", "right 3")
    assert (game.xp, game.tile("3")["card"]["text"]) == ([1], words("Hi"))
    assert view_of(game.do("right ace").match, 0)["remembered"] == ["oath"]


@pytest.mark.parametrize(("holds", "expected"), [("key seal", 1), ("key", 2), ("", 3)])
def test_the_first_ending_that_fits_is_told(holds, expected):
    endings = [
        {"needs": ["seal"], "text": words("1"), "title": words("Sealed")},
        {"needs": ["key"], "lacks": ["seal"], "text": words("2")},
    ]
    alone = dict.fromkeys(["trefle", "carreau", "pique"])
    game = quest("0A ace", holds=[holds], endings=endings, ending=words("3"), **alone).do("right ace")
    (ended,) = game.told("ended")
    assert (ended["won"], ended["text"], ended["ending"]) == (True, words(str(expected)), expected)
    assert ended["endings"] == 3


def test_an_item_is_used_when_it_would_do_something_and_is_then_gone():
    items = {"key": {"use": {"heal": 3}}, "seal": {"use": {"tunnel": True}}}
    assert "use key" not in quest("0A", holds=["key seal"], hearts=[10], items=items).legal
    game = quest("0A 2 3", holds=["key seal"], hearts=[4], items=items).do("use key", "use seal")
    assert (game.hearts, game.items) == ([7], [[]])
    assert game.do("tunnel 3").drawing == "0 2 3A"
    assert "tunnel 2" not in game.legal


def test_an_item_is_not_offered_to_heal_the_hearts_that_go_with_it():
    items = {"key": {"max_hearts": 2, "use": {"heal": 3}}}
    assert "use key" not in quest("0A", holds=["key"], hearts=[11], items=items).legal
    assert quest("0A", holds=["key"], hearts=[9], items=items).do("use key").hearts == [10]


def test_a_potion_keeps_the_last_heart_of_a_survivor_from_losing_the_chapter():
    stranded = {"hearts": [1, 0], "items": {"key": {"use": {"heal": 3}}}}
    assert quest("0AM", **stranded).lost == ["stranded"]
    assert quest("0AM", holds=["", "key"], **stranded).do("take key", "use key", "revive 2").hearts == [2, 2]


def test_a_card_takes_an_item_and_sends_to_card_0_which_is_not_resolved():
    cards = {"0": {"combat": 1}, "3": {"xp": 1, "lose_items": ["key", "seal"], "to_start": True}}
    game = quest("0 2A 3", cards, holds=["key"]).do("right 3")
    assert (game.drawing, game.items, game.xp, game.hearts) == ("0A 2 3", [[]], [1], [7])
    assert game.told("parted")[0]["items"] == [words("key")]


def test_being_sent_away_from_the_ace_wins_nothing():
    game = quest("0A ace", {"ace": FIGHT_OR_FLEE}).do("right ace", "choose 1")
    assert game.state.fragments == 0
    assert game.do("right ace", "choose 0").state.fragments == 1


def test_an_effect_for_one_hero_hurts_that_hero_each_time_and_rewards_once():
    game = quest("0AM 1", {"1": {"for_hero": {"mia": {"trial": 1, "xp": 2}}}}).do("right 1", "right 1")
    assert (game.hearts, game.xp, game.tile("1")["given_to"]) == ([5, 4], [0, 2], ["mia"])
    game.do("exit 1", "wait")
    assert (game.hearts, game.xp) == ([5, 2], [0, 2])


def test_a_condition_on_fragments_or_on_a_hero():
    cards = {"2": {"needs_fragments": 1, "xp": 1}, "3": {"needs_hero": "mia", "xp": 1}}
    game = quest("0A 2 3", cards).do("right 2", "right 3")
    assert game.xp == [0]
    game.state.fragments = 1
    assert game.do("exit 0", "right 2").xp == [1]


def test_fair_sharing_asks_only_who_must_fall():
    cards = {"2": {"combat": 3, "heal": 1}, "3": {"combat": 5}}
    game = quest("0AM 2 3", cards, hearts=[5, 3], sharing="fair").do("right 2", "right 2")
    assert (game.asked, game.hearts) == ("M move", [3, 3])
    assert game.do("right 3", "right 3").asked == "M split"


SMALLEST = """
format = 2
title = "Essai"
[trefle.cards.2]
title = "Coffre"
items = ["Clé de fer"]
[trefle.cards.as]
title = "Porte"
needs = "cle de fer"
"""


def test_a_title_and_one_kingdom_make_a_pack_that_can_be_won():
    pack, flaws = read_pack(SMALLEST.encode())
    assert (flaws, pack.items["cle_de_fer"].name.fr) == ([], "Clé de fer")
    assert GAMES["royaumes"].can_play(pack.stored)
    match, _ = RoyaumesMatch.deal(1, RoyaumesOptions(difficulty="easy"), pack, "seed")
    while match.winners is None:
        prompt = {"kind": match.decisions[0].kind, "legal": match.decisions[0].legal, **match.explain(0)}
        match.apply(0, GAMES["royaumes"].choose("normal", view_of(match, 0), prompt, Random(0), pack.stored))
    view = RoyaumesView.model_validate(view_of(match, 0))
    assert (match.winners, view.kingdoms, view.kingdom.name.fr) == ([0], ["trefle"], "Trèfle")


def test_format_1_has_none_of_this():
    with pytest.raises(PackError, match="required"):
        read_pack(SMALLEST.replace("format = 2", "format = 1").encode())
    assert not GAMES["royaumes"].can_play(pack_with({"2": FIGHT_OR_FLEE}).stored)
    assert GAMES["royaumes"].can_play(pack_with({"2": FIGHT_OR_FLEE}, format=2).stored)
