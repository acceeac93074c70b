"""The ladder's page, and challenges."""

from tests.server.lobby.test_pairing import end, pair, program
from tests.terminal.driver import terminal


async def test_the_ladder_follows_the_games_and_leads_to_a_challenge_and_a_duel(site):
    ana, robot, bob = await site.player("Ana"), await program(site, "[red]"), await site.player("Bob")
    async with terminal(site) as zoe:

        async def challenge(name):
            await zoe.press("l")
            await zoe.sees("Challenge a player")
            await zoe.press("c")
            await zoe.reads("Others can challenge you as Zoé #")
            await zoe.press(*name, "enter")

        await zoe.press("l")
        await zoe.sees("Nobody is rated yet")
        await pair(ana, robot)
        await end(ana, robot)
        await zoe.reads("1 [red] · bot 1138? 1 1 2 Ana 927? 1 0 ? Provisional")
        await zoe.press("p")
        await zoe.reads("People Rating Games Won 1 Ana 927?")
        await robot.ok("challenge", name="Zoé")
        await zoe.reads("[red] (bot, 1138?) challenges you to a duel of REST. It is rated")
        await zoe.press("escape")
        await robot.sees("challenge", status="declined")
        await zoe.press("escape")

        await challenge("x")
        await zoe.reads("Nobody else of that name is connected.")
        await challenge("bob")
        await zoe.reads("Waiting for Bob to answer")
        await zoe.press("enter")
        await bob.sees("challenge", status="withdrawn")
        await challenge("Ana")
        await ana.ok("accept_challenge", challenge=(await ana.sees("challenge"))["challenge"])
        await zoe.until(lambda: getattr(zoe.app.screen, "room", None) and zoe.room.prompt)
        assert (zoe.room.code, zoe.room.is_rated) == (ana.room, True)

        await bob.ok("challenge", name="Zoé")
        await zoe.until(lambda: zoe.app.visit.client.challenges)
        assert "challenges you" not in zoe.screen, "in a game, a key is a move"
        await zoe.room.act(zoe.room.prompt.legal[0])
        await ana.act()
        await ana.ok("leave")
        await zoe.choose("Accept")
        await zoe.reads("The duel starts as soon as Bob is here.")
        await bob.ok("join", room=(await bob.sees("challenge", status="accepted"))["room"])
        await zoe.until(lambda: zoe.room.code == bob.room and zoe.room.prompt)
