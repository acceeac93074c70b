"""The bot beside a fallen ally, when nothing can be done, and what it says that it intends."""

from random import Random

import pytest

from furtif.games.interface import prompt_of, view_of
from furtif.games.royaumes.bot import intents, partner
from furtif.games.royaumes.match import RoyaumesMatch
from furtif.games.royaumes.packs import own_pack
from furtif.games.royaumes.simulation import LONG_WATCH, play
from furtif.protocol.royaumes import RoyaumesOptions
from tests.support.maps import Quest
from tests.support.odd_packs import odd_pack

GATED = {
    "2": {"items": ["key"]},
    "9": {"spends": ["key"], "otherwise": {"back": True}, "items": ["seal"]},
    "ace": {"spends": ["seal"], "otherwise": {"back": True}},
}


def says(quest):
    view = view_of(quest.match, *quest.match.decisions)
    intent = intents.meant_by(quest.pack, view, quest.prompt, quest.legal[quest.bot_would()])
    return " ".join(filter(None, intent.values()))


def left_alone(quest):
    """What the bot does until its ally stands or the chapter is lost."""
    done = []
    while not (quest.told("revived") or quest.lost):
        done.append(quest.bot_would())
        quest.do(done[-1])
    return done


def test_it_turns_its_back_on_prizes_and_on_the_ace():
    quest = Quest("0 3A 4 ace\n5M", {"4": {"xp": 3, "heal": 2}}, hearts=[5, 0])
    assert says(quest) == "revive 5"
    assert left_alone(quest) == ["exit 0", "down 5", "revive 2"]


def test_it_goes_round_a_gate_whose_key_lies_with_the_fallen():
    quest = Quest("0A 9 5M\n3 4 6", GATED | {"6": {"ladder": True}}, hearts=[5, 0], holds=["", "key"])
    assert left_alone(quest) == ["down 3", "right 4", "right 6", "up 5", "revive 2"]


def test_it_fetches_the_key_of_a_gate_that_is_in_the_way():
    quest = Quest("0A 9 5M\n2", GATED, hearts=[5, 0])
    assert says(quest) == "fetch 2"
    assert left_alone(quest) == ["down 2", "exit 0", "right 9", "right 5", "revive 2"]


def test_with_one_heart_it_heals_first():
    quest = Quest("0A 5M\n3", {"3": {"heal": 2}}, hearts=[1, 0])
    assert says(quest) == "heal 3"
    assert left_alone(quest) == ["down 3", "exit 0", "right 5", "revive 1"]


def test_it_counts_on_the_hearts_of_a_bonus():
    boxes = [{"xp": 1, "choose": ["alec", "wind"]}]
    quest = Quest("0A 5M\n3", {"3": {"xp": 1}}, hearts=[1, 0], bonuses={"wind": {"hearts": 2}}, boxes=boxes)
    assert left_alone(quest) == ["down 3", "bonus wind", "exit 0", "right 5", "revive 1"]


def test_it_explores_for_hearts_when_the_map_has_none():
    quest = Quest("0 3A\n5M", {"4": {"heal": 3}}, deck="6 4 ace", hearts=[1, 0])
    assert says(quest) == "explore"
    assert left_alone(quest)[-1] == "revive 1"


def test_it_uses_its_own_items_and_the_fallens():
    items = {"potion": {"use": {"heal": 2}}, "mole": {"use": {"tunnel": True}}}
    quest = Quest("0A 9 5M", GATED, hearts=[2, 0], holds=["mole", "potion"], items=items, format=2)
    assert left_alone(quest) == ["use mole", "tunnel 5", "take potion", "use potion", "revive 1"]


def test_it_puts_off_a_fight_on_the_card_where_its_ally_fell():
    cards = {"2": {"choices": [{"combat": 6, "items": ["key"]}, {}]}, "ace": {"needs": ["key"]}}
    quest = Quest("0A 2M ace", cards, hearts=[4, 0], format=2)
    assert left_alone(quest) == ["right 2", "choose 1", "revive 2"]


def test_it_takes_a_chance_when_no_way_is_sure():
    quest = Quest("0A 3 5M", {"3": {"luck": [{"trial": 3}, {}]}}, hearts=[2, 0])
    assert (quest.bot_would(), says(quest)) == ("right 3", "revive 5")


def test_when_nothing_can_be_done_it_says_so_and_ends_the_chapter_without_trying_the_gate():
    quest = Quest("0A 9 5M\n3", GATED | {"3": {"combat": 3}}, hearts=[5, 0], holds=["", "key"])
    assert says(quest) == "hopeless"
    assert left_alone(quest) == ["down 3", "exit 0"]
    assert quest.lost == ["stranded"]


def test_two_who_can_reach_nothing_new_do_not_wait_out_the_chapter():
    quest = Quest("0AM 2 ace", {"2": {"combat": 9}}, hearts=[1, 1])
    assert says(quest) == "hopeless"
    assert len(left_alone(quest)) == 2


def test_it_does_not_give_up_while_its_ally_can_go_on():
    assert (
        Quest("0A 2\n3 4M ace", {"2": {"combat": 2}, "3": {"combat": 2}}, hearts=[1, 5]).bot_would() == "wait"
    )


def test_it_waits_for_a_partner_who_walks_into_a_locked_gate():
    assert Quest("0AM 9 ace\n2", GATED).do("right 9").bot_would() == "wait"


def test_it_says_what_it_is_about():
    assert says(Quest("0A 3 9 ace\n4\n2", GATED)) == "fetch 2"
    assert says(Quest("0A 3 4 ace", GATED, holds=["seal"])) == "finish ace"
    assert says(Quest("0A 3 ace", {"3": {"heal": 3}}, hearts=[2])) == "heal 3"
    assert says(Quest("0A", deck="2 3 ace")) == "explore"
    assert says(Quest("0AM 2\n3 ace").do("right 2")) == "follow 2"
    assert says(Quest("0 3M aceA", GATED, holds=["seal"])) == "wait ace"


@pytest.mark.parametrize("seed", range(12))
def test_in_any_pack_it_leads_into_no_gate_that_is_shut_and_its_intent_names_a_card_in_view(seed):
    rng = Random(seed)
    pack = odd_pack(rng) if seed % 3 else own_pack()
    match, _ = RoyaumesMatch.deal(2, RoyaumesOptions(difficulty="easy"), pack, str(seed))
    for _ in range(250):
        if not match.decisions:
            break
        (seat,) = match.decisions
        view, prompt = view_of(match, seat), prompt_of(match, seat)
        action = partner.choose(pack, view, prompt)
        assert intents.meant_by(pack, view, prompt, action)["at"] in (
            None,
            *match.state.spots,
            *view["revealed"],
        )
        if action["type"] == "go" and action["to"] != "ace" and not view["heroes"][1 - seat]["plan"]:
            cost = prompt["costs"][prompt["legal"].index(action)]
            is_shut = cost["blocked"] and cost.get("together", cost)["blocked"]
            assert not (
                is_shut and action["way"] != "exit" and match.state.cards[action["to"]].otherwise.back
            )
        match.apply(seat, rng.choice(prompt["legal"]) if seat == 0 and rng.random() < 0.3 else action)


def test_a_careless_player_does_not_lie_watching_for_long():
    """The figures come from `furtif pack check --simulate`."""
    watched = [turns for seed in range(8) for turns in play(own_pack(), "careless", seed).watched]
    assert len(watched) > 10
    assert sum(turns > LONG_WATCH for turns in watched) <= 1
