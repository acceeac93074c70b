"""Rated games, when people leave, sleep and come back: docs/leaving.md."""

import asyncio
import json

import pytest

from furtif.games import GAMES
from furtif.games.replaying import verify
from furtif.protocol.deals import hash_of
from furtif.protocol.replay import BadReplay, digest_of, read_replay
from furtif.server.limits import Limits
from tests.support.pages import get
from tests.support.peer import finish


async def ladder(peer):
    return {row["name"]: (row["games"], row["wins"]) for row in (await peer.ok("ladder"))["ladder"]}


async def underway(site, people=2, bots=0, **options):
    """A rated game in which every person has moved."""
    peers = await site.table(people, bots, rated=True, **options)
    for peer in peers:
        await peer.act()
    return peers


async def seat_of(peer, name):
    return next(seat for seat in (await peer.info())["seats"] if seat["name"] == name)


async def gone(site, peer):
    """Closes a player's only socket, where nobody else is there to see it."""
    watcher = await site.watcher(peer)
    await site.drop(peer, seen_by=watcher)
    await watcher.ok("leave")
    return watcher


@pytest.mark.parametrize("how", ["closes the tab", "goes home"])
async def test_an_absent_player_forfeits_after_a_countdown_and_nothing_is_played_for_them(site, how):
    ana, bob = await underway(site, timer=10)
    await (site.drop(bob, seen_by=ana) if how == "closes the tab" else bob.ok("look", rooms=[]))
    await ana.sees("room", where=lambda info: info["seats"][-1]["forfeits_in"] == 45_000)
    for _ in range(4):
        while (await ana.state())["prompt"]:
            await ana.act()
        before = await ana.state()
        site.clock.advance(11 if before["waiting"] == [1] else 0)
        assert await ana.state() == before
    site.clock.advance(1)
    state = await ana.sees("state", result={"winners": [0], "forfeits": [1]})
    assert state["events"] == [{"type": "forfeit", "seat": 1, "why": "away"}]
    assert await ladder(ana) == {"Ana": (1, 1), "Bob": (1, 0)}
    info = await ana.info()
    assert ([seat["wins"] for seat in info["seats"]], info["winners"], info["rated"]) == (
        [1, 0],
        ["Ana"],
        True,
    )
    assert (await (await site.again(bob)).state())["result"] == state["result"]


async def test_a_player_who_is_back_in_time_plays_on_and_one_tab_at_the_table_is_enough(site):
    ana, bob = await underway(site, timer=120)
    await site.drop(bob, seen_by=ana)
    site.clock.advance(44)
    at_home = await site.stranger()
    await at_home.ok("hello", token=bob.token, looking=[])
    await at_home.sees("state")
    assert (await seat_of(ana, "Bob"))["forfeits_in"] == 1000
    bob = await site.again(bob)
    await bob.state()
    site.clock.advance(50)
    assert (await seat_of(ana, "Bob"))["forfeits_in"] is None
    await site.drop(bob, seen_by=ana)  # the tab at Home is still open
    assert (await seat_of(ana, "Bob"))["forfeits_in"] == 45_000


async def test_against_a_house_bot_the_loss_comes_with_nobody_connected(site):
    (ana,) = await underway(site, 1, bots=1)
    reader = await gone(site, ana)
    site.clock.advance(45)
    await (await site.again(ana)).state()
    assert await ladder(reader) == {"easy": (1, 1), "Ana": (1, 0)}


async def test_bots_finish_a_game_that_its_last_person_has_forfeited(site):
    (ana,) = await underway(site, 1, bots=2, pace="live")
    watcher = await site.watcher(ana)
    await ana.ok("leave")
    site.clock.advance(3600)
    result = (await watcher.state())["result"]
    assert result["forfeits"] == [0] and result["winners"] in ([1], [2])
    assert await ladder(ana) == {"easy": (2, 1), "Ana": (1, 0)}


async def test_the_third_time_out_in_a_row_is_a_forfeit_and_a_move_starts_the_count_again(site):
    (ana,) = await underway(site, 1, bots=1, showdown=8)
    counts = []
    for step in ("wait", "wait", "act", "wait", "wait", "wait"):
        await ana.act() if step == "act" else site.clock.advance(30)
        counts.append((await seat_of(ana, "Ana"))["timeouts"])
    assert counts == [1, 2, 0, 1, 2, 0]
    assert (await ana.sees("state", result={"winners": [1], "forfeits": [0]}))["events"][0]["why"] == "silent"


@pytest.mark.parametrize("seed", range(4))
async def test_at_a_larger_table_the_game_goes_on_and_the_seat_can_neither_play_nor_win(site, seed):
    site.rng.seed(seed)
    ana, bob, cleo = await underway(site, 3)
    prompts = [state["prompt"] for state in cleo.all("state") if state["prompt"]]
    await cleo.ok("leave")
    await cleo.ok("join")
    assert (await cleo.state())["prompt"] is None
    assert await cleo.code("act", prompt=prompts[-1]["id"], action={"type": "yield"}) != "ok"
    assert await ladder(ana) == {}
    end = await finish(ana, bob, rng=site.rng)
    assert end["result"] in ({"winners": [seat], "forfeits": [2]} for seat in (0, 1))
    (winner,) = (await ana.info())["winners"]
    assert await ladder(ana) == {name: (1, name == winner) for name in ("Ana", "Bob", "Cleo")}
    replay = read_replay((await get(f"{site.address}/replays/{end['proof']['digest']}.json"))[1].encode())
    verify(GAMES, replay)
    assert (replay.format, replay.result.winners) == (2, end["result"]["winners"])
    step = next(number for number, each in enumerate(replay.inputs, 1) if each.by == "forfeit")
    reel = (await ana.ok("replay", replay=replay.digest, start=step))["reel"]
    assert reel["frames"][0]["events"] == [{"type": "forfeit", "seat": 2, "why": "left"}]
    await cleo.ok("play_on", replay=replay.digest, step=step, seat=2)
    assert (await cleo.info())["seats"][2]["forfeited"] is False


async def test_a_player_who_is_out_has_nothing_to_forfeit(site):
    peers = await underway(site, 4)
    while all(each["position"] for each in (await peers[0].state())["view"]["players"]):
        for peer in peers:
            if prompt := (await peer.state())["prompt"]:
                await peer.act(site.rng.choice(prompt["legal"]))
                break
    seats = (await peers[0].info())["seats"]
    assert sorted(seat["on_leaving"] for seat in seats) == ["forfeit"] * 3 + ["free"]
    await peers.pop([seat["on_leaving"] for seat in seats].index("free")).ok("leave")
    assert "forfeits" not in (await finish(*peers, rng=site.rng))["result"]


@pytest.mark.parametrize("who_leaves", ["the one who has not moved", "the one who has"])
async def test_a_forfeit_before_everybody_has_moved_rates_nobody(site, who_leaves):
    ana, bob = await site.table(2, rated=True)
    await ana.act()
    assert (await seat_of(ana, "Ana"))["on_leaving"] == "void"
    leaver, other = (bob, ana) if "not" in who_leaves else (ana, bob)
    await leaver.ok("leave")
    await other.sees("state", result={"winners": [], "called_off": "unplayed"})
    assert ((await other.info())["rated"], await ladder(other)) == (False, {})


async def test_whoever_keeps_voiding_games_waits_before_the_next(site):
    ana = await site.player()
    for _ in range(3):
        await ana.ok("quick_match")
        await ana.ok("add_bot")
        await ana.ok("leave")
    assert await ana.code("quick_match") == "must_wait"
    assert await (await site.player("Bob")).code("quick_match") == "ok"
    site.clock.advance(300)
    assert await ana.code("quick_match") == "ok"


@pytest.mark.single_server("each node counts for the rooms that it holds")
@pytest.mark.parametrize(("waits", "verdict"), [(0, "must_wait"), (30, "ok")])
async def test_moving_and_leaving_at_once_counts_too_but_not_giving_up_on_a_silent_opponent(
    site, waits, verdict
):
    ana = await site.player()
    for _ in range(3):
        bob = await site.player("Bob")
        await bob.ok("create", game="rest", options={"rated": True, "pace": "instant"})
        await ana.ok("join", room=bob.room)
        await bob.ok("start")
        await ana.act()
        site.clock.advance(waits)
        await ana.ok("leave")
        assert (await bob.state())["result"]["called_off"] == "unplayed"
    assert await ana.code("quick_match") == verdict


async def test_filling_the_journal_does_not_call_a_rated_game_off(site):
    await site.restart(limits=Limits(records=10, records_to_finish=10))
    ana, bob, cleo = await underway(site, 3, pace="live")
    for _ in range(10):
        await cleo.ok("leave")
        refusal = await cleo.code("join")
    assert (refusal, (await ana.state())["result"]) == ("room_spent", None)
    await ana.ok("leave")
    assert await ladder(bob) == {"Ana": (1, 0), "Bob": (1, 1), "Cleo": (1, 0)}


async def test_a_host_who_looks_elsewhere_cannot_start_a_rated_game(site):
    ana, _ = await site.table(2, rated=True, start=False)
    await ana.ok("look", rooms=[])
    assert await ana.code("start") == "not_agreed"


async def test_a_rated_game_needs_each_player_there_and_their_word_each_time(site):
    ana, bob = await site.table(2, start=False)
    await ana.ok("configure", options={"rated": True})
    assert [seat["agreed"] for seat in (await ana.info())["seats"]] == [True, False]
    assert await ana.code("start") == "not_agreed"
    await bob.ok("rematch")
    await site.drop(bob, seen_by=ana)
    assert await ana.code("start") == "not_agreed"
    bob = await site.again(bob)
    await bob.state()
    await ana.ok("start")
    await finish(ana, bob, rng=site.rng)
    assert await ana.code("start") == "not_agreed"
    await bob.ok("rematch")
    await site.drop(bob, seen_by=ana)
    await ana.ok("rematch")
    site.clock.advance(200)
    assert (await ana.info())["status"] == "over"
    await (await site.again(bob)).state()
    assert (await ana.info())["status"] == "playing"


async def test_a_stand_in_does_not_carry_over_into_a_rated_game(site):
    ana, bob = await site.table(2)
    await ana.ok("stand_in", seat=1)
    await finish(ana, rng=site.rng)
    await ana.ok("configure", options={"rated": True})
    await bob.ok("rematch")
    await ana.ok("start")
    assert (await seat_of(ana, "Bob"))["stand_in"] is False and (await bob.state())["prompt"]


async def test_a_deal_that_left_a_pledge_out_is_not_rated(site):
    ana, bob = await site.table(2, rated=True, start=False)
    await ana.ok("pledge", pledge=hash_of("a" * 64))
    started = await ana.send("start")
    await ana.sees("deal", open=True)
    site.clock.advance(2)
    await ana.sees(re=started)
    assert (await bob.info())["rated"] is False
    await finish(ana, bob, rng=site.rng)
    assert await ladder(bob) == {}


@pytest.mark.single_server("it reads the server's memory")
@pytest.mark.parametrize(
    ("people", "returns", "rated"),
    [(2, False, {}), (2, True, {"Ana": (1, 1), "Bob": (1, 0)}), (1, False, {"easy": (1, 1), "Ana": (1, 0)})],
    ids=["nobody returns", "one returns", "against a house bot"],
)
async def test_after_a_restart_everybody_has_two_minutes_and_the_game_ends_unasked(
    site, people, returns, rated
):
    ana, *_ = await underway(site, people, bots=2 - people, timer=120)
    await site.restart()
    site.clock.advance(1)
    await site.core.rooms._loading[ana.room]
    reader = await site.player("Wim")
    site.clock.advance(119)
    if returns:
        await (await site.again(ana)).state()
    assert site.core.rooms.loaded[ana.room].room.state.status == "playing"
    site.clock.advance(1)
    await site.core.services.commits.drain()
    assert await ladder(reader) == rated
    result = (await (await site.again(ana)).state())["result"]
    assert result.get("called_off") == (None if rated else "nobody_returned")


async def test_after_a_suspension_a_connection_that_only_looks_open_is_not_timed_out(site):
    ana, bob = await underway(site, timer=10)
    site.clock.resumed_at = site.clock.now()
    for _ in range(11):
        while (await ana.state())["prompt"]:
            await ana.act()
        site.clock.advance(10)
    await site.drop(bob, seen_by=ana)
    assert (await seat_of(ana, "Bob"))["timeouts"] == 0
    assert (await ana.state())["result"] is None


async def test_a_forged_forfeit_does_not_verify(site):
    ana, bob = await underway(site)
    await bob.ok("leave")
    _, text = await get(f"{site.address}/replays/{(await ana.state())['proof']['digest']}.json")
    last = json.loads(text)["inputs"][-1]
    for change in ({"seat": 0}, {"seat": 7}, {"seat": None}, {"action": {"why": "bribed"}}, {"action": None}):
        forged = json.loads(text)
        forged["inputs"][-1] = last | change
        with pytest.raises(BadReplay):
            verify(GAMES, read_replay(json.dumps(forged | {"digest": digest_of(forged)}).encode()))


@pytest.mark.parametrize("bob_follows", [False, True])
async def test_a_client_that_cannot_follow_is_never_moved_out_of_its_quick_match(site, bob_follows):
    ana, bob = await site.player("Ana"), await site.player("Bob")
    first = (await ana.ok("quick_match"))["room"]
    await ana.ok("look", rooms=[])
    second = (await bob.ok("quick_match", movable=bob_follows))["room"]
    await ana.ok("look", rooms=[first])
    assert [seat["name"] for seat in (await ana.info())["seats"]] == ["Ana", "Bob"][: 1 + bob_follows]
    assert not ana.all("left")
    if bob_follows:
        await bob.sees("left", room=second, to=first)


@pytest.mark.parametrize("how", ["closed the tab", "went home"])
async def test_two_who_wait_for_a_quick_match_are_paired_when_the_first_is_back(site, how):
    ana, bob = await site.player("Ana"), await site.player("Bob")
    first = (await ana.ok("quick_match", movable=True))["room"]
    watcher = await site.watcher(ana)
    await (site.drop(ana, seen_by=watcher) if how == "closed the tab" else ana.ok("look", rooms=[]))
    await watcher.sees("room", where=lambda info: not info["seats"][0]["online"])
    second = (await bob.ok("quick_match"))["room"]
    if how == "closed the tab":
        ana = await site.again(ana)
    else:
        await ana.ok("look", rooms=[first])
    await ana.sees("left", room=first, to=second)
    await ana.sees("room", room=second)
    await ana.ok("pledge", room=second, pledge=hash_of("a" * 64))
    await ana.ok("reveal", room=second, entropy="a" * 64)
    states = await asyncio.gather(*(each.sees("state", where=lambda s: s["prompt"]) for each in (ana, bob)))
    assert [(state["room"], state["seat"]) for state in states] == [(second, 1), (second, 0)]
