"""What holds in every game."""

from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from furtif.games import GAMES
from furtif.games.interface import prompt_of
from furtif.games.rest.cards import DECK
from furtif.games.rest.match import RestMatch
from furtif.games.rest.state import Rules

seats = st.integers(2, 5)
rules = st.builds(
    Rules, st.sampled_from([0, 1, 8]), st.booleans(), st.booleans(), st.booleans(), st.just(False)
)
seeds = st.integers(0, 2**64)


def random_steps(match, rng):
    for _ in range(5000):
        if not match.decisions:
            return
        seat = rng.choice(sorted(match.decisions))
        yield match.apply(seat, rng.choice(match.decisions[seat].legal))
    raise AssertionError("the game does not end")


@settings(max_examples=300)
@given(seats, rules, seeds)
def test_there_are_always_52_cards(seats, rules, seed):
    match, _ = RestMatch.deal(seats, rules, str(seed))
    state = match.state
    for _ in random_steps(match, Random(seed)):
        held = [card for player in state.players for card in player.hand + player.pyre]
        assert sorted([*state.deck, *held, *(state.battle.cards if state.battle else ())]) == sorted(DECK)
        assert all(player.position in player.pyre for player in state.players if player.wounds < 2)


@settings(max_examples=300)
@given(seats, rules, seeds)
def test_each_battle_gives_one_wound_and_every_game_ends_with_one_winner(seats, rules, seed):
    match, _ = RestMatch.deal(seats, rules, str(seed))
    kinds = [event.public["type"] for step in random_steps(match, Random(seed)) for event in step.events]
    wounds = [player.wounds for player in match.state.players]
    assert [kind for kind in kinds if kind in ("battle", "wounded")] == ["battle", "wounded"] * sum(wounds)
    assert match.winners == [seat for seat in range(seats) if wounds[seat] < 2]
    assert len(match.winners) == 1


@given(seats, rules, seeds, st.integers(0, 30))
def test_a_copy_plays_on_alike_and_leaves_its_original_alone(seats, rules, seed, length):
    match, _ = RestMatch.deal(seats, rules, str(seed))
    list(zip(range(length), random_steps(match, Random(seed)), strict=False))
    before, copy = repr(match.state), match.copy()
    told = list(random_steps(copy, Random(0)))
    assert repr(match.state) == before
    assert list(random_steps(match, Random(0))) == told


def test_a_showdown_ends_a_game_between_two_who_keep_to_their_ends():
    for seed in range(20):
        match, _ = RestMatch.deal(2, Rules(), str(seed))
        left = min((0, 1), key=lambda seat: match.state.players[seat].square)
        while match.decisions:
            seat, decision = next(iter(match.decisions.items()))
            squares = [each["square"] for each in match.explain(seat).get("previews", [])] or [0]
            match.apply(seat, decision.legal[squares.index((min if seat == left else max)(squares))])
            assert match.state.turn <= 27


@settings(max_examples=40)
@given(seats, rules, seeds)
def test_house_bots_choose_legal_actions_from_a_view_alone(seats, rules, seed):
    match, rng = RestMatch.deal(seats, rules, str(seed))[0], Random(seed)
    while match.decisions:
        seat, decision = next(iter(match.decisions.items()))
        view = match.public_view() | match.private_view(seat)
        action = GAMES["rest"].choose(("normal", "easy", "hard")[seat % 3], view, prompt_of(match, seat), rng)
        assert action in decision.legal
        match.apply(seat, action)
        assert match.state.turn < 500
