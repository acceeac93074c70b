"""Everybody commits before anybody reveals."""

import hashlib

import pytest

from tests.support.peer import finish

A, B, C = "a" * 64, "b" * 64, "c" * 64


def sha(text):
    return hashlib.sha256(text.encode()).hexdigest()


async def pledged_table(site, *entropies):
    peers = await site.table(len(entropies), start=False)
    for peer, entropy in zip(peers, entropies, strict=True):
        if entropy:
            await peer.ok("pledge", pledge=sha(entropy))
    start = await peers[0].send("start")
    return peers, start, await peers[0].sees("deal")


async def test_the_seed_comes_from_the_committed_secret_and_each_pledged_entropy(site):
    (ana, bob, cleo), start, deal = await pledged_table(site, A, None, C)
    assert (deal["open"], deal["pledges"]) == (True, [sha(A), None, sha(C)])
    assert (deal["lineup"], deal["options"]) == (["Ana", "Bob", "Cleo"], (await ana.info())["options"])
    await ana.ok("reveal", entropy=A)
    assert (await bob.state())["view"] is None
    assert not [each for each in ana.inbox if each.get("re") == start]
    await cleo.ok("reveal", entropy=C)
    await ana.sees("ok", re=start)
    assert A not in str(bob.inbox + cleo.inbox)
    proof = (await finish(ana, bob, cleo, rng=site.rng))["proof"]
    assert (sha(proof["secret"]), proof["entropy"]) == (deal["commitment"], [A, None, C])
    assert proof["seed"] == sha(f"{proof['secret']}:{A}::{C}")


async def test_one_who_does_not_reveal_in_two_seconds_is_left_out_by_name(site):
    (ana, bob), start, _ = await pledged_table(site, A, B)
    await ana.ok("reveal", entropy=A)
    site.clock.advance(1.9)
    assert (await ana.state())["view"] is None
    site.clock.advance(0.1)
    await ana.sees("ok", re=start)
    await bob.sees("room", notices=[{"what": "left_out", "name": "Bob"}])
    assert await bob.code("reveal", entropy=B) == "bad_reveal"
    assert await ana.code("reveal", entropy=A) == "ok"
    assert (await finish(ana, bob, rng=site.rng))["proof"]["entropy"] == [A, None]


async def test_only_a_seats_own_pledged_entropy_is_taken(site):
    (ana, bob), _, _ = await pledged_table(site, A, B)
    await ana.ok("pledge", pledge=sha(C))
    assert await ana.code("reveal", entropy=C) == await bob.code("reveal", entropy=A) == "bad_reveal"
    assert await ana.code("reveal", entropy="xyz") == "bad_message"
    assert await (await site.watcher(ana)).code("pledge", pledge=sha(C)) == "not_seated"


async def test_nothing_that_was_announced_can_change_before_the_deal(site):
    (ana, bob), start, _ = await pledged_table(site, A, B)
    for kind, fields in [("configure", {"options": {"open": True}}), ("add_bot", {}), ("start", {})]:
        assert await ana.code(kind, **fields) == "in_progress"
    assert await (await site.player("Cleo")).code("join", room=ana.room) == "in_progress"
    await bob.ok("leave")
    await ana.ok("reveal", entropy=A)
    await ana.sees("ok", re=start)
    assert (await ana.info())["lineup"] == ["Ana", "Bob"]
    assert (await finish(ana, rng=site.rng))["result"]


async def test_a_restart_goes_on_with_the_same_deal(site):
    (ana, bob), _, deal = await pledged_table(site, A, B)
    await ana.ok("reveal", entropy=A)
    await site.restart()
    site.clock.advance(60)
    ana, bob = await site.again(ana), await site.again(bob)
    assert await bob.sees("deal") == deal
    await bob.ok("reveal", entropy=B)
    assert (await finish(ana, bob, rng=site.rng))["proof"]["entropy"] == [A, B]


async def test_a_rematch_starts_afresh_and_one_who_is_away_holds_nobody_up(site):
    (ana, bob), _, first = await pledged_table(site, A, None)
    await ana.ok("reveal", entropy=A)
    await finish(ana, bob, rng=site.rng)
    await bob.ok("pledge", pledge=sha(B))
    assert [seat["pledged"] for seat in (await (await site.watcher(ana)).info())["seats"]] == [False, True]
    await site.drop(bob, seen_by=ana)
    await ana.ok("start")
    second = ana.all("deal")[-1]
    assert second["pledges"] == [None, None]
    assert second["commitment"] != first["commitment"]


@pytest.mark.logs_errors
@pytest.mark.single_server("it holds up or reads the store's commits")
async def test_a_start_whose_deal_cannot_be_stored_is_answered_and_nothing_is_announced(site):
    (ana,) = await site.table(1, bots=1, start=False)
    await ana.ok("pledge", pledge=sha(A))
    site.store.failing = True
    assert await ana.code("start") == "store_failed"
    assert ana.all("deal") == []
