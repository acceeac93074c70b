"""What a subscriber to `#` can read is held against the true state of the game, at each step."""

import pytest

from tests.conformance.leaks import CARD
from tests.support.peer import finish


async def steps(site, feed, peers):
    """Plays at random. Gives the rules' state, and all that has come since the last step, as text."""
    room, read = peers[0].room, 0
    while True:
        states = [await peer.state() for peer in peers]
        await feed.sees(f"furtif/rooms/{room}/state", seq=states[0]["seq"])
        yield site.core.rooms.loaded[room].room.state.match.state, repr(feed.inbox[read:])
        read = len(feed.inbox)
        if states[0]["result"]:
            return
        peer, prompt = next((p, s["prompt"]) for p, s in zip(peers, states, strict=True) if s["prompt"])
        await peer.ok("act", prompt=prompt["id"], action=site.rng.choice(prompt["legal"]))


@pytest.mark.parametrize("people", [2, 4])
async def test_no_card_of_rest_is_told_before_it_has_been_face_up(site, broker, publish, people):
    await publish()
    feed = await broker.subscriber()
    face_up, told = set(), set()
    async for state, text in steps(site, feed, await site.table(people, public=True)):
        face_up.update(card for player in state.players for card in player.pyre)
        face_up.update(
            state.battle.cards if state.battle else (), (each.card for each in state.paths.values())
        )
        told.update(CARD.findall(text))
        assert told <= face_up
    assert len(told) > 10


async def test_no_card_of_an_adventure_is_told_while_it_lies_in_the_deck(site, broker, publish):
    await publish()
    feed = await broker.subscriber()
    seen, told = set(), set()
    async for state, text in steps(site, feed, await site.table(2, game="royaumes", public=True)):
        cards = [*state.spots, *state.revealed, *state.deck[: state.face_up]]
        titles = {card: repr(state.plain_card(card)["title"]) for card in state.cards}
        seen.update(titles[card] for card in cards)
        told.update(title for title in titles.values() if title in text)
        assert told <= seen
        assert "'deck': [" not in text
    assert len(told) > 3


@pytest.mark.parametrize("game", ["rest", "royaumes"])
async def test_no_private_room_seed_token_or_chat_is_told(site, broker, publish, game):
    await publish()
    feed = await broker.subscriber()
    hermit = await site.player("Hermit")
    await hermit.ok("create", game=game, options={"pace": "instant"})
    await hermit.ok("add_bot", level="easy")
    await hermit.ok("start")
    await finish(hermit, rng=site.rng)
    ana, bob = await site.table(2, game=game, public=True)
    await ana.ok("chat", text="between us")
    proof = (await finish(ana, bob, rng=site.rng))["proof"]

    await feed.sees("furtif/results", room=ana.room)
    secrets = [hermit.room, "Hermit", "between us", ana.token, ana.player, proof["seed"], proof["digest"]]
    everything = repr(feed.inbox)
    assert [each for each in secrets if each in everything] == []
