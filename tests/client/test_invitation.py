import pytest

from furtif.client import Refused


async def test_an_invitation_is_read_from_a_code_or_a_link_without_joining(site):
    ana, bob = await site.client("Ana"), await site.client("Bob")
    room = await ana.create("royaumes")
    for typed in (room.code.lower(), ana.invitation(room)):
        entry = await bob.invitation(typed)
        assert (entry.room, entry.game, entry.host, entry.players) == (room.code, "royaumes", "Ana", 1)
    assert not bob.rooms
    with pytest.raises(Refused) as refused:
        await bob.invitation("222222")
    assert refused.value.code == "no_room"
