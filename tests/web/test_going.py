"""Leave, Home, Back and a closed tab: what a phone says before, and after."""

import re

from furtif.games import GAMES
from tests.support.tables import Rigged
from tests.web.phones import SMALL_PHONE, from_home, invited, lacks, plays_a_card, reads, seat_becomes, words

APART = ("2S 2H 2D 2C 3H", "9S 9H 9D 9C TH", "5S 5H 5D 5C 6H")
"""With their first cards, nobody crosses anybody."""


async def game_with_zoe(site, visitors, people=1, moved=True, **options):
    """Zoé has the last seat."""
    await site.restart(games={**GAMES, "rest": Rigged(*APART[: people + 1])})
    peers = await site.table(people, start=False, **options)
    zoe = await from_home(visitors, peers[0].room)
    await peers[0].ok("start")
    if moved:
        for peer in peers:
            await peer.act()
        await plays_a_card(zoe)
        await reads(zoe, "Turn 2")
    return zoe, *peers


async def leaves(visitor):
    await visitor.tap("Room")
    await visitor.tap("Leave")


async def test_home_in_a_rated_game_warns_counts_down_and_leads_back(site, visitors):
    zoe, ana = await game_with_zoe(site, visitors, rated=True)
    await zoe.tap("Home")
    await reads(zoe, "If you are not back within 45 s, you forfeit")
    await zoe.is_presentable("going-forfeit")
    await zoe.tap("Step away")
    await reads(zoe, re.compile(r"Come back within 4\d s, or you forfeit"))
    await seat_becomes(ana, "Zoé", online=False, forfeits_in=45_000)
    await zoe.is_presentable("home-countdown")
    site.clock.advance(20)
    await zoe.page.reload()
    await reads(zoe, re.compile(r"Come back within 2\d s"))
    await zoe.tap("Back to the game")
    await reads(zoe, "Choose your move.")
    await seat_becomes(ana, "Zoé", online=True, forfeits_in=None)


async def test_back_asks_too_and_staying_away_is_a_loss_that_is_told_at_home(site, visitors):
    zoe, ana = await game_with_zoe(site, visitors, rated=True)
    await zoe.page.evaluate("history.back()")
    await reads(zoe, "you forfeit")
    await zoe.tap("Stay")
    await reads(zoe, "Choose your move.")
    assert zoe.code == ana.room
    await zoe.page.evaluate("history.back()")
    await zoe.tap("Step away")
    await seat_becomes(ana, "Zoé", online=False)
    site.clock.advance(45)
    await reads(zoe, "You were away too long, and forfeited.")
    await zoe.is_presentable("home-forfeited")
    await zoe.tap("Open")
    await reads(zoe, "You lost by forfeit.")
    await reads(zoe, re.compile(r"Your rating: \d+ \(−\d+\)"))
    await lacks(zoe, "You win")
    await zoe.is_presentable("lost-by-forfeit")


async def test_closing_the_tab_asks_first_and_a_replay_or_a_tv_is_not_the_table(site, visitors):
    zoe, ana = await game_with_zoe(site, visitors, rated=True)
    context = zoe.page.context
    screen = await visitors.new_tab(context, f"?room={ana.room}&screen")
    replay = await visitors.new_tab(context, f"?replay={'0' * 64}")
    await reads(screen, "Turn 2")
    await reads(replay, "There is no such replay")
    async with zoe.page.expect_event("dialog") as asking:
        await zoe.page.close(run_before_unload=True)
    assert (await asking.value).type == "beforeunload"
    await (await asking.value).accept()
    await reads(replay, "Come back within")
    await reads(screen, "Zoé is away, and forfeits in")


async def test_leave_says_that_it_is_a_forfeit_before_and_after(site, visitors):
    zoe, ana = await game_with_zoe(site, visitors, rated=True)
    await leaves(zoe)
    await reads(zoe, "If you leave, you forfeit")
    await zoe.is_presentable("leaving-forfeit")
    await zoe.tap("Leave")
    await reads(zoe, f"You left room {ana.room}, and lost the rated game by forfeit.")
    assert (await ana.state())["result"] == {"winners": [0], "forfeits": [1]}


async def test_leaving_before_a_first_move_is_said_to_call_the_game_off(site, visitors):
    zoe, ana = await game_with_zoe(site, visitors, moved=False, rated=True)
    await leaves(zoe)
    await reads(zoe, "this rated game is called off")
    await zoe.tap("Leave")
    await reads(zoe, "the game is called off, and nobody is rated")
    assert (await ana.state())["result"]["called_off"] == "unplayed"


async def test_a_bot_stands_in_for_who_goes_from_an_unrated_game_and_gives_the_seat_back(site, visitors):
    zoe, ana = await game_with_zoe(site, visitors)
    await zoe.tap("Home")
    await reads(zoe, "a bot plays for you until you are back")
    await zoe.tap("Step away")
    await seat_becomes(ana, "Zoé", online=False)
    await reads(zoe, "when your time runs out, a bot plays for you")
    await zoe.is_presentable("home-goes-on")
    site.clock.advance(31)
    await reads(zoe, "A bot plays for you until you are back.")
    await zoe.tap("Resume")
    await seat_becomes(ana, "Zoé", online=True, stand_in=False)
    await leaves(zoe)
    await reads(zoe, "If you leave, a bot plays for you.")
    await zoe.tap("Leave")
    await reads(zoe, "a bot plays for you until you join again")
    await zoe.is_presentable("gone-stand-in")
    assert (await zoe.page.get_by_role("heading", name="Furtif").bounding_box())["height"] < 45  # one line
    await zoe.tap("Take my seat back")
    await seat_becomes(ana, "Zoé", online=True, stand_in=False)


async def test_the_last_player_is_told_in_french_that_leaving_ends_the_game(visitors):
    zoe = await visitors.arrive(size=SMALL_PHONE, locale="fr")
    await zoe.page.locator(".game.rest .primary").click()
    await zoe.tap("Salon")
    await zoe.tap("Partir")
    await reads(zoe, "si vous partez, la partie est annulée")
    await zoe.tap("Partir")
    await reads(zoe, "la partie est annulée")
    await lacks(zoe, "Mes parties")


async def test_home_keeps_a_waiting_room_for_its_host(site, visitors):
    zoe = await visitors.arrive(size=SMALL_PHONE)
    await zoe.invites_friends("rest")
    code, bob = zoe.code, await site.player("Bob")
    await bob.ok("join", room=code)
    await zoe.tap("Home")
    await seat_becomes(bob, "Zoé", online=False)
    site.clock.advance(120)
    await reads(zoe, "Your seat is kept.")
    await zoe.is_presentable("home-waiting")
    await zoe.tap("Resume")
    await reads(zoe, "Start when everyone is here.")
    await zoe.tap("Leave")
    await reads(zoe, "your seat is freed")
    await zoe.tap("Leave")
    await reads(zoe, f"You left room {code}.")
    await lacks(zoe, "My games")


async def test_an_adventure_is_kept_until_it_is_deleted(visitors):
    zoe = await visitors.arrive(size=SMALL_PHONE)
    await zoe.tap("Play alone")
    await leaves(zoe)
    await reads(zoe, "the adventure is kept among your games")
    await zoe.is_presentable("leaving-kept")
    await zoe.tap("Leave")
    await reads(zoe, "is kept among your games")
    await reads(zoe, "Your adventure is kept.")
    await zoe.is_presentable("home-kept")
    await zoe.page.reload()
    await zoe.tap("Delete the adventure")
    await reads(zoe, "That cannot be undone.")
    await zoe.is_presentable("delete")
    await zoe.tap("Keep it")
    await reads(zoe, "Your adventure is kept.")
    await zoe.tap("Delete the adventure")
    await zoe.tap("Delete")
    await reads(zoe, "is deleted.")
    await lacks(zoe, "My games")


async def test_a_room_that_turns_rated_asks_each_player_and_says_who_is_missing(site, visitors):
    host = await visitors.arrive(size=SMALL_PHONE)
    await host.invites_friends("rest", "Ana")
    zoe = await invited(visitors, host.code)
    await reads(zoe, "Waiting for Ana to start.")
    await host.page.locator(".choice", has_text="Rated").get_by_role("button", name="yes").click()
    await reads(host, "waiting for Zoé to agree")
    assert await host.page.get_by_role("button", name="Start").is_disabled()
    await words(host, "has not agreed").scroll_into_view_if_needed()
    await host.is_presentable("not-agreed")
    await reads(zoe, "This game will be rated: leaving it is a loss.")
    await zoe.is_presentable("agree")
    await zoe.tap("Agree")
    await reads(host, "Start when everyone is here.")
    await zoe.tap("Home")
    await reads(host, "waiting for Zoé to come back")
    await host.is_presentable("awaits-return")
    await zoe.tap("Resume")
    await host.tap("Start")
    await reads(zoe, "Choose your move.")


async def test_the_opponents_countdown_ends_in_a_win_by_forfeit(site, visitors):
    zoe, ana = await game_with_zoe(site, visitors, rated=True)
    await ana.close()
    await reads(zoe, re.compile(r"Ana is away, and forfeits in 4\d s"))
    await zoe.is_presentable("countdown")
    await plays_a_card(zoe)
    await reads(zoe, "Your card is down")
    site.clock.advance(45)
    await reads(zoe, "You win by forfeit.")
    await reads(zoe, "Ana stayed away too long, and forfeits.")
    await reads(zoe, re.compile(r"Your rating: \d+ \(\+\d+\)"))
    await reads(zoe, "waiting for Ana to come back")
    await zoe.is_presentable("won-by-forfeit")
    await zoe.page.reload()
    await reads(zoe, "Ana stayed away too long, and forfeits.")
    await reads(zoe, re.compile(r"Your rating: \d+ \(\+\d+\)"))


async def test_a_replay_tells_a_forfeit(site, visitors):
    ana, bob = await site.table(2, rated=True)
    for peer in (ana, bob):
        await peer.act()
    await ana.ok("leave")
    zoe = await visitors.arrive(f"?replay={(await bob.state())['proof']['digest']}", SMALL_PHONE)
    await zoe.page.get_by_role("slider").press("End")
    await reads(zoe, "Bob wins by forfeit.")
    await zoe.is_presentable("replay-forfeit")
    await zoe.sees("Ana leaves, and forfeits.")


async def test_time_outs_are_warned_of_and_a_forfeited_seat_says_why_it_cannot_play(site, visitors):
    zoe, *peers = await game_with_zoe(site, visitors, people=2, rated=True)
    for count in (1, 2, 3):
        while not (seat := (await peers[0].info())["seats"][2])["forfeited"] and seat["timeouts"] < count:
            awaited = [peer for peer in peers if (await peer.state())["prompt"]]
            await awaited[0].act() if awaited else site.clock.advance(30)
        if count < 3:
            await reads(zoe, "2 more time-outs in a row" if count == 1 else "One more time-out")
    await reads(zoe, "You ran out of time three times in a row, and forfeited.")
    await reads(zoe, "A bot plays your seat to the end")
    await lacks(zoe, "Take a seat")
    await zoe.is_presentable("forfeited-seat")


async def test_a_called_off_quick_match_moves_no_rating_and_offers_another_opponent(site, visitors):
    zoe, ana = await game_with_zoe(site, visitors, rated=True)
    await ana.ok("leave")
    await reads(zoe, "Your rating")
    await reads(zoe, "Nobody is left to play with.")
    await zoe.is_presentable("alone")
    await zoe.tap("Home")
    await zoe.tap("Quick match")
    await reads(zoe, "leaving one is a loss")
    await ana.ok("quick_match")
    await reads(zoe, "Choose your move.")
    await ana.ok("leave")
    await reads(zoe, "Game called off: not everybody had moved.")
    await reads(zoe, "Your opponent has gone.")
    await zoe.is_presentable("called-off")
    await lacks(zoe, "Your rating")
    await lacks(zoe, "winner")
    await zoe.tap("Another opponent")
    await reads(zoe, "Looking for an opponent")


async def seeker(visitors):
    zoe = await visitors.arrive(size=SMALL_PHONE)
    await zoe.tap("Quick match")
    await zoe.page.locator("#host").fill("Zoé")
    await zoe.page.keyboard.press("Enter")
    await reads(zoe, "Looking for an opponent")
    return zoe


async def test_who_keeps_leaving_quick_matches_unplayed_is_told_to_wait(site, visitors):
    zoe = await seeker(visitors)
    for _ in range(3):
        await zoe.tap("easy")
        await leaves(zoe)
        await zoe.tap("Leave")
        await reads(zoe, "the game is called off")
        await zoe.tap("Quick match")
    await reads(zoe, "You can play another in a few minutes.")
    await zoe.is_presentable("must-wait")


async def test_a_quick_match_that_is_moved_on_a_return_is_followed(site, visitors):
    zoe = await seeker(visitors)
    address = zoe.page.url
    await zoe.tap("Home")
    await reads(zoe, "the search is paused")
    ana = await site.player("Ana")
    await ana.ok("quick_match")
    assert ana.room not in address
    await zoe.page.goto(address)
    await reads(zoe, "Choose your move.")
    assert zoe.code == ana.room
    await zoe.tap("Home")
    await zoe.tap("Step away")
    await reads(zoe, "or your rated game is called off")
    assert await zoe.page.locator(".wide .rooms li").count() == 1


async def closes_the_tab_for_long(site, visitors, visitor, watcher):
    """Returns the tab in which they come back."""
    context, code = visitor.page.context, visitor.code
    await visitor.page.close()
    await seat_becomes(watcher, "Zoé", online=False)
    site.clock.advance(45)
    return await visitors.new_tab(context, f"?room={code}")


async def test_who_closes_the_tab_before_moving_wins_nothing(site, visitors):
    zoe, ana = await game_with_zoe(site, visitors, moved=False, rated=True)
    await reads(zoe, "Choose your move.")
    await ana.act()
    zoe = await closes_the_tab_for_long(site, visitors, zoe, ana)
    await reads(zoe, "Game called off: not everybody had moved.")
    await reads(zoe, "You forfeited before everybody had moved")
    await lacks(zoe, "Your rating")


async def test_who_closes_the_tab_on_a_house_bot_finds_the_game_lost(site, visitors):
    zoe, wim = await seeker(visitors), await site.player("Wim")
    await zoe.tap("easy")
    await plays_a_card(zoe)
    await zoe.until("room.me.on_leaving === 'forfeit'")
    await wim.ok("watch", room=zoe.code)
    zoe = await closes_the_tab_for_long(site, visitors, zoe, wim)
    await reads(zoe, "You lost by forfeit.")
    await reads(zoe, "You were away too long, and forfeited.")
    await reads(zoe, "Your rating")
