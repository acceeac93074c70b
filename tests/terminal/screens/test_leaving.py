"""Every way of going, as the screen tells it before and after."""

import pytest

from furtif.cli.playing import practising
from furtif.terminal.entering import Practice
from furtif.terminal.words import Words
from furtif.texts import LANGUAGES
from tests.support.rated import first_moves
from tests.terminal.driver import driving, terminal


async def hosted(site, game="rest", **options):
    return await (await site.client("Ana")).create(game, pace="instant", **options)


async def test_leaving_a_room_with_no_game_is_not_confirmed(site):
    ana = await hosted(site)
    async with terminal(site, ana.code) as zoe:
        await zoe.press("escape")
        await zoe.reads("If you leave, your seat is freed.")
        await zoe.choose("Leave")
        await zoe.reads(f"You left room {ana.code}.")
        await ana.until(lambda: len(ana.info.seats) == 1)


async def test_a_host_who_goes_to_the_lobby_keeps_the_room_and_is_away_from_it(site):
    async with terminal(site) as zoe:
        await zoe.press("n", "enter", "enter")
        await zoe.sees("Wait for a friend")
        bob = await (await site.client("Bob")).join(zoe.room.code)
        await zoe.press("escape")
        await zoe.choose("Go to the lobby")
        await zoe.reads("your room")
        await zoe.reads("Your seat is kept, until you enter another room.")
        await bob.until(lambda: not bob.info.seats[0].online)
        site.clock.advance(200)
        await zoe.press("enter")
        await zoe.sees("you · host")
        await zoe.press("escape")
        await zoe.choose("Go to the lobby")
        await zoe.sees("Lobby")
        await zoe.press("m")
        await zoe.reads(f"You left room {bob.code}.")


@pytest.mark.parametrize(
    ("options", "moved", "before", "after", "called_off"),
    [
        ({}, False, "a bot plays for you. Join again", "a bot plays for you until you join again", None),
        ({"rated": True}, False, "this rated game is called off", "nobody is rated", "unplayed"),
        ({"rated": True}, True, "your rating falls", "lost the rated game by forfeit", None),
    ],
)
async def test_leaving_a_game_is_confirmed(site, options, moved, before, after, called_off):
    ana = await hosted(site, **options)
    async with terminal(site, ana.code) as zoe:
        await ana.start()
        if moved:
            await first_moves(ana, zoe.room)
        await zoe.sees("Turn")
        await zoe.press("escape", "down", "enter")
        await zoe.reads(before)
        await zoe.press("enter")
        assert (await ana.sync()).result is None and ana.info.seats[1].online
        await zoe.press("escape", "down", "enter", "down", "enter")
        await zoe.reads(after)
        assert "Lobby" in zoe.screen
        result = (await ana.sync()).result
        assert (result and result.called_off, bool(result and result.forfeits)) == (called_off, moved)


async def test_the_last_player_is_told_that_leaving_ends_the_game(site):
    async with terminal(site) as zoe:
        await zoe.press("b", "enter")
        await zoe.sees("Turn 1")
        await zoe.press("escape", "down", "enter")
        await zoe.reads("You are the last player")
        await zoe.choose("Leave")
        await zoe.reads(": the game is called off.")


async def test_a_cost_that_grows_behind_the_confirmation_is_asked_about_again(site):
    ana = await hosted(site, rated=True)
    async with terminal(site, ana.code) as zoe:
        await ana.start()
        await zoe.sees("Turn 1")
        await zoe.press("escape", "down", "enter")
        await zoe.reads("called off")
        await first_moves(ana, zoe.room)
        await zoe.choose("Leave")
        await zoe.reads("your rating falls")
        assert (await ana.sync()).result is None


async def test_the_lobby_counts_down_a_rated_game_and_then_says_that_it_is_lost(site):
    ana = await hosted(site, rated=True, timer=120)
    async with terminal(site, ana.code) as zoe:
        await ana.start()
        await first_moves(ana, zoe.room)
        await zoe.press("escape")
        await zoe.choose("Go to the lobby")
        await zoe.reads("If you are not back within 45 s, you forfeit")
        await zoe.choose("Step away")
        await zoe.reads("Come back within")
        await zoe.press("q")
        await zoe.reads("If you are not back within 45 s")
        await zoe.choose("Stay")
        site.clock.advance(45)
        await zoe.reads(f"{ana.code} · You lost by forfeit.")
        await zoe.press("enter")
        await zoe.reads("Your rating")
        assert "You were away too long, and forfeited." in zoe.log


async def test_ctrl_c_asks_once_in_a_rated_game_and_says_afterwards_what_follows(site):
    ana = await hosted(site, rated=True)
    async with terminal(site, ana.code) as zoe:
        await ana.start()
        await first_moves(ana, zoe.room)
        await zoe.press("ctrl+c")
        await zoe.reads("you forfeit")
        await zoe.press("ctrl+c")
    (line,) = zoe.app.parting
    assert line.plain.startswith(f"{ana.code} · This game is rated. If you are not back within 45 s")


async def test_quitting_an_unrated_game_is_explained_and_not_confirmed(site):
    ana = await hosted(site)
    async with terminal(site, ana.code) as zoe:
        await ana.start()
        await zoe.sees("Turn 1")
        await zoe.press("escape", "down", "down", "down")
        await zoe.reads("when your time runs out, a bot plays for you")
        await zoe.press("enter")
        await zoe.until(lambda: zoe.app.parting)
    assert "a bot plays for you" in zoe.app.parting[0].plain


@pytest.mark.parametrize("language", LANGUAGES)
async def test_every_effect_fits_under_the_menu(site, language):
    ana, words = await hosted(site), Words(language)
    keys = [key for key in words.catalogue if key.startswith(("leaving.", "away.seat", "meanwhile."))]
    async with terminal(site, ana.code, language=language) as zoe:
        await zoe.press("escape")
        for key in [*keys, "going.void", "going.forfeit"]:
            zoe.app.screen.query_one(".effect").update(words.say(key))
            await zoe.reads(" ".join(words(key).split()))


async def test_an_adventure_is_kept_by_leaving_and_deleted_only_once_that_is_confirmed(site):
    async with terminal(site) as zoe:
        await zoe.press("b", "down", "enter")
        await zoe.sees("Close")
        code = zoe.room.code
        await zoe.press("escape", "escape")
        await zoe.reads("the adventure is kept")
        await zoe.choose("Leave")
        await zoe.reads(f"Your adventure in room {code} is kept")
        await zoe.press("d", "enter")
        await zoe.sees("your game")
    async with terminal(site) as zoe:
        await zoe.sees("your game")
        await zoe.press("d")
        await zoe.reads("That cannot be undone.")
        await zoe.choose("Delete the adventure")
        await zoe.reads(f"Your adventure in room {code} is deleted.")
        assert "your game" not in zoe.screen


async def test_alone_an_adventure_is_dropped_by_deleting_it_or_by_asking_for_a_new_one(tmp_path):
    def solo(afresh=False):
        return practising("Zoé", Words("en"), tmp_path, Practice("royaumes", afresh=afresh))

    codes = []
    for afresh in (False, True):
        async with solo(afresh) as app:
            codes += app.visit.client.rooms
    async with driving(solo()) as zoe:
        assert list(zoe.app.visit.client.rooms) == codes[1:]
        await zoe.press("escape", "escape")
        await zoe.choose("Delete the adventure")
        await zoe.reads("for good?")
        await zoe.choose("Delete the adventure")
        await zoe.until(lambda: zoe.app.parting)
    assert "is deleted" in zoe.app.parting[0].plain
    async with solo() as app:
        assert app.visit.client.rooms.keys().isdisjoint(codes)


async def test_alone_the_way_out_says_that_a_game_is_saved_only_while_it_is_unfinished(tmp_path):
    practice = Practice("royaumes", {"difficulty": "expert"})
    async with driving(practising("Zoé", Words("en"), tmp_path, practice)) as zoe:
        await zoe.press("escape", "escape")
        await zoe.reads("The game is saved. Start it in the same way")
        await zoe.press("escape", "g", "down", "enter")
        await zoe.reads("The adventure ends here.")
        await zoe.press("escape", "escape")
        await zoe.reads("Leave the room? ▸ Quit Stay Enter")
