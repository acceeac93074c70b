"""The `hard` house bot. What it infers is checked against the true hands."""

import os
import subprocess
import sys
from collections import Counter
from itertools import count
from pathlib import Path
from random import Random
from statistics import fmean

import pytest

from furtif.games import GAMES
from furtif.games.interface import Observation, prompt_of, view_of
from furtif.games.rest import hard
from furtif.games.rest.cards import HAND_ORDER, answers
from furtif.games.rest.hard.memory import recall
from furtif.games.rest.hard.scene import Scene
from furtif.games.rest.hard.tempers import CARELESS, tempers_of
from furtif.games.rest.hard.worlds import imagine
from furtif.protocol.shuffle import Stream
from tests.support.tables import Turn, seated

REST = GAMES["rest"]
OPTIONS = REST.options().model_dump()


def never():
    return False


def moments(seats, seed, level="normal", **options):
    """Each decision of a game between quick bots: the match, who decides, and the events so far."""
    match, step = REST.deal(seats, REST.options(**options), str(seed), REST.rules_version)
    history, rng = list(step.events), Random(seed)
    while match.decisions:
        seat = next(iter(match.decisions))
        yield match, seat, history
        action = REST.choose(level, view_of(match, seat), prompt_of(match, seat), rng)
        history += match.apply(seat, action).events


def seen(history, seat):
    return [event.seen_by(seat) for event in history]


def choice(match, seat, history=(), seed=0, options=OPTIONS, out_of_time=never):
    view, prompt = view_of(match, seat), prompt_of(match, seat)
    return hard.choose(Observation(view, prompt, seen(history, seat), options), Random(seed), out_of_time)


def memory_of(match, seat, history):
    return recall(view_of(match, seat), seen(history, seat))


def guesses(match, seat, history, rival):
    return [world[rival].cards for world in imagine(memory_of(match, seat, history), 48, Random(0), never)]


def twin_of(match, seat, rng):
    """The same match, but for the others' hands and sealed moves, the deck, and the shuffles to come."""
    twin = match.copy()
    state = twin.state
    others = [player for other, player in enumerate(state.players) if other != seat]
    cards = [*state.deck, *(card for player in others for card in player.hand)]
    rng.shuffle(cards)
    for player in others:
        player.hand = sorted((cards.pop() for _ in player.hand), key=HAND_ORDER)
    state.deck, state.shuffles, state.draws = cards, Stream("twin", "deck"), Stream("twin", "quick")
    if state.phase == "move":
        state.sealed = {
            other: {"type": "move", "card": state.players[other].hand[0]} for other in state.sealed
        }
    return twin


@pytest.mark.parametrize(("seats", "games"), [(2, 2), (3, 1)])
def test_its_choice_does_not_depend_on_what_its_seat_cannot_know(seats, games):
    kinds = set()
    for seed in range(games):
        for number, (match, seat, history) in enumerate(moments(seats, seed)):
            if seat == 1 and len(match.decisions[seat].legal) > 1:
                twin = twin_of(match, seat, Random(number))
                assert twin.state.deck != match.state.deck or len(match.state.deck) < 2
                assert choice(twin, seat, history, number) == choice(match, seat, history, number)
                kinds.add(match.decisions[seat].kind)
    assert {"move", "lead"} <= kinds


def test_it_weighs_alike_in_another_process_with_another_hash_seed():
    script = "from tests.games.rest.test_hard import weighings; print(weighings())"
    other = subprocess.run(
        [sys.executable, "-c", script],
        env=os.environ | {"PYTHONHASHSEED": "1234"},
        cwd=Path(__file__).parents[3],
        capture_output=True,
        text=True,
        check=True,
    )
    assert other.stdout.strip() == str(weighings())


def weighings():
    return [
        hard.weigh(
            Observation(view_of(match, 0), prompt_of(match, 0), seen(history, 0), OPTIONS), Random(0), never
        )
        for match, seat, history in moments(3, 0)
        if seat == 0 and match.state.phase == "move"
    ]


@pytest.mark.parametrize("options", [{}, {"open": True}])
@pytest.mark.parametrize("seats", [2, 3, 5])
def test_what_it_is_sure_of_is_true(seats, options):
    known = ruled_out = 0
    for seed in range(6):
        for match, seat, history in moments(seats, seed, "easy", **options):
            memory = memory_of(match, seat, history)
            unseen = sum(map(len, memory.batches.values()))
            for other, rival in memory.rivals.items():
                hand = match.state.players[other].hand
                batch_of = {card: batch for batch, cards in memory.batches.items() for card in cards}
                assert set(rival.known) <= set(hand)
                assert sorted(batch_of[card] for card in hand if card not in rival.known) == sorted(
                    rival.hidden
                )
                assert rival.moves or match.state.turn == 1, "the events were set aside"
                known += len(rival.known)
                ruled_out += unseen - sum(len(memory.batches[batch]) for batch in set(rival.hidden))
    assert ruled_out
    assert known or seats == 2


def test_it_never_puts_a_freshly_buried_card_in_a_hand():
    for seed in range(10):
        for match, seat, history in moments(2, seed):
            if any(player.wounds for player in match.state.players):
                laid = {
                    card
                    for event in seen(history, seat)
                    if event["type"] == "struck"
                    for card in event["cards"]
                }
                assert laid and laid <= set(match.state.deck)
                assert not any(laid.intersection(hand) for hand in guesses(match, seat, history, 1 - seat))
                break


def test_it_remembers_a_peek_after_the_view_has_dropped_it():
    remembered = 0
    for seed in range(40):
        peeked = set()
        for match, seat, history in moments(2, seed):
            state = match.state
            peeked = (peeked | {card for _, card in state.players[0].peeks}) & set(state.players[1].hand)
            if seat == 0 and peeked and not state.players[0].peeks:
                assert all(peeked <= set(hand) for hand in guesses(match, 0, history, 1))
                remembered += 1
    assert remembered > 5


def test_a_block_tells_it_that_the_blocker_had_no_answer():
    blocks = 0
    for seed in range(30):
        for match, _, history in moments(2, seed, "easy"):
            if history[-1].public["type"] == "blocked":
                blocker, to_beat = history[-1].public["seat"], history[-2].public["cards"]
                assert not answers(match.state.players[blocker].hand, to_beat)
                assert not any(
                    answers(hand, to_beat) for hand in guesses(match, 1 - blocker, history, blocker)
                )
                blocks += 1
    assert blocks > 5


def test_a_yield_tells_it_how_likely_kings_and_answers_are_after_the_refill():
    def threats(hands, to_beat):
        return fmean(bool(answers(hand, to_beat)) + any(card[0] == "K" for card in hand) for hand in hands)

    true, guessed, forgetful = [], [], []
    for seed in range(120):
        match, _, history = next(m for m in moments(2, seed) if any(p.wounds for p in m[0].state.players))
        wound = next(event.public for event in history if event.public["type"] == "wounded")
        loser, to_beat = wound["seat"], wound["to_beat"]
        if to_beat:
            true.append(threats([match.state.players[loser].hand], to_beat))
            guessed.append(threats(guesses(match, 1 - loser, history, loser), to_beat))
            forgetful.append(threats(guesses(match, 1 - loser, [], loser), to_beat))
    assert fmean(guessed) == pytest.approx(fmean(true), abs=0.1)
    assert fmean(forgetful) > fmean(true) + 0.2


def test_it_tells_random_play_from_careful_play():
    def suspicion(level, seed):
        for match, _, history in moments(2, seed, level):
            rival = memory_of(match, 0, history).rivals[1]
        return tempers_of(rival)[CARELESS]

    assert fmean(suspicion("easy", seed) for seed in range(20)) > 0.4
    assert fmean(suspicion("normal", seed) for seed in range(20)) < 0.15


@pytest.mark.parametrize("options", [{}, {"brawl": False}, {"showdown": 1}])
def test_it_foresees_the_battles_that_the_rules_make(options):
    checked = 0
    for seed in range(15):
        for match, _, history in moments(5, seed, "easy", **options):
            state = match.state
            if history[-1].public["type"] != "battle" or len(state.paths) < len(state.living()):
                continue
            if any(player.dodged for player in state.players) or not state.battle.order:
                continue
            showdown = [event.public for event in history if event.public["type"] == "turn"][-1]["showdown"]
            for me in state.battle.order:
                others = {seat: path for seat, path in state.paths.items() if seat != me}
                (order,) = Scene(others, (), state.rules.brawl, showdown).line_up(me, state.paths[me], ())
                assert sorted(order) == sorted(state.battle.order)
                # Turn order settles ties in momentum, which the bot does not mind.
                momentum = [
                    [state.paths[seat].momentum for seat in each] for each in (order, state.battle.order)
                ]
                assert momentum[0] == momentum[1]
                checked += 1
    assert checked > 100


def test_it_does_not_always_open_the_same_deal_the_same_way():
    deals = [next(moments(2, seed))[0] for seed in range(10)]
    openings = [{choice(match, 0, seed=seed)["card"] for seed in range(5)} for match in deals]
    assert sum(len(cards) > 1 for cards in openings) >= 3


def test_it_outruns_a_showdown_without_breaking_its_triple():
    match = seated("TS AH 9D 3H 3D 3C", "5D 4C 7D 8S JC 6C", wounds=(1, 1), quiet=8)
    assert {choice(match, 0, seed=seed)["card"] for seed in range(5)} == {"AH"}


def test_it_mixes_even_when_its_search_has_a_slight_favourite():
    chances = {"2H": 0.5, "3D": 0.497, "9H": 0.4}
    weighed = [hard.Weighed({"type": "move", "card": card}, chance) for card, chance in chances.items()]
    played = Counter(hard.pick(weighed, Random(seed)).action["card"] for seed in range(200))
    assert played["2H"] > played["3D"] > 40
    assert not played["9H"]


def test_it_leads_around_the_cards_that_it_has_peeked_at():
    def lead(theirs):
        turn = Turn("2S>8H TS 4H 4S", f"5D>3C {theirs}", wounds=(1, 1))
        turn.state.players[0].peeks = tuple((1, card) for card in theirs.split())
        return choice(turn.match, 0)["cards"]

    assert lead("9D 9S 2C") == ["TS"]
    assert lead("TD 9S 2C") == ["4H", "4S"]


def test_it_dodges_with_a_weak_hand_and_fights_with_a_strong_one():
    assert choice(Turn("3H>8H QS JD", "6D>5C 2C 3C 4C 7C", wounds=(1, 1)).match, 0)["seats"] == [1]
    assert choice(Turn("3H>8H TS TD TC KS", "6D>5C 2C 3C 4C 7C").match, 0)["seats"] == []


@pytest.mark.parametrize(
    ("seats", "options"),
    [
        (2, {"showdown": 0}),
        (2, {"lesson": True}),
        (2, {"showdown": 1, "quick": "draw"}),
        (3, {"open": True}),
        (4, {"brawl": False, "quick": "draw"}),
        (5, {}),
    ],
)
def test_it_plays_legally_whatever_the_options_and_the_events_missing(seats, options):
    rng = Random(0)
    for match, seat, history in moments(seats, 1, "easy", **options):
        gap = rng.randrange(len(history))
        told = rng.choice([history, [], history[gap:], history[:gap], history[:gap] + history[gap + 1 :]])
        if rng.random() < 1 / (seats - 1):
            action = choice(match, seat, told, options=REST.options(**options).model_dump())
            assert action in match.decisions[seat].legal


@pytest.mark.parametrize(
    "seats", [("2S 8H 9D", "5D"), ("2S 8H 9D", "5D 3C", "7C"), ("2S 8H 9D KS", "5D 3C 4C")]
)
def test_it_plays_on_with_empty_hands_and_an_empty_deck(seats):
    match = seated(*seats, deck=0)
    while match.decisions and match.state.turn < 4:
        seat = next(iter(match.decisions))
        action = choice(match, seat)
        assert action in match.decisions[seat].legal
        match.apply(seat, action)


def test_an_event_of_an_unknown_type_changes_nothing():
    for match, seat, history in moments(3, 0, "easy"):
        view, events = view_of(match, seat), seen(history, seat)
        noisy = [each for event in events for each in (event, {"type": "timeout", "seat": 0})]
        assert recall(view, noisy) == recall(view, events)


def test_it_stops_when_time_runs_out():
    match = seated("5S 2H 3D 9H 9D 9C", "8D 3C 7D 8S JC 6C")
    view, prompt = view_of(match, 0), prompt_of(match, 0)

    def work(polls_allowed):
        polls = count(1)
        weighed = hard.weigh(
            Observation(view, prompt, [], OPTIONS), Random(0), lambda: next(polls) > polls_allowed
        )
        return len(weighed), next(polls) - 1

    moves, polls = work(1000)
    assert moves == 5
    for allowed in range(polls - 1):
        fewer_moves, fewer_polls = work(allowed)
        assert 0 < fewer_moves < moves
        assert fewer_polls <= allowed + 2
    assert choice(match, 0, out_of_time=lambda: True) in prompt["legal"]
