"""What the operator says to everybody."""

from tests.terminal.driver import terminal

LONGEST = "[red]Restart[/] at 22:00. " + "Your game goes on. " * 6 + "Thank you, everyone!"


async def test_it_is_read_in_the_lobby(site):
    async with terminal(site, language="fr") as zoe:
        await site.server.admin.say(LONGEST)
        await zoe.reads(f"Message du serveur : {LONGEST}")


async def test_it_stays_in_view_at_a_full_table_while_the_log_moves_on(site):
    peers = await site.table(4, start=False)
    async with terminal(site, peers[0].room) as zoe:
        await peers[0].ok("start")
        await zoe.until(lambda: zoe.room.prompt)
        await site.server.admin.say(LONGEST)
        await zoe.sees("everyone!")
        assert f"From the server: {LONGEST}" in zoe.log
        for peer in peers:
            await peer.act()
        await zoe.by_keys(zoe.room.prompt)
        await zoe.until(lambda: "everyone!" not in zoe.screen)
        assert "From the server: [red]Restart[/] at 22:00." in zoe.screen
        assert zoe.fits()
