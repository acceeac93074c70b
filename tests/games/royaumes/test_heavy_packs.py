"""No pack that loads makes the rules or the bot work for long. Work is counted in calls, not in seconds."""

import sys
from contextlib import contextmanager
from random import Random

import pytest

from benchmarks.heavy_packs import chain_of_keys, crowded, full_of_choices
from furtif.games import GAMES
from furtif.games.interface import Observation, prompt_of, view_of
from furtif.games.royaumes import simulation
from furtif.games.royaumes.bot import intents, partner
from furtif.games.royaumes.match import RoyaumesMatch
from furtif.games.royaumes.packs import own_pack
from furtif.protocol.royaumes import RoyaumesOptions
from tests.support.maps import Quest


@contextmanager
def at_most(calls):
    """Of Python functions. It fails at once, so that work with no bound does not hang the test."""

    def count(*_):
        nonlocal calls
        calls -= 1
        assert calls >= 0, "too much work"

    earlier = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(earlier)


def always():
    return True


def never():
    return False


def dealt(pack, seed=0):
    return RoyaumesMatch.deal(1, RoyaumesOptions(heroes=2), pack, str(seed))[0]


@pytest.mark.parametrize("make_pack", [chain_of_keys, crowded, full_of_choices])
def test_each_decision_takes_bounded_work(make_pack):
    pack = make_pack()
    match = dealt(pack)
    for _ in range(200):
        with at_most(10_000):
            seen = view_of(match, 0), prompt_of(match, 0)
        with at_most(10_000):
            assert partner.choose_quickly(pack, *seen) in match.decisions[0].legal
        with at_most(100_000):
            action = partner.choose(pack, *seen)
        with at_most(20_000):
            intents.meant_by(pack, *seen, action)
        with at_most(10_000):
            match.apply(0, action)


@pytest.mark.parametrize("make_pack", [chain_of_keys, crowded, full_of_choices])
@pytest.mark.parametrize("hearts", [1, 2, 20])
def test_so_does_a_rescue(make_pack, hearts):
    pack = make_pack()
    match = dealt(pack)
    state = match.state
    while len(state.spots) < 15 or state.asked.decision.kind != "move" or any(h.plan for h in state.heroes):
        match.apply(0, partner.choose(pack, view_of(match, 0), prompt_of(match, 0)))
    me, ally = state.heroes[state.asked.hero], state.ally_of(state.asked.hero)
    me.hearts, ally.hearts, ally.at = hearts, 0, list(state.spots)[3]
    state.asked, state.todo = None, []
    match.advance()
    for _ in range(10):
        if match.decisions:
            seen = view_of(match, 0), prompt_of(match, 0)
            with at_most(100_000):
                action = partner.choose(pack, *seen)
            with at_most(20_000):
                intents.meant_by(pack, *seen, action)
            match.apply(0, action)


def test_a_chain_of_keys_is_won_with_no_deadline():
    with at_most(10_000_000):
        assert simulation.play(chain_of_keys(), "alec", 0).won


def test_out_of_time_the_bot_plays_its_quick_move():
    pack, differences = own_pack(), 0
    match = dealt(pack)
    while match.decisions:
        seen = view_of(match, 0), prompt_of(match, 0)
        observation = Observation(*seen, [], {}, pack.stored)
        late, best = (GAMES["royaumes"].think("normal", observation, None, ask) for ask in (always, never))
        assert best == partner.choose(pack, *seen)
        assert late in (best, partner.choose_quickly(pack, *seen))  # some decisions take no search
        differences += late != best
        match.apply(0, best)
    assert differences


def test_the_quick_move_is_never_fatal_while_there_is_another():
    pack, rng, dilemmas = own_pack(), Random(0), 0
    for seed in range(40):
        match = dealt(pack, seed)
        while match.decisions:
            prompt = prompt_of(match, 0)
            priced = zip(prompt["legal"], prompt["costs"], strict=True)
            fatal = [action for action, cost in priced if cost and cost["fatal"]]
            action = partner.choose_quickly(pack, view_of(match, 0), prompt)
            choices = [each for each in prompt["legal"] if each["type"] in ("go", "wait", "split")]
            if 0 < len(fatal) < len(choices):
                dilemmas += 1
                assert action not in fatal
            match.apply(0, action if rng.random() < 0.7 else rng.choice(prompt["legal"]))
    assert dilemmas > 100


def test_the_quick_move_heads_for_a_key_and_follows_a_partner():
    def quick(quest):
        return partner.choose_quickly(quest.pack, view_of(quest.match, *quest.match.decisions), quest.prompt)

    cards = {"3": {"combat": 1, "items": ["key"]}, "ace": {"needs": ["key"]}}
    assert quick(Quest("0A 2 ace\n3", cards))["to"] == "3"
    assert quick(Quest("0AM 2 ace\n3", cards).do("right 2"))["to"] == "2"
