"""A client that keeps running while its server goes back to a backup, and so uses ids again."""

import asyncio

import pytest

from furtif.client import ChatLine, ConnectionChange, Refused
from tests.support.backups import back_up, restore
from tests.support.relay import relay_to
from tests.support.tables import Rigged


def first(view, prompt):
    return prompt.legal[0]


async def duel(client):
    room = await client.create("rest", pace="instant")
    await room.add_bot("easy")
    await room.start()
    return room


@pytest.mark.parametrize("answers", [1, 4])
async def test_play_answers_the_prompts_that_are_asked_again(site, answers):
    room, asked = await duel(await site.client()), []
    backup = await back_up(site)

    async def strategy(view, prompt):
        asked.append(prompt.id)
        if len(asked) == answers + 1:
            await restore(site, backup)
        return prompt.legal[0]

    assert (await room.play(strategy)).winners
    assert asked[answers + 1] == asked[0]


async def test_a_finished_game_is_played_again(site):
    room = await duel(await site.client())
    backup = await back_up(site)
    await room.play(first)
    await restore(site, backup)
    assert (await room.sync()).result is None
    assert (await room.play(first)).winners


async def test_chat_goes_on_from_the_lines_that_the_backup_has(site):
    ana, heard = await site.client(), []
    ana.listen(lambda update: isinstance(update, ChatLine) and heard.append(update.text))
    room = await ana.create()
    await room.say("kept")
    backup = await back_up(site)
    for text in ("again", "lost", "lost too"):
        await room.say(text)
    await restore(site, backup)
    await room.sync()
    for text in ("again", "new"):
        await room.say(text)
    await room.sync()
    assert [line.text for line in room.chat] == ["kept", "again", "new"]
    assert heard == ["kept", "again", "lost", "lost too", "again", "new"]


async def test_an_unanswered_act_is_not_sent_to_another_prompt_of_the_same_id(site):
    await site.restart(games={"rest": Rigged("5D 3C 9D 4C", "2S 2H 2D")})
    async with relay_to(site) as relay:
        ana = await site.client("Ana", relay.address)
        room = await ana.create("rest", pace="instant")
        other_device = (await site.client(None, token=ana.token)).rooms[room.code]
        bob = await (await site.client("Bob")).join(room.code)
        await room.start()
        backup = await back_up(site)

        async def turn(seat, card):
            await seat.act({"type": "move", "card": card})
            await bob.act({"type": "move", "card": "2H"})
            return (await seat.sync()).prompt

        lost_prompt = await turn(room, "3C")
        relay.loses = "requests"
        acting = asyncio.create_task(room.act({"type": "move", "card": "9D"}))
        await relay.lost.wait()
        await restore(site, backup)
        await asyncio.gather(other_device.sync(), bob.sync())
        new_prompt = await turn(other_device, "4C")
        assert new_prompt.id == lost_prompt.id
        assert "9D" in [action.card for action in new_prompt.legal]
        relay.cut()
        with pytest.raises(Refused, match="stale_prompt"):
            await acting
        assert (await room.sync()).view.chosen == []
        assert room.prompt.legal == new_prompt.legal


async def test_a_room_that_the_backup_lacks_is_closed(site):
    ana, updates = await site.client(), []
    backup = await back_up(site)
    room = await duel(ana)
    ana.listen(lambda update: isinstance(update, ConnectionChange) or updates.append(update))
    await restore(site, backup)
    with pytest.raises(Refused, match="not_in_room"):
        await room.until(lambda: False)
    assert [update.why for update in updates] == ["closed"]
