"""A terminal asks for its seat, answers such a request, keeps a key, and shows its history."""

import re

from tests.support.peer import finish
from tests.terminal.driver import terminal


async def test_a_player_asks_for_their_seat_and_later_lets_a_friend_in(site):
    ana, bob = await site.table(game="royaumes")
    await site.drop(bob, ana)
    async with terminal(site, ana.room, "Bob") as new:
        await new.sees("Press + to ask for your seat.")
        await new.press("plus")
        await new.choose("I am Bob")
        await new.sees("Waiting for the host. Your number is")
        await ana.ok("let_in", player=new.app.visit.client.player, seat=1)
        await new.until(lambda: new.room.seat == 1)

        await ana.close()
        await new.until(lambda: new.room.info.seats[0].claimable)
        site.clock.advance(15)
        again = await site.player("Ana")
        await again.ok("claim", room=ana.room, seat=0)
        (claim,) = (await again.info())["claims"]
        await new.sees(f"Somebody says they are Ana (number {claim['number']})")
        await new.press("plus")
        await new.reads("They would get that seat and its cards.")
        await new.choose("Let them in")
        await again.sees("state", seat=0)


async def test_a_key_is_shown_and_the_history_leads_to_a_replay(site):
    async with terminal(site) as zoe:
        await zoe.press("h")
        await zoe.reads("The games that you finish are listed here")
        await zoe.press("escape", "i")
        await zoe.choose("Make my key")
        await zoe.sees("furtif play LINK --code")
        phone, bob = await site.stranger(), await site.player("[red]Bob")
        await phone.ok("hello", code=re.search(r"--code (\S+)", zoe.screen)[1])
        await phone.ok("create", game="rest", options={"pace": "instant"})
        await bob.ok("join", room=phone.room)
        await phone.ok("start")
        won = (await finish(phone, bob, rng=site.rng))["result"]["winners"] == [0]

        await zoe.press("escape", "h")
        await zoe.choose("Score by friend")
        await zoe.sees(f"you {int(won)} – {int(not won)} [red]Bob")
        await zoe.press("escape", "h")
        await zoe.sees(f"{'Won' if won else 'Lost'} against [red]Bob")
        await zoe.press("enter")
        await zoe.sees("REST · Replay")
