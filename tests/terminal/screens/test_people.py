"""Removals, the queue, muting, and names that look alike."""

import pytest

from furtif.server.room import commands, messages
from tests.support.peer import finish
from tests.support.relay import relay_to
from tests.terminal.driver import terminal


@pytest.mark.parametrize(("ban", "told"), [(False, "removed you from"), (True, "has barred you from")])
async def test_a_player_removed_while_away_is_told_and_the_link_does_not_seat_them(site, ban, told):
    ana = await (await site.client()).create()
    async with terminal(site, ana.code):
        await ana.sync()
    await ana.remove(1, ban=ban)
    async with terminal(site, ana.code) as zoe:
        await zoe.reads(f"The host {told} room {ana.code}.")
        await ana.sync()
        assert len(ana.info.seats) == 1
        await zoe.press("c", *ana.code, "enter")
        await zoe.sees("barred you from this room" if ban else "Waiting for Ana")


async def test_a_player_removed_during_an_outage_is_told_and_stays_out(site):
    ana = await (await site.client()).create()
    async with relay_to(site) as relay, terminal(site, ana.code, address=relay.address) as zoe:
        await zoe.sees("Waiting for Ana")
        relay.freeze()
        await ana.remove(1)
        relay.cut()
        await zoe.reads(f"The host removed you from room {ana.code}.")
        await ana.sync()
        assert len(ana.info.seats) == 1


@pytest.mark.parametrize("linked", [False, True])
async def test_a_player_is_told_of_a_room_that_was_closed_meanwhile(site, linked):
    ana = await (await site.client()).create()
    async with terminal(site, ana.code):
        pass
    await site.server.admin.close(ana.code)
    async with terminal(site, ana.code if linked else None) as zoe:
        await zoe.reads(f"The server's operator has closed room {ana.code}.")


async def test_the_host_bars_a_player_and_removes_a_spectator(site):
    async with terminal(site) as zoe:
        await zoe.press("n", "enter", "enter")
        await zoe.sees("Wait for a friend")
        bob, wim, code = await site.player("Bob"), await site.player("Wim"), zoe.room.code
        await bob.ok("join", room=code)
        await wim.ok("watch", room=code)
        await zoe.sees("Spectators · Wim")
        await zoe.press("x", "down")
        await zoe.reads("can never come back")
        await zoe.choose("Remove Bob, for good")
        await zoe.sees("The host removes Bob.")
        assert await bob.code("join", room=code) == "banned"
        await zoe.press("x")
        await zoe.choose("Remove Wim (spectator)")
        await zoe.sees("The host removes Wim.")
        await wim.ok("watch", room=code)


async def test_a_removal_does_not_hit_whoever_took_the_seat_while_the_menu_was_open(site):
    async with terminal(site) as zoe:
        await zoe.press("n", "enter", "enter")
        await zoe.sees("Wait for a friend")
        bob = await (await site.client("Bob")).join(zoe.room.code)
        await zoe.sees("Bob sits down")
        await zoe.press("x")
        await bob.leave()
        await (await site.client("Cleo")).join(bob.code)
        await zoe.room.sync()
        await zoe.choose("Remove Bob")
        await zoe.sees("That cannot be done to that seat.")
        assert "2  Cleo" in zoe.screen


async def test_muting_hides_past_and_new_lines_until_it_is_undone(site):
    ana, bob = await site.table(2, start=False)
    async with terminal(site, ana.room) as zoe:
        await bob.ok("chat", text="first")
        await zoe.sees("Bob › first")
        await zoe.click_command("u")
        await zoe.choose("Mute Bob")
        await bob.ok("chat", text="second")
        await ana.ok("chat", text="hello")
        await ana.ok("start")
        await zoe.sees("Turn 1")
        assert "Ana › hello" in zoe.screen and "Bob ›" not in zoe.screen
        await zoe.press("u")
        await zoe.choose("Unmute Bob")
        await zoe.sees("Bob › second")


async def test_a_place_in_the_queue_outlives_a_restart_and_can_be_given_up(site):
    ana, bob = await site.table(2)
    async with terminal(site, ana.room) as zoe:
        await zoe.sees("You are number 1 in the queue")
    await (await site.client("Cleo")).join(ana.room, queue=True)
    async with terminal(site) as zoe:
        await zoe.sees("You are number 1 in the queue")
        await zoe.press("escape")
        await zoe.reads("you lose your place in the queue")
        await zoe.press("escape", "j")
        await zoe.sees("Take a seat")
        await zoe.press("j")
        await zoe.sees("You are number 2 in the queue")
        await finish(ana, bob, rng=site.rng)
        await zoe.sees("wins!  Score")
        site.clock.advance(6)
        await zoe.sees("▸ 4  Zoé")
        assert "queue" not in zoe.screen


async def test_on_a_server_with_no_queue_a_latecomer_asks_again_after_the_game(site, monkeypatch):
    join, room_info = commands.join, messages.room_info

    def join_with_no_queue(state, caller, request):
        return join(state, caller, request.model_copy(update={"queue": False}))

    def info_with_no_watchers(*arguments):
        return {key: value for key, value in room_info(*arguments).items() if key != "watchers"}

    monkeypatch.setattr(commands, "join", join_with_no_queue)
    monkeypatch.setattr(messages, "room_info", info_with_no_watchers)
    ana, bob = await site.table(2)
    async with terminal(site, ana.room) as zoe:
        await zoe.sees("You are watching")
        await finish(ana, bob, rng=site.rng)
        await zoe.sees("▸ 3  Zoé")


async def test_long_names_that_look_alike_keep_their_tags_everywhere(site):
    name = "Anastasia de la Tour d'Auvergne"
    host, twin = await site.player(name), await site.player(name.upper())
    await host.ok("create", game="rest", options={"pace": "instant"})
    await twin.ok("join", room=host.room)
    tag = f"#{twin.player[:4]}"
    async with terminal(site, host.room, watch=True) as zoe:
        await zoe.until(lambda: any("2  ANA" in row and tag in row for row in zoe.screen.splitlines()))
        await host.ok("start")
        await zoe.sees("Turn 1")
        assert any("ANA" in row and tag in row and "●●" in row for row in zoe.screen.splitlines())
        await finish(host, twin, rng=site.rng)
        await zoe.sees("Score")
        assert tag in zoe.screen.partition("Score")[2]
        await twin.ok("chat", text="gg")
        await zoe.until(lambda: any(f"{tag} › gg" in line.plain for line in zoe.app.screen.chat.lines))
