"""A socket that asks for light states learns just what any other does, from fewer bytes."""

from random import Random

import pytest

from furtif.games import GAMES
from furtif.protocol.codec import JSON
from furtif.server.transport import light_outbox
from tests.server.room.harness import Harness
from tests.support.patches import light_frames, made_whole
from tests.support.tables import Rigged


async def two_more_sockets(site, peer, encoding="json"):
    """For the same player: a light one, and a plain one. On a cluster they are on different nodes."""
    light, plain = await site.stranger(encoding), await site.stranger(encoding)
    for socket, asks in ((light, {"light": True}), (plain, {})):
        await socket.ok("hello", token=peer.token, **asks)
        socket.room = peer.room
        await socket.state()
    return light, plain


async def assert_told_the_same(light, plain):
    for socket in (light, plain):
        await socket.state()
    assert not plain.all("patch") and not light.all("room")
    assert all("re" in state for state in light.all("state"))
    pushes = [
        [each for each in inbox if "re" not in each] for inbox in (made_whole(light.inbox), plain.inbox)
    ]
    assert pushes[0] == pushes[1]
    # The very patches follow from what the plain socket got, which test_secrecy.py shows to hold no secret.
    assert [each for each in light.inbox if "re" not in each] == list(
        map(JSON.decode, light_frames(pushes[1]))
    )
    assert any(each["type"] == "state" and each["events"] for each in pushes[0])


async def play(peers, rng, rounds):
    for _ in range(rounds):
        for peer in peers:
            if prompt := (await peer.state())["prompt"]:
                await peer.ok("act", prompt=prompt["id"], action=rng.choice(prompt["legal"]))


@pytest.mark.parametrize(("game", "encoding"), [("rest", "json"), ("royaumes", "msgpack")])
async def test_players_and_spectators_are_told_the_same_on_each_new_socket(site, game, encoding):
    ana, bob = await site.table(2, game=game)
    wim, pairs = await site.watcher(ana), []
    for _ in range(2):
        pairs += [await two_more_sockets(site, each, encoding) for each in (ana, bob, wim)]
        await play([ana, bob], site.rng, rounds=3)
        await wim.ok("chat", text="state")
    for light, plain in pairs:
        await assert_told_the_same(light, plain)


async def test_one_socket_follows_more_rooms_than_are_remembered_and_leaves_and_returns(site, monkeypatch):
    monkeypatch.setattr(light_outbox, "REMEMBERED", 3)
    monkeypatch.setattr(light_outbox, "MOST_KEYS", 60)
    (ana,) = await site.table(1, bots=1)
    light, plain = await two_more_sockets(site, ana)
    rooms = [ana.room]
    for game in ("royaumes", "rest", "rest"):
        rooms.append((await ana.ok("create", game=game, options={"pace": "instant"}))["room"])
        if game == "rest":
            await ana.ok("add_bot", level="easy")
        await ana.ok("start")
    for room in site.rng.choices(rooms, k=12):
        ana.room = room
        await play([ana], site.rng, rounds=2)
    await ana.ok("leave", room=rooms[1])
    await ana.ok("join", room=rooms[1])
    await play([ana], site.rng, rounds=2)
    light.room = plain.room = rooms[1]
    await assert_told_the_same(light, plain)


def played_by_bots(name, seed, most=1000):
    """A room of two, with how many actions were played in it."""
    game, rng, actions = GAMES[name], Random(seed), 0
    room = Harness(2, game, seed, pace="instant")
    while room.table.prompts.open and actions < most:
        seat = rng.choice(list(room.table.prompts.open))
        state = room.state(seat)
        room.inbox[seat].pop()
        room.act(
            seat, game.choose_quickly("normal", state["view"], state["prompt"], rng, room.table.material)
        )
        actions += 1
    return room, actions


@pytest.mark.parametrize(("game", "games", "most"), [("rest", 20, 500), ("royaumes", 1, 1500)])
def test_an_action_takes_few_bytes_and_nothing_is_lost(game, games, most):
    size = actions = 0
    for room, played in (played_by_bots(game, seed, most=200) for seed in range(games)):
        for reader in (0, 9):
            frames = light_frames(room.inbox[reader])
            whole = made_whole(map(JSON.decode, frames))
            assert list(map(JSON.encode, whole)) == list(map(JSON.encode, room.inbox[reader]))
        size += sum(4 + len(frame) for frame in light_frames(room.inbox[0]))
        actions += played
    assert size / actions <= most


def test_the_size_of_a_players_own_frames_does_not_tell_where_a_card_was_in_their_hand():
    def sizes(hand):
        room = Harness(2, Rigged(f"3S 4D {hand}", "9H 8H KH", top="JD JC QD QC KD KC"))
        room.act(0, {"type": "move", "card": "4D"})
        room.act(1, {"type": "move", "card": "8H"})
        assert room.inbox[0][-1]["prompt"]["kind"] == "move"
        frames = light_frames(room.inbox[0])
        return [
            len(frame) - len(JSON.encode(whole)) for frame, whole in zip(frames, room.inbox[0], strict=True)
        ]

    # What is saved is the same whether the card that was played came first, in the middle or last.
    assert sizes("5H 6H") == sizes("2H 6H") == sizes("AH 2H")


def test_spectators_share_each_patch_whenever_they_came(monkeypatch):
    room, _ = played_by_bots("rest", 0)
    frames = [JSON.encode(each) for each in room.inbox[9] if each["type"] == "state"]
    made, patch_of, outboxes = [], light_outbox.patch_of, []
    monkeypatch.setattr(light_outbox, "patch_of", lambda *given: made.append(1) or patch_of(*given))
    for frame in frames:
        outboxes.append(light_outbox.LightOutbox(light_frames([]), JSON))
        for outbox in outboxes:
            outbox.put(bytes(bytearray(frame)))  # a relay brings a copy for each
    assert len(frames) > 10 and len(frames) <= len(made) <= 2 * len(frames)
