"""What a code tells somebody who has not joined its room."""

from dataclasses import replace

import pytest

from furtif.server.limits import NO_RATE_LIMITS, Rate

WRONG_CODE = "222222"


async def invitation(peer, room):
    return (await peer.ok("invitation", room=room))["invitation"]


async def test_an_invitation_is_the_rooms_entry_in_the_list_however_its_code_is_typed(site):
    ana, _ = await site.table(2, bots=1, start=False, public=True)
    eve, code = await site.player("Eve"), ana.room
    (entry,) = (await ana.ok("lobby"))["listed"]
    for typed in (code, f" {code[:3]}-{code[3:]} ".lower(), f"{site.address}/?room={code}"):
        assert await invitation(eve, typed) == entry


async def test_a_private_room_is_described_and_is_told_nothing(site):
    ana, bob = await site.table(2, bots=1)
    await site.drop(bob, seen_by=ana)
    await ana.state()
    since = len(ana.inbox)
    for eve in (await site.player("Eve"), await site.player("Fay")):
        assert await invitation(eve, ana.room) == {
            **{"room": ana.room, "game": "rest", "status": "playing", "host": "Ana"},
            **{"players": 3, "bots": 1, "max_seats": 5},
        }
        assert await eve.code("sync", room=ana.room) == "not_in_room"
        assert {each["type"] for each in eve.inbox} == {"ok", "error"}
    await ana.state()
    assert len(ana.inbox) == since + 1


@pytest.mark.single_server
async def test_a_stored_room_is_described_and_nothing_is_written(site):
    ana, _ = await site.table(2, game="royaumes")
    await site.restart()
    eve = await site.player("Eve")
    written = len(site.store.commits)
    assert not site.core.rooms.loaded
    entry = await invitation(eve, ana.room)
    assert (entry["game"], entry["status"], entry["host"]) == ("royaumes", "playing", "Ana")
    assert len(site.store.commits) == written


async def test_it_does_not_bring_back_a_member_who_has_gone(site):
    ana, bob = await site.table(2, game="royaumes")
    await bob.ok("leave")
    await invitation(bob, ana.room)
    assert [seat["online"] for seat in (await ana.info())["seats"]] == [True, False]


async def test_a_room_that_everybody_has_left_has_no_host(site):
    (ana,) = await site.table(1, start=False)
    await ana.ok("leave")
    entry = await invitation(ana, ana.room)
    assert (entry["host"], entry["players"]) == ("", 0)


@pytest.mark.parametrize(("ban", "code"), [(True, "banned"), (False, "ok")])
async def test_a_player_who_was_put_out_gets_what_join_gives(site, ban, code):
    ana, bob = await site.table(2, start=False)
    await ana.ok("remove", seat=1, ban=ban)
    assert [await bob.code(kind) for kind in ("invitation", "join")] == [code, code]


async def test_a_wrong_code_counts_as_a_guess_and_a_right_one_does_not(site):
    address = replace(NO_RATE_LIMITS.address, guesses=Rate(1, 2))
    await site.restart(limits=replace(NO_RATE_LIMITS, address=address))
    (ana,) = await site.table(1, start=False)
    eve = await site.player("Eve")
    for _ in range(3):
        await invitation(eve, ana.room)
    assert await eve.code("invitation", room="not a code") == "no_room"
    codes = [await eve.code(kind, room=WRONG_CODE) for kind in ("invitation", "invitation", "join")]
    assert codes == ["no_room", "no_room", "too_many_guesses"]
