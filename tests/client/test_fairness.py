"""The SDK takes its part in each deal unasked, and catches a host who cheats."""

import asyncio

import pytest

from furtif.server.room import dealer, match_log
from furtif.server.room import records as r
from tests.support.cheats import CHEATS, withhold_a_reveal


async def played(site, game="rest"):
    ana, bob, wim = [await site.client(name) for name in ("Ana", "Bob", "Wim")]
    rooms = [await ana.create(game, pace="instant")]
    rooms += [await bob.join(rooms[0].code), await wim.watch(rooms[0].code)]
    await rooms[0].start()
    await finish(site, rooms)
    return rooms


async def finish(site, rooms):
    async def at_random(_, prompt):
        return site.rng.choice(prompt.legal)

    await asyncio.gather(*(room.play(at_random) for room in rooms))


@pytest.mark.parametrize("game", ["rest", "royaumes"])
async def test_players_find_each_deal_fair_and_a_spectator_cannot_tell(site, game):
    rooms = await played(site, game)
    first = rooms[0].state.proof
    for _ in range(2):
        assert [(room.check.verdict, room.check.left_out) for room in rooms] == [
            ("fair", []),
            ("fair", []),
            ("partial", []),
        ]
        await rooms[0].rematch()
        await rooms[1].rematch()
        await asyncio.gather(*(room.until(lambda room=room: not room.state.result) for room in rooms))
        await finish(site, rooms)
    last = rooms[0].state.proof
    assert len({first.secret, last.secret, *first.entropy, *last.entropy} - {None}) == 6


@pytest.mark.parametrize("game", ["rest", "royaumes"])
@pytest.mark.parametrize("cheat", CHEATS)
async def test_a_cheat_is_caught(site, monkeypatch, caplog, game, cheat):
    cheat(monkeypatch)
    rooms = await played(site, game)
    assert [room.check.verdict for room in rooms] == ["failed"] * 3
    assert rooms[0].check.flaw in caplog.text


async def test_a_host_who_drops_a_reveal_is_seen_to(site, monkeypatch):
    withhold_a_reveal(monkeypatch, "Bob")
    monkeypatch.setattr(match_log.Deal, "unrevealed", lambda deal: [] if deal.entropy[0] else [0])
    ana, bob, _ = await played(site)
    assert (ana.check.verdict, ana.check.left_out) == ("partial", ["Bob"])
    assert (bob.check.verdict, bob.check.left_out) == ("partial", ["Bob"])


async def test_a_host_who_deals_again_is_seen_to_and_is_not_given_the_same_entropy(site, monkeypatch):
    client, honest, seen = await site.client(), dealer.Dealer.deal_when_due, []

    def deal_twice(self, now):
        deal = self._publisher.state.open_deal
        if deal and deal.entropy[0] and not seen:
            seen.append(deal.entropy[0])
            self._publisher.tell_room()  # which has the client pledge again
        elif deal and deal.entropy[0] in seen:
            if pledge := self._publisher.pledges.get(client.player):
                self._publisher.record(r.Announced("7" * 64, [pledge, None], None))
        else:
            honest(self, now)

    monkeypatch.setattr(dealer.Dealer, "deal_when_due", deal_twice)
    room = await client.create("rest", pace="instant")
    await room.add_bot("easy")
    await room.start()
    await finish(site, [room])
    assert room.check.verdict == "redealt"
    assert room.state.proof.entropy[0] not in (None, *seen)


async def test_a_pledge_is_made_again_after_a_restart(site):
    client = await site.client()
    room = await client.create("rest", pace="instant")
    await room.add_bot("easy")
    await site.restart()
    await room.until(lambda: not client.online)
    await room.sync()
    await room.sync()
    await room.start()
    await finish(site, [room])
    assert room.check.verdict == "fair"
