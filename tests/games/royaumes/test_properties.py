"""What holds in every game."""

from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from furtif.games import GAMES
from furtif.games.interface import prompt_of, view_of
from furtif.games.royaumes import hearts
from furtif.games.royaumes.bot import partner
from furtif.games.royaumes.match import RoyaumesMatch
from furtif.games.royaumes.packs import own_pack
from furtif.protocol.adventure import CARD_IDS
from furtif.protocol.royaumes import RoyaumesOptions, RoyaumesView
from furtif.protocol.shuffle import Stream
from tests.support.odd_packs import odd_pack


def dealt(seed):
    rng = Random(seed)
    options = RoyaumesOptions(difficulty=rng.choice(["easy", "medium", "expert"]), heroes=rng.randint(1, 2))
    return RoyaumesMatch.deal(
        rng.randint(1, 2), options, odd_pack(rng) if seed % 2 else own_pack(), str(seed)
    )[0]


def prompts(match, rng, wits):
    """Yields each prompt with the action about to be played: the bot's, as often as `wits` says."""
    for _ in range(20_000):
        if match.winners is not None:
            return
        (seat,) = match.decisions
        prompt = prompt_of(match, seat)
        wise = rng.random() < wits
        action = (
            partner.choose(match.state.pack, view_of(match, seat), prompt)
            if wise
            else rng.choice(prompt["legal"])
        )
        assert action in prompt["legal"]
        yield prompt, action
        match.apply(seat, action)
    raise AssertionError("the game does not end")


seeds = st.integers(0, 2**32)


@settings(max_examples=60)
@given(seeds, st.sampled_from([0, 0.8]))
def test_cards_are_never_lost_covered_or_moved_and_hearts_stay_in_bounds(seed, wits):
    match = dealt(seed)
    state, before = match.state, {}
    for _ in prompts(match, Random(seed), wits):
        assert sorted([*state.spots, *state.deck, *state.revealed]) == sorted(CARD_IDS)
        assert len(set(state.spots.values())) == len(state.spots)
        assert before.items() <= state.spots.items() or list(state.spots) == ["0"]
        assert all(0 <= hero.hearts <= hearts.max_hearts(state, hero) for hero in state.heroes)
        assert state.heroes[state.asked.hero].hearts
        before = dict(state.spots)
    assert RoyaumesView.model_validate(view_of(match, None)).active is None


@settings(max_examples=20)
@given(seeds)
def test_neither_views_nor_prompts_nor_the_bot_depend_on_the_decks_order_or_the_luck(seed):
    match, rng = dealt(seed), Random(seed)
    for prompt, _ in prompts(match, rng, 0.8):
        twin, (seat,) = match.copy(), match.decisions
        hidden = slice(int(match.state.face_up), None)
        twin.state.deck[hidden] = rng.sample(twin.state.deck[hidden], len(twin.state.deck[hidden]))
        twin.state.luck = twin.state.shuffles = Stream("another", "seed")
        assert (view_of(twin, seat), prompt_of(twin, seat)) == (view_of(match, seat), prompt)


@pytest.mark.parametrize("thousand", range(10))
def test_ten_thousand_random_games_end_and_replay_to_the_same_state(thousand):
    game = GAMES["royaumes"]
    for seed in range(1000 * thousand, 1000 * thousand + 1000):
        rng, options = Random(seed), RoyaumesOptions(difficulty=("easy", "medium", "expert")[seed % 3])
        match, again = (
            game.deal(1 + seed % 2, options, str(seed), 1, game.material(options))[0] for _ in "ab"
        )
        inputs = []
        while match.winners is None:
            ((seat, decision),) = match.decisions.items()
            inputs.append((seat, rng.choice(decision.legal)))
            match.apply(*inputs[-1])
            assert len(inputs) < 20_000
        for each in inputs:
            again.apply(*each)
        assert again.state == match.state
