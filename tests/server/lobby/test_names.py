"""Names that look alike, or that show as nothing."""

import pytest

from furtif.protocol.limits import MAX_NAME
from furtif.server.room.names import told_apart
from furtif.server.room.seating import RESULT_SECONDS
from furtif.server.store.interface import Player, Rated
from tests.support.peer import finish


def tagged(name, peer):
    return f"{name} #{peer.player[:4]}"


@pytest.mark.parametrize(
    ("first", "later"),
    [
        *(
            ("Ana", each)
            for each in ("Ana", "ANA", "Ana\u200b", "\u0410na", "Ａna", "A\u3164na", "Ana\u2800")
        ),
        *[("Zoé", "Zoe\u0301"), ("Bill", "BILL"), ("Ian", "lan"), ("Bob", "B0b"), ("Jo Li", "Jo\u00a0 Li")],
    ],
)
def test_a_name_that_looks_like_another_is_tagged(first, later):
    assert told_apart(later, "9f2c77", [first]) == f"{later} #9f2c"


@pytest.mark.parametrize(("first", "later"), [("Ana", "Anna"), ("Zoé", "Zoe"), ("李", "王"), ("🐱", "🐶")])
def test_any_other_name_is_kept(first, later):
    assert told_apart(later, "9f2c77", [first]) == later


def test_a_tagged_name_is_not_too_long_and_cannot_be_taken_beforehand():
    assert told_apart("x" * MAX_NAME, "9f2c77", ["X" * MAX_NAME]) == "x" * (MAX_NAME - 6) + " #9f2c"
    assert told_apart("Ana", "9f2c77", ["Ana", "ana #9F2C"]) == "Ana #9f2c1"


async def test_look_alikes_have_one_name_in_seats_table_chat_and_ladder_through_a_restart(site):
    (ana,) = await site.table(1, start=False, rated=True)
    twin, third = await site.player("Ana"), await site.player("Ana\u200b")
    for peer in (twin, third):
        await peer.ok("join", room=ana.room)
    watcher = await site.watcher(ana, "ANA")
    names = ["Ana", tagged("Ana", twin), tagged("Ana\u200b", third)]
    for peer, name in ((twin, names[1]), (watcher, tagged("ANA", watcher))):
        since = len(ana.inbox)
        await peer.ok("chat", text="hello")
        assert (await ana.sees("chat", since))["name"] == name
    await ana.ok("start")
    await finish(ana, twin, third, rng=site.rng)
    await site.restart()
    ana = await site.again(ana)
    room = await ana.sees("room")
    assert [seat["name"] for seat in room["seats"]] == room["lineup"] == names
    assert {row["name"] for row in (await ana.ok("ladder"))["ladder"]} == {tagged("Ana", ana), *names[1:]}


async def test_a_look_alike_who_queues_for_a_seat_is_tagged(site):
    (ana,), twin = await site.table(1, bots=1), await site.player("Ana")
    await twin.ok("join", room=ana.room, queue=True)
    await finish(ana, rng=site.rng)
    site.clock.advance(RESULT_SECONDS)
    room = await ana.sees("room", 0, lambda info: len(info["seats"]) == 3)
    assert room["seats"][2]["name"] == tagged("Ana", twin)


async def test_nobody_passes_for_a_house_bot(site):
    host, guest = await site.player("LYNX"), await site.player("Cobra")
    await host.ok("create", game="rest")
    await host.ok("add_bot")
    await guest.ok("join", room=host.room)
    seats = (await guest.sees("room"))["seats"]
    assert [seat["name"] for seat in seats] == ["LYNX", "Cobra", tagged("Cobra", guest)]
    easy = await site.player("Easy")
    await site.store.write([Rated([(easy.player, 0), ("easy", 1)])])
    assert [row["name"] for row in (await easy.ok("ladder"))["ladder"]] == [tagged("Easy", easy), "easy"]


async def test_a_player_who_was_stored_with_a_blank_name_gets_in_and_is_shown_by_their_tag(site):
    old, other = await site.player(), await site.player("Bob")
    await site.store.write([Player(old.player, "\u3164")])
    assert await (await site.stranger()).code("hello", name="\u3164") == "bad_name"
    assert await (await site.stranger()).code("hello", name="\u3164", token=other.token) == "bad_name"
    back = await site.stranger()
    assert (await back.ok("hello", name="\u3164", token=old.token))["player"] == old.player
    await back.ok("create", game="rest")
    assert (await back.sees("room"))["seats"][0]["name"] == f"#{old.player[:4]}"
