"""Rated games on the screen: agreeing, countdowns, and verdicts that agree with the rating."""

import re

from tests.support.rated import first_moves
from tests.terminal.driver import terminal


async def rated_room(site, **options):
    ana = await site.client("Ana")
    return ana, await ana.create(rated=True, pace="instant", **options)


async def test_a_guest_is_asked_once_the_room_becomes_rated(site):
    ana = await (await site.client("Ana")).create()
    async with terminal(site, ana.code) as zoe:
        await ana.configure(rated=True)
        await zoe.sees("This game will be rated: leaving it is a loss. Do you agree?")
        await zoe.press("a")
        await zoe.sees("you · agrees")
        assert "Zoé agrees to a rated game." in zoe.log
        await ana.start()
        await zoe.sees("· rated · Turn 1")


async def test_the_host_sees_who_has_not_agreed_or_is_away(site):
    async with terminal(site) as zoe:
        await zoe.press("n", "enter", "enter")
        await zoe.sees("Wait for a friend")
        client = await site.client("Bob")
        bob = await client.join(zoe.room.code)
        await zoe.room.configure(rated=True)
        await zoe.sees("waiting for Bob to agree")
        assert "has not agreed" in zoe.screen and "s ▸ Start" not in zoe.screen
        await bob.rematch()
        await zoe.sees("s ▸ Start")
        await client.look([])
        await zoe.sees("waiting for Bob to come back")


async def test_an_absent_opponent_is_counted_down_and_then_forfeits(site):
    client, ana = await rated_room(site, timer=120)
    async with terminal(site, ana.code) as zoe:
        await ana.start()
        await first_moves(ana, zoe.room)
        await client.look([])
        await zoe.sees("Ana is away, and forfeits in")
        site.clock.advance(45)
        await zoe.sees("Your rating")
        assert "You win by forfeit.  Score: Zoé 1" in zoe.screen and "forfeits in" not in zoe.screen
        assert re.search(r"Ana .* forfeited\s+▸Zoé .* ★ winner", zoe.screen)
        assert "Ana stayed away too long, and forfeits." in zoe.log and "(+" in zoe.log
        await zoe.press("r")
        await zoe.sees("waiting for Ana to come back")
        await zoe.press("w")
        await zoe.sees("step 0 of")
        await zoe.press("end")
        await zoe.sees("Zoé wins by forfeit.")


async def test_a_game_that_is_called_off_has_no_winner_and_no_rating(site):
    client, ana = await rated_room(site, timer=120)
    async with terminal(site, ana.code) as zoe:
        await ana.start()
        await client.look([])
        await zoe.sees("Ana is away: the game is called off in")
        assert "Choose your move" in zoe.screen
        await ana.leave()
        await zoe.sees("Game called off: not everybody had moved.")
        await zoe.app.workers.wait_for_complete()
        assert "nobody is rated" in zoe.log and "Your rating" not in zoe.log
        assert "winner" not in zoe.screen and "Rematch" not in zoe.screen
        await zoe.press("w")
        await zoe.sees("step 0 of")
        await zoe.press("end")
        await zoe.sees("Game called off")


async def test_a_silent_player_is_warned_and_cannot_take_back_a_forfeited_seat(site):
    _, ana = await rated_room(site)
    others = [ana, await (await site.client("Bob")).join(ana.code)]

    async def let_the_time_run_out():
        while not (await zoe.room.sync()).prompt or any([(await each.sync()).prompt for each in others]):
            for room in others:
                if (await room.sync()).prompt:
                    await room.act(room.prompt.legal[0])
        site.clock.advance(30)

    async with terminal(site, ana.code) as zoe:
        await ana.start()
        await first_moves(*others, zoe.room)
        for warning in ("2 more time-outs in a row", "One more time-out", "it cannot win"):
            await let_the_time_run_out()
            await zoe.sees(warning)
        assert "You ran out of time three times in a row, and forfeited." in zoe.log
        assert "Take a seat" not in zoe.screen and zoe.fits()
        await others[1].leave()
        await zoe.sees("Your rating")
        assert "You lost by forfeit." in zoe.screen and "(-" in zoe.log
