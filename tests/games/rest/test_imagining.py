"""An imagined match of REST against the real one that it came from."""

from collections import Counter
from random import Random

import pytest

from furtif.games import GAMES
from furtif.games.interface import Observation, prompt_of, view_of
from furtif.games.rest import quick
from furtif.games.rest.cards import DECK, answers
from furtif.games.rest.hard.memory import Drew, Lacked, Played, Rival, recall
from furtif.games.rest.hard.worlds import could_hold

REST = GAMES["rest"]


def moments(seats, seed, **options):
    """Each open decision of a game whose seats act in any order, and take moves back."""
    match, step = REST.deal(seats, REST.options(**options), str(seed), REST.rules_version)
    history, rng = list(step.events), Random(seed)
    while match.decisions:
        seat = rng.choice(list(match.decisions))
        yield match, seat, [event.seen_by(seat) for event in history]
        advice = prompt_of(match, seat).get("advice")
        history += match.apply(
            seat, advice["action"] if advice else rng.choice(match.decisions[seat].legal)
        ).events
        if REST.can_take_back(match, seat) and rng.random() < 0.1:
            REST.take_back(match, seat)


def imagined(match, seat, events, seed=0):
    return REST.imagine(Observation(view_of(match, seat), prompt_of(match, seat), events, {}), Random(seed))


def shown(match, seat):
    return view_of(match, seat), prompt_of(match, seat), sorted(match.decisions)


def cards_of(state):
    held = [card for player in state.players for card in player.hand + player.pyre]
    return sorted([*state.deck, *held, *(state.battle.cards if state.battle else ())])


def any_options(rng):
    return {
        "showdown": rng.choice([0, 1, 4, 8, 12]),
        "open": rng.random() < 0.3,
        "brawl": rng.random() < 0.5,
        "quick": rng.choice(["race", "draw"]),
    }


def check(seats, seed, **options):
    rng, met = Random(seed), Counter()
    for match, seat, events in moments(seats, seed, **options):
        real, world = match.state, imagined(match, seat, events, rng.random())
        assert shown(world, seat) == shown(match, seat)
        assert cards_of(world.state) == sorted(DECK)
        for part in ("rules", "paths", "groups", "battle"):
            assert getattr(world.state, part) == getattr(real, part), part
        assert real.phase != "dodge" or world.state.crossings == real.crossings
        for other, rival in recall(view_of(match, seat), events).rivals.items():
            assert could_hold(rival, real.players[other].hand)
            assert could_hold(rival, world.state.players[other].hand)
            assert set(rival.known) <= set(world.state.players[other].hand)
            met["known"] += bool(rival.known)
        forgetful = imagined(match, seat, rng.choice([[], events[-3:], events[:-3]]))
        assert shown(forgetful, seat)[:2] == shown(match, seat)[:2]
        assert cards_of(forgetful.state) == sorted(DECK)
        met.update([match.decisions[seat].kind, *["second battle"] * len(real.groups)])
    return met


def test_a_world_shows_the_same_and_holds_every_card_once_at_every_kind_of_prompt():
    met = check(2, 0, lesson=True)
    for seed in range(32):
        met += check(2 + seed % 4, seed, **any_options(Random(seed)))
    assert set(met) == {"move", "dodge", "quick", "lead", "answer", "known", "second battle"}


def test_buried_cards_lie_under_the_deck():
    for seed in range(10):
        for match, seat, events in moments(2, seed):
            if any(player.wounds for player in match.state.players):
                laid = {card for each in events if each["type"] == "struck" for card in each["cards"]}
                decks = [imagined(match, seat, events, each).state.deck for each in range(20)]
                assert all(laid <= set(deck) and laid.isdisjoint(deck[:5]) for deck in decks)
                break


def test_one_who_blocked_is_never_imagined_with_an_answer():
    blocks = 0
    for seed in range(40):
        for match, _, events in moments(2, seed):
            if [each["type"] for each in events[-3:]] == ["struck", "blocked", "struck"]:
                blocker, blocks = events[-1]["seat"], blocks + 1
                for each in range(10):
                    hand = imagined(match, 1 - blocker, events, each).state.players[blocker].hand
                    assert not answers(hand + events[-1]["cards"], events[-3]["cards"])
    assert blocks > 3


def test_a_card_that_a_clue_forbids_needs_a_draw_of_its_own():
    nothing_above_seven, a_nine = Lacked(1, range(10, 13)), Played(11)
    rival = Rival(hidden=[0] * 3, clues=[nothing_above_seven, Drew(), Drew(), a_nine])
    assert could_hold(rival, ["2S", "3S", "TS"])
    assert not could_hold(rival, ["2S", "8S", "TS"])
    no_pair_beside_a_known_ten = Lacked(2, range(13), known=(12,))
    assert not could_hold(Rival(["TH"], [0], [no_pair_beside_a_known_ten]), ["TH", "TS"])


@pytest.mark.parametrize("seats", [2, 4])
def test_the_quick_policy_does_not_look_at_hidden_cards(seats):
    for seed in range(5):
        for match, seat, events in moments(seats, seed):
            twin = imagined(match, seat, events).state
            assert quick.choose(twin, Random(seed), seat) == quick.choose(match.state, Random(seed), seat)
