"""4 Royaumes in a room."""

import asyncio

import pytest

from furtif.games import games
from furtif.games.royaumes.packs import read_pack, starter
from furtif.server.store.interface import Material
from tests.support.peer import finish


async def test_it_has_no_clock_and_no_bot_takes_an_absent_partners_place_unasked(site):
    ana, bob = await site.table(2, game="royaumes")
    await ana.act({"type": "wait"})
    before = await bob.state()
    assert (before["prompt"]["ms_left"], before["prompt"]["hero"]) == (None, 1)
    await bob.ok("leave")
    site.clock.advance(10**6)
    assert (await ana.state())["waiting"] == [1]
    since = len(ana.inbox)
    await ana.ok("stand_in", seat=1)
    await ana.sees("state", since, waiting=[0])
    assert (await ana.state())["waiting"] == [0]


async def test_a_time_out_decides_once_and_brings_no_stand_in(site):
    ana, bob = await site.table(2, game="royaumes", timer=10)
    await site.drop(bob, seen_by=ana)
    await ana.act({"type": "wait"})
    site.clock.advance(10)
    await ana.sees("state", where=lambda state: state["view"] and state["view"]["turn"] > 1)
    assert (await ana.state())["view"]["turn"] == 2
    assert not (await ana.info())["seats"][1]["stand_in"]


async def test_one_seat_can_play_both_heroes(site):
    (ana,) = await site.table(1, game="royaumes", heroes=2)
    await ana.act({"type": "wait"})
    assert (await ana.state())["prompt"]["hero"] == 1
    assert (await finish(ana, rng=site.rng))["result"] == {"winners": []}


async def test_a_team_goes_on_days_later_after_a_restart(site):
    peers = await site.table(2, game="royaumes")
    await peers[0].act()
    before = [await peer.state() for peer in peers]
    await site.stop()
    site.clock.advance(9 * 86_400)
    await site.start()
    peers = [await site.again(peer) for peer in peers]
    assert [await peer.sees("state") for peer in peers] == before
    assert (await finish(*peers, rng=site.rng))["result"]


async def test_a_chapter_is_given_up_only_when_all_the_people_agree(site):
    ana, bob = await site.table(2, game="royaumes")

    async def retries():
        return (await ana.state())["view"]["retries"]

    await ana.ok("give_up")
    await ana.act()
    await bob.ok("give_up")
    assert [seat["gives_up"] for seat in (await ana.info())["seats"]] == [False, True]
    await bob.ok("give_up", agree=False)
    await ana.ok("give_up")
    assert await retries() == 1
    stale = (await ana.state())["prompt"]
    await bob.ok("give_up")
    assert await retries() == 0
    assert await ana.code("act", prompt=stale["id"], action=stale["legal"][0]) == "stale_prompt"
    await site.restart()
    ana = await site.again(ana)
    assert await retries() == 0


async def test_a_house_bot_has_no_say_in_giving_up_and_rest_is_not_given_up(site):
    (ana,) = await site.table(1, bots=1, game="royaumes", difficulty="expert")
    await ana.ok("give_up")
    assert (await ana.state())["result"] == {"winners": []}
    assert await (await site.table(2))[0].code("give_up") == "cannot_give_up"


async def test_a_saved_game_outlives_an_edit_to_its_pack_and_its_removal(site):
    def hosting(title):
        return games({"mine": read_pack(starter().replace("My adventure", title).encode())[0]})

    await site.restart(games=hosting("First draft"))
    (ana,) = await site.table(1, game="royaumes", pack="mine")
    assert [pack["id"] for pack in ana.inbox[0]["games"]["royaumes"]["packs"]] == ["bell", "mine"]
    await ana.act()
    before = await ana.state()
    for hosted in (hosting("Second draft"), games()):
        await site.restart(games=hosted)
        ana = await site.again(ana)
        assert await ana.state() == before
    await finish(ana, rng=site.rng)
    assert await ana.code("start") == await ana.code("rematch") == "bad_options"
    await site.restart(games=hosting("Second draft"))
    ana = await site.again(ana)
    await ana.ok("start")
    assert (await ana.state())["view"]["story"]["title"]["en"] == "Second draft"


@pytest.mark.single_server("it holds up or reads the store's commits")
async def test_rooms_that_play_one_pack_store_it_under_one_digest(site):
    await asyncio.gather(*(site.table(1, game="royaumes") for _ in range(3)))
    stored = [each for changes in site.store.commits for each in changes if isinstance(each, Material)]
    assert (len(stored), len(set(stored))) == (3, 1)


async def test_the_sdk_wins_with_the_house_bot_as_partner(site):
    """Its seat is played by the same planner, from nothing but what came over the wire."""
    game = site.settings.games["royaumes"]
    room = await (await site.client()).create("royaumes", pace="instant", difficulty="easy")
    await room.add_bot()
    await room.start()
    material = game.material(game.options())

    async def planner(view, prompt):
        return game.choose("normal", view.model_dump(), prompt.model_dump(), None, material)

    assert (await room.play(planner)).winners == [0, 1]
    assert [seat.wins for seat in room.info.seats] == [1, 1]


async def test_a_player_points_at_a_card_and_nothing_changes(site):
    ana, bob = await site.table(2, game="royaumes")
    before = await bob.state()
    await ana.ok("point", at="0")
    assert (await bob.sees("pointed"))["seat"] == 0
    assert await ana.code("point", at="<b>") == "bad_message"
    assert await (await site.watcher(ana)).code("point", at="0") == "not_seated"
    assert await bob.state() == before


async def test_a_house_bot_says_what_it_intends_until_it_acts_again(site):
    (ana,) = await site.table(1, bots=1, game="royaumes")
    assert "intent" not in await ana.state()
    await ana.act({"type": "wait"})
    await ana.sees("state", where=lambda state: "intent" in state and state["prompt"])
    intent = (await ana.state())["intent"]
    assert (intent["seat"], intent.keys()) == (1, {"seat", "what", "at"})
    assert (await (await site.watcher(ana)).state())["intent"] == intent
    await ana.ok("give_up")
    states = [each for each in ana.inbox if each["type"] == "state"] + [await ana.state()]
    retried = await ana.sees("state", where=lambda state: any(e.get("retry") for e in state["events"]))
    assert "intent" not in retried
    assert all(state["intent"]["seat"] == 1 for state in states if "intent" in state)


async def test_a_stand_ins_intent_ends_when_the_player_acts_again(site):
    ana, bob = await site.table(2, game="royaumes")
    await ana.act({"type": "wait"})
    await site.drop(bob, seen_by=ana)
    await ana.ok("stand_in", seat=1)
    await ana.sees("state", where=lambda state: "intent" in state and state["prompt"])
    bob = await site.again(bob)
    while not (await bob.state())["prompt"]:
        await ana.act()
    await bob.act()
    assert "intent" not in await ana.state()


async def test_a_bot_of_rest_keeps_its_intent_to_itself(site):
    (ana,) = await site.table(1, bots=1)
    await finish(ana, rng=site.rng)
    assert not any("intent" in each for each in ana.inbox)
