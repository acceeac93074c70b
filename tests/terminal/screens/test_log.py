"""The log is whole, whatever the player missed."""

from tests.support.backups import back_up, restore
from tests.support.relay import relay_to
from tests.terminal.driver import terminal


def game_in(log):
    """Without the notes about the room, which the server does not keep."""
    return [line for line in log[log.index("══") :].splitlines() if "--name" not in line]


async def play_a_turn(*rooms):
    turn = (await rooms[0].sync()).view.turn
    while (state := await rooms[0].sync()).view.turn == turn and not state.result:
        for room in rooms:
            if (await room.sync()).prompt:
                await room.act(room.prompt.legal[0])


async def test_a_restarted_terminal_has_the_same_log(site):
    ana = await (await site.client()).create(pace="instant")
    async with terminal(site, ana.code) as zoe:
        await ana.start()
        await play_a_turn(ana, zoe.room)
        await zoe.sees("── Turn 2")
        before = game_in(zoe.log)
    async with terminal(site, ana.code) as zoe:
        await zoe.sees("── Turn 2")
        assert game_in(zoe.log) == before


async def test_after_an_outage_the_log_has_no_hole_and_says_what_the_house_played(site):
    ana = await (await site.client()).create(pace="instant")
    async with relay_to(site) as relay, terminal(site, ana.code, address=relay.address) as zoe:
        await ana.start()
        await zoe.sees("Choose your move")
        relay.freeze()
        await ana.act(ana.prompt.legal[0])
        site.clock.advance(30)
        await ana.sync()
        relay.cut()
        await zoe.until(lambda: "the house played for you" in zoe.log)
        log = zoe.log
        assert log.count("New game") == log.count("Moves") == 1
        assert log.index("New game") < log.index("the house played for you") < log.index("Moves")


async def test_a_game_that_a_stand_in_finished_is_told_to_its_end(site):
    ana = await (await site.client()).create(pace="instant")
    async with terminal(site, ana.code):
        await ana.start()
    await ana.stand_in(1)
    await ana.play(lambda view, prompt: prompt.legal[0])
    async with terminal(site) as zoe:
        await zoe.until(lambda: "The house played for you." in zoe.log)
        assert any(line in ("You win!", "Ana wins!") for line in zoe.log.splitlines())


async def test_the_reason_for_a_lost_adventure_is_told_after_a_restart(site):
    ana = await (await site.client()).create("royaumes", difficulty="expert", pace="instant")
    async with terminal(site, ana.code) as zoe:
        await ana.start()
        await ana.give_up()
        await zoe.room.give_up()
        reason = zoe.app.visit.words("royaumes.log.lost.gave_up")
    async with terminal(site) as zoe:
        await zoe.until(lambda: reason in zoe.log)
        await zoe.sees(zoe.app.visit.words("royaumes.lost"))


async def test_steps_that_a_restored_backup_lacks_leave_the_log(site):
    ana = await (await site.client()).create(pace="instant")
    async with terminal(site, ana.code) as zoe:
        await ana.start()
        copy = await back_up(site)
        await play_a_turn(ana, zoe.room)
        await zoe.sees("── Turn 2")
        await restore(site, copy)
        await zoe.until(lambda: "Turn 2" not in zoe.log)
        await play_a_turn(ana, zoe.room)
        await zoe.sees("── Turn 2")
        assert zoe.log.count("Moves") == 1
