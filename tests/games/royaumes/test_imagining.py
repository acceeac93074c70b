"""An imagined adventure against the real one that it came from."""

from collections import Counter
from random import Random

from furtif.games import GAMES
from furtif.games.interface import Observation, prompt_of, view_of
from furtif.games.royaumes.bot import partner
from furtif.games.royaumes.match import RoyaumesMatch
from furtif.games.royaumes.packs import own_pack
from furtif.games.royaumes.packs.model import Pack
from furtif.protocol.royaumes import RoyaumesOptions, RoyaumesPromptFields, RoyaumesView
from tests.support.odd_packs import odd_pack

ROYAUMES = GAMES["royaumes"]


def with_distinct_luck(pack):
    """Events tell an outcome by its text, and the tests' packs give them all the same."""
    fields = pack.model_dump()
    for kingdom in pack.kingdom_ids:
        for card in fields[kingdom]["cards"].values():
            for encounter in (card, *card["choices"]):
                for number, outcome in enumerate(encounter["luck"]):
                    outcome["text"] = {"en": str(number), "fr": str(number)}
    return Pack.model_validate(fields)


def moments(seed, pack):
    """Each decision of a careless game, whose players sometimes give up: the match, the seat, the events."""
    rng = Random(seed)
    options = RoyaumesOptions(
        difficulty="easy", heroes=rng.choice([1, 2, 2]), hero=rng.choice(["alec", "mia"])
    )
    match, step = RoyaumesMatch.deal(rng.randint(1, 2), options, pack, str(seed))
    events = []
    while match.decisions:
        events += [event.public for event in step.events]
        (seat,) = match.decisions
        yield match, seat, events
        prompt = prompt_of(match, seat)
        if rng.random() < (0.03 if prompt["kind"] in ("award", "bonus") else 0.002):
            step = match.give_up()
        elif rng.random() < 0.75:
            step = match.apply(seat, partner.choose_quickly(pack, view_of(match, seat), prompt))
        else:
            step = match.apply(seat, rng.choice(prompt["legal"]))


def imagined(match, seat, events, material="", seed=0):
    observation = Observation(view_of(match, seat), prompt_of(match, seat), events, {}, material)
    return ROYAUMES.imagine(observation, Random(seed))


def shown(match):
    """As a client reads it."""
    prompts = [prompt_of(match, seat) for seat in match.decisions]
    return RoyaumesView.model_validate(view_of(match, 0)), [
        (each["kind"], each["legal"], RoyaumesPromptFields.model_validate(each)) for each in prompts
    ]


def assert_same_future(real, world, rng):
    """Once it is lent the real deck and luck, the world must go on as the real match does."""
    real = real.copy()
    assert sorted(world.state.deck) == sorted(real.state.deck)
    assert world.state.deck[-1:] == real.state.deck[-1:]
    for kept in ("idle_turns", "ace_due", "passed", "given", "given_to", "chosen"):
        assert getattr(world.state, kept) == getattr(real.state, kept), kept
    state = real.state
    world.state.deck, world.state.luck, world.state.shuffles = (
        state.deck[:],
        state.luck.copy(),
        state.shuffles.copy(),
    )
    for hero, twin in zip(state.heroes, world.state.heroes, strict=True):
        twin.spared = dict(hero.spared)  # a view does not show what was used of gear that is gone
    turn = state.turn
    while real.decisions and state.turn == turn:
        ((seat, decision),) = real.decisions.items()
        assert world.decisions[seat].legal == decision.legal
        action = rng.choice(decision.legal)
        assert world.apply(seat, action).events == real.apply(seat, action).events


def check(seed, pack, is_sampled):
    rng, kinds = Random(seed), Counter()
    for match, seat, events in moments(seed, pack):
        kind = match.decisions[seat].kind
        if not is_sampled(kind, rng):
            continue
        kinds[kind] += 1
        real, world = shown(match), imagined(match, seat, events, "" if pack is own_pack() else pack.stored)
        assert shown(world) == real
        assert_same_future(match, world, rng)
        assert shown(imagined(match, seat, rng.choice([events, [], events[-3:], events[:-3]]))) == real
    return kinds


def the_rarer_the_likelier(kind, rng):
    return rng.random() < (0.05 if kind in ("move", "place") else 0.3)


def test_a_world_shows_the_same_and_goes_on_the_same_at_every_kind_of_prompt():
    kinds = Counter()
    for seed in range(10):
        pack = with_distinct_luck(odd_pack(Random(seed))) if seed % 8 else own_pack()
        kinds += check(seed, pack, the_rarer_the_likelier)
    assert set(kinds) == {"explore", "place", "move", "split", "award", "bonus", "choice"}
