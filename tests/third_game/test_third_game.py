"""A game that the product has never heard of plays through the server, the SDK, a replay and the arena."""

import asyncio
import json
from pathlib import Path

import pytest
import typer

from furtif.cli.commands import app
from furtif.client import Prompt, Refused, State
from furtif.games import GAMES, replaying
from furtif.protocol.games import GAME_MODELS
from furtif.protocol.replay import BadReplay, digest_of, read_replay
from furtif.protocol.wire import Unknown, UnknownView
from tests.third_game.models import DareMove, DareMoved, DareView, Gain, Stake


def best(view, prompt):
    assert type(view) is DareView and isinstance(prompt, Prompt)
    assert {type(gain) for gain in prompt.gains} == {Gain}
    return max(zip(prompt.gains, prompt.legal, strict=True), key=lambda pair: pair[0].points)[1]


async def against_bots(client, bots=1, **options):
    room = await client.create("dare", pace="instant", **options)
    for _ in range(bots):
        await room.add_bot("normal")
    await room.start()
    await room.until(lambda: room.prompt)
    return room


async def to_the_move(room):
    await room.act(Stake(coins=1))
    await room.until(lambda: room.prompt and room.prompt.kind == "move")


async def test_the_server_offers_its_choices(site):
    offer = (await site.client()).games["dare"]
    assert (offer.levels, list(offer.choices)) == (["easy", "normal"], ["timer", "public", "hand"])
    assert offer.choices["hand"] == [2, 3]


@pytest.mark.parametrize("encoding", ["msgpack", "json"])
async def test_the_sdk_parses_by_the_rooms_game_and_checks_the_deal(site, encoding):
    client = await site.client(encoding=encoding)
    events = []
    client.listen(lambda update: events.extend(getattr(update, "events", [])))
    room = await against_bots(client, hand=3)
    await to_the_move(room)
    assert [type(action) for action in room.prompt.legal] == [DareMove] * 6
    assert await room.hint() == best(room.state.view, room.prompt)
    assert State.model_validate(room.state.model_dump(warnings="error")) == room.state
    await room.play(best)
    assert [type(event) for event in events] == [DareMoved] * 2
    assert room.check.verdict == "fair"


async def test_an_sdk_that_does_not_know_the_game_loses_no_field_of_its_move(site, monkeypatch):
    monkeypatch.delitem(GAME_MODELS, "dare")
    room = await against_bots(await site.client())
    await to_the_move(room)
    assert (type(room.state.view), type(room.prompt.legal[0])) == (UnknownView, Unknown)
    assert (await room.hint()).doubled is True
    assert await room.play(lambda view, prompt: prompt.legal[-1])


async def test_a_commit_changes_the_view_as_the_game_says(site):
    ana = await (await site.client("Ana")).create("dare", pace="instant")
    bob = await (await site.client("Bob")).join(ana.code)
    await ana.start()
    await bob.until(lambda: bob.prompt)
    await bob.act(Stake(coins=0))
    await ana.until(lambda: ana.state.waiting == [0])
    assert ana.state.view.staked == [1]
    assert ana.state.view == (await ana.sync()).view


async def test_true_and_1_do_not_pass_for_each_other(site):
    async def refused(action, prompt=None):
        with pytest.raises(Refused) as refusal:
            await room.act(action, prompt)
        return refusal.value.code

    room = await against_bots(await site.client())
    assert await refused({"type": "stake", "coins": True}) == "illegal_action"
    await to_the_move(room)
    prompt, move = room.prompt, {"type": "move", "card": room.state.view.hand[0]}
    assert await refused(move | {"doubled": 1}) == await refused(move | {"doubled": 0}) == "illegal_action"
    seq = await room.act(move | {"doubled": True})
    assert await room.act(move | {"doubled": True}, prompt) == seq
    assert await refused(move | {"doubled": 1}, prompt) == "stale_prompt"


async def test_seven_house_bots_have_seven_names(site):
    host = await site.client()
    room = await host.create("dare", pace="instant")
    for _ in range(6):
        await room.add_bot("easy")
    await room.start()
    await room.play(best)
    names = {seat.name for seat in room.info.seats}
    assert len(names) == 7
    replay = await host.replay(room.state.proof.digest)
    for seat in (0, 6):
        again = await host.play_on(replay, 0, seat)
        names |= {each.name for each in again.info.seats}
        assert await again.play(best)
    assert len(names - {"Ana"}) == 7


async def test_a_quick_match_counts_for_its_own_ladder_alone(site):
    ana, bob, cleo = [await site.client(name) for name in ("Ana", "Bob", "Cleo")]
    duel = await cleo.quick_match()
    rooms = [await ana.quick_match("dare"), await bob.quick_match("dare")]
    assert rooms[0].code == rooms[1].code != duel.code
    await asyncio.gather(*(room.play(best) for room in rooms))
    assert await ana.ladder() == []

    for room in (await ana.quick_match(), duel):
        await room.until(lambda room=room: room.prompt)
        await room.act(room.prompt.legal[0])
    await duel.leave()  # and so loses
    await (await against_bots(ana, rated=True)).play(best)
    rest, dare = await ana.ladder(), await ana.ladder("dare")
    assert [(each.rank, each.player, each.games) for each in rest] == [
        (1, ana.player, 1),
        (2, cleo.player, 1),
    ]
    assert {(each.name, each.player, each.games) for each in dare} == {
        ("Ana", ana.player, 2),
        ("Bob", bob.player, 1),
        ("normal", None, 1),
    }
    assert [each.rank for each in dare] == [1, 2, 3]


async def test_a_game_goes_on_after_a_restart(site):
    room = await against_bots(await site.client())
    await to_the_move(room)
    view = (await room.sync()).view
    await site.restart()
    assert (await room.sync()).view == view
    assert await room.play(best)


async def test_a_replay_is_verified_watched_and_played_on(site):
    client = await site.client()
    room = await against_bots(client, bots=1)
    result = await room.play(best)
    replay = await client.replay(room.state.proof.digest)
    replaying.verify(GAMES, read_replay(await replay.file()))
    frames = await replay.frames(0)
    assert {type(frame.view) for frame in frames} == {DareView}
    assert {type(event) for frame in frames for event in frame.events} == {DareMoved}
    again = await client.play_on(replay, replay.steps - 1, seat=frames[-2].waiting[0])
    assert await again.play(best) == result


@pytest.mark.parametrize(("field", "forged"), [("coins", True), ("doubled", 1)])
async def test_in_a_replay_true_and_1_do_not_pass_for_each_other(site, field, forged):
    client = await site.client()
    room = await against_bots(client)
    await room.play(best)
    file = json.loads(await (await client.replay(room.state.proof.digest)).file())
    next(each["action"] for each in file["inputs"] if field in each["action"])[field] = forged
    with pytest.raises(BadReplay, match="is not legal"):
        replaying.verify(GAMES, read_replay(json.dumps(file | {"digest": digest_of(file)}).encode()))


def test_house_bots_and_a_bot_file_meet_in_the_arena(tmp_path, capfd):
    players = [str(Path(__file__).with_name("bot.py")), "normal", *["easy"] * 5]
    flags = ["--game", "dare", "--option", "hand=3", "--games", "7", "--jobs", "1", "--json"]
    app(["arena", *players, *flags, "--losses", str(tmp_path)], standalone_mode=False)
    report = json.loads(capfd.readouterr().out)
    assert (report["game"], report["games"], len(report["players"])) == ("dare", 7, 7)
    assert not any(player["faults"] for player in report["players"])
    losses = list(tmp_path.iterdir())
    assert losses
    for path in losses:
        replaying.verify(GAMES, read_replay(path.read_bytes()))


def test_for_a_bot_file_1_does_not_pass_for_true(tmp_path, capfd):
    (bot := tmp_path / "sloppy.py").write_text(
        "def choose(view, prompt):\n"
        "    if prompt.kind == 'stake':\n"
        "        return {'type': 'stake', 'coins': True}\n"
        "    return {'type': 'move', 'card': view.hand[0], 'doubled': 1}\n"
    )
    app(["arena", str(bot), "easy", "--game", "dare", "--games", "1", "--json"], standalone_mode=False)
    faults = json.loads(capfd.readouterr().out)["players"][0]["faults"]
    assert [fault["kind"] for fault in faults] == ["illegal", "illegal"]


def test_a_wrong_name_is_answered_with_the_registered_ones():
    with pytest.raises(typer.BadParameter, match="'rest', 'royaumes', 'dare'"):
        app(["arena", "easy", "easy", "--game", "chess"], standalone_mode=False)
