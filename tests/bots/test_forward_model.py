"""`furtif.bots.imagine`, as a bot uses it. Each game's own tests compare worlds with real matches."""

import random
import subprocess
import sys
from random import Random

import pytest

from furtif.bots import imagine
from furtif.games import GAMES
from furtif.games.interface import prompt_of, view_of
from furtif.games.royaumes.packs import own_pack, starter
from furtif.games.royaumes.packs.reading import read_pack
from furtif.protocol.messages import parse_field
from furtif.protocol.rest import Move


def seen(game="rest", seats=2, after=0, material=None, **options):
    """The view, the prompt and the events of the seat that decides after so many actions of a house bot."""
    rules, rng = GAMES[game], Random(0)
    settings = rules.options(pace="instant", **options)
    material = material or rules.material(settings)
    match, step = rules.deal(seats, settings, "a seed", rules.rules_version, material)
    history = list(step.events)
    for _ in range(after):
        seat = next(iter(match.decisions))
        action = rules.choose_quickly("normal", view_of(match, seat), prompt_of(match, seat), rng, material)
        history += match.apply(seat, action).events
    seat = next(iter(match.decisions))
    return (
        parse_field(game, "view", view_of(match, seat)),
        parse_field(game, "prompt", prompt_of(match, seat) | {"id": 7, "ms_left": 900, "starts_in": 0}),
        parse_field(game, "events", [event.seen_by(seat) for event in history]),
    )


@pytest.mark.parametrize(("game", "seats"), [("rest", 2), ("rest", 5), ("royaumes", 1), ("royaumes", 2)])
def test_a_world_shows_what_it_came_from_and_its_copies_are_played_out_apart(game, seats):
    view, prompt, events = seen(game, seats, after=5)
    world = imagine(view, prompt, events, random)
    for action in (prompt.legal[0], prompt.legal[-1].model_dump()):
        trial = world.copy()
        trial.apply(view.seat, action)
        assert trial.play_out() == trial.winners
        assert (trial.deciding, trial.legal(view.seat), trial.prompt(view.seat)) == ([], [], None)
        assert game != "rest" or len(trial.winners) == 1
    assert (world.view(view.seat), world.prompt(view.seat)) == (view, prompt)
    assert (world.legal(view.seat), world.winners) == (prompt.legal, None)
    assert view.seat in world.deciding
    assert world.suggest(view.seat, "normal") in prompt.legal
    assert world.view(None).seat is None


def test_the_generator_settles_the_world_and_json_does_as_well_as_models():
    view, prompt, events = seen(after=2)

    def future(seed, *given):
        world = imagine(*given, Random(seed))
        hand = world.view(1 - view.seat).hand
        return hand, [world.copy().play_out(policy) for policy in ("quick", "easy", "normal") * 8]

    as_json = view.model_dump(), prompt.model_dump(), [event.model_dump() for event in events]
    hand, winners = future(1, view, prompt, events)
    assert future(1, *as_json) == (hand, winners)
    assert future(2, *as_json)[0] != hand
    assert [0] in winners
    assert [1] in winners


def test_copies_that_are_played_alike_stay_alike():
    world = imagine(*seen(seats=3), Random(0))
    twin = world.copy()
    while world.deciding:
        seat = world.deciding[-1]
        action = world.suggest(seat)
        world.apply(seat, action)
        twin.apply(seat, action)
        assert twin.view(seat) == world.view(seat)


def test_a_seat_that_has_forfeited_plays_on_and_never_wins():
    view, prompt, events = seen(seats=3)
    gone = (view.seat + 1) % 3
    events += parse_field("rest", "events", [{"type": "forfeit", "seat": gone, "why": "left"}])
    worlds = [imagine(view, prompt, events, Random(seed)) for seed in range(40)]
    assert gone in worlds[0].deciding
    assert {seat for world in worlds for seat in world.play_out()} == {0, 1, 2} - {gone}


def titles_laid(world, view):
    """Of the cards that turn up when a house bot plays on for a while."""
    titles = set()
    for _ in range(25):
        if world.deciding:
            world.apply(0, world.suggest(0))
            titles |= {tile.card.title.en for tile in world.view(0).tiles}
    return titles - {tile.card.title.en for tile in view.tiles}


def test_unseen_cards_are_those_of_a_pack_that_the_bot_has_and_otherwise_blank(tmp_path):
    file = tmp_path / "mine.toml"
    file.write_text(starter(), "utf-8")
    pack = read_pack(file.read_bytes())[0]
    view, prompt, events = seen("royaumes", 1, material=pack.stored)
    blank = {"A path", "The fragment"}
    assert set() < titles_laid(imagine(view, prompt, events, Random(0)), view) <= blank
    assert imagine(view, prompt, events, Random(0)).play_out("normal") == [0]
    written = {card.title.en for card in pack.kingdoms[0].cards.values()}
    assert set() < titles_laid(imagine(view, prompt, events, Random(0), pack=file), view) - blank <= written

    bell = seen("royaumes", 1)
    ours = {card.title.en for kingdom in own_pack().kingdoms for card in kingdom.cards.values()}
    assert set() < titles_laid(imagine(*bell, Random(0)), bell[0]) <= ours
    with pytest.raises(ValueError, match="not the one that is being played"):
        imagine(*bell, random, pack=file)
    file.write_text("title = ", "utf-8")
    with pytest.raises(ValueError, match="cannot be played: line 1"):
        imagine(*bell, random, pack=file)


def test_mistakes_are_named():
    view, prompt, events = seen()
    for wrong, cause in [
        ((prompt, view, events), "the view must be of rest or royaumes"),
        ((view, None, events), "the prompt must be a model or a dict"),
        ((view, view, events), "the prompt"),
        ((view.model_copy(update={"seat": None}), prompt, events), "spectator"),
        ((view, seen(after=1)[1], events), "not the one that came with this view"),
        ((seen("royaumes", 1)[0], seen("royaumes", 1, after=1)[1], []), "not the one that came"),
    ]:
        with pytest.raises((ValueError, TypeError), match=cause):
            imagine(*wrong, random)
    world = imagine(view, prompt, events, random)
    with pytest.raises(ValueError, match="not a legal answer to this move prompt"):
        world.apply(view.seat, Move(card=world.view(1 - view.seat).hand[0]))
    with pytest.raises(ValueError, match="one of quick, easy, normal"):
        world.play_out("hard")
    with pytest.raises(ValueError, match="no seat 2"):
        world.view(2)
    world.apply(view.seat, prompt.legal[0])
    with pytest.raises(ValueError, match=rf"nothing to decide: the seats that must are \[{1 - view.seat}\]"):
        world.apply(view.seat, prompt.legal[0])


def test_importing_the_package_loads_no_rules():
    code = "import sys, furtif.bots; assert not {'furtif.games', 'pydantic'} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


async def test_it_works_on_a_server_after_a_take_back(site):
    ana, bob = await site.client(), await site.client()
    room = await ana.create("rest", pace="instant", brawl=False, showdown=3)
    theirs = await bob.join(room.code)
    await room.start()
    await room.until(lambda: room.prompt)
    await room.act(room.prompt.legal[0])
    await room.take_back()
    await theirs.until(lambda: theirs.prompt)
    await theirs.act(theirs.prompt.legal[0])
    await room.until(lambda: room.prompt and room.state.view.players[theirs.seat].committed)
    events = [event for step in await room.story() for event in step.events]
    assert (events[0].rules.brawl, events[0].rules.showdown) == (False, 3)
    world = imagine(room.state.view, room.prompt, events, random)
    assert (world.view(room.seat), world.prompt(room.seat), world.deciding) == (
        room.state.view,
        room.prompt,
        [room.seat],
    )
