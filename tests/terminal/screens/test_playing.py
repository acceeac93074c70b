"""The real terminal app, against a real server."""

import asyncio

import pytest

from furtif.cli.playing import practising
from furtif.games.rest.cards import DECK
from furtif.terminal.words import Words
from tests.support.peer import finish
from tests.support.tables import QUICK_FIGHT, Rigged
from tests.terminal.driver import driving, terminal


async def rigged(site, *seats, **options):
    """A waiting room whose host is seat 0. The terminal will be seat 1."""
    await site.restart(games={"rest": Rigged(*seats)})
    return (await site.table(1, start=False, **options))[0]


async def move(peer, card):
    await peer.act({"type": "move", "card": card})


async def test_two_terminals_and_a_house_bot_play_a_whole_game_and_a_rematch(site):
    async def in_its_own_context(opening, part):
        async with opening as driver:
            await part(driver)

    async def host(zoe):
        await zoe.sees("No public room")
        await zoe.press("n", "enter", "enter")
        await zoe.sees("Start when everyone is here")
        await zoe.room.configure(pace="instant")
        await zoe.press("b", "enter")
        await zoe.sees("bot, normal")
        await zoe.press("s")
        await zoe.play_to_the_end(zoe.by_keys)
        await zoe.sees("Score:")
        assert "takes a wound" in zoe.log
        await zoe.press("r")
        await zoe.until(lambda: zoe.log.count("New game") == 2)
        await both_done.wait()

    async def guest(li):
        await li.sees("Zoé")
        await li.press("enter")
        await li.sees("Tour 1")
        await li.play_to_the_end(li.by_mouse)
        await li.sees("Score :")
        await li.click_command("r")
        await li.until(lambda: li.log.count("Nouvelle partie") == 2)
        assert (li.room.info.games, sum(seat.wins for seat in li.room.info.seats)) == (1, 1)
        await both_done.wait()

    both_done = asyncio.Barrier(2)
    async with asyncio.TaskGroup() as terminals:
        terminals.create_task(in_its_own_context(terminal(site), host))
        terminals.create_task(in_its_own_context(terminal(site, name="李", language="fr"), guest))


async def test_play_alone_deals_at_once_and_comes_back_to_the_same_game(tmp_path):
    def solo():
        return practising("Zoé", Words("en"), tmp_path)

    async with driving(solo()) as zoe:
        await zoe.sees("Choose your move")
        assert [seat.bot for seat in zoe.room.info.seats] == [None, "normal"]
        assert zoe.room.prompt.ms_left is None
        code, hand = zoe.room.code, zoe.room.state.view.hand
        async with solo() as second:
            assert list(second.visit.client.rooms) != [code]
    async with driving(solo()) as zoe:
        assert (zoe.room.code, zoe.room.state.view.hand) == (code, hand)


async def test_a_move_is_previewed_and_the_log_says_why(site):
    ana = await rigged(site, "5D 3C 9D", "2S 7H 7S 7D KC")
    async with terminal(site, ana.room) as zoe:
        await ana.ok("start")
        await zoe.sees("30 s")
        await zoe.press("7")
        await zoe.sees("square 7 · momentum 5 · Ki +1 · stealthy")
        await zoe.press("7")
        await zoe.sees("Play 7♥")
        await move(ana, "3C")
        await zoe.sees("✓ committed")
        assert "Play 7♥" in zoe.screen
        await zoe.press("enter")
        await zoe.sees("You lead:")
        assert "You passed Ana, momentum 5 against 2: you lead." in zoe.log
        await zoe.click_card("7S")
        await zoe.click_card("7D")
        await zoe.sees("Strike with 7♠ 7♦")
        await zoe.press("enter")
        await zoe.sees("to beat: 7♦ 7♠")


async def test_a_dodge_shows_what_the_dodged_draws(site):
    await site.restart(games={"rest": Rigged("6D 5C", "3H 8H", top="AS KD QC")})
    (ana,) = await site.table(1, start=False)
    async with terminal(site, ana.room, language="fr") as zoe:
        await ana.ok("start")
        await move(ana, "5C")
        await zoe.sees("à vous")
        await zoe.press("_", "enter")  # the 8 of a French keyboard, without Shift
        await zoe.sees("[ ] Ana")
        await zoe.press("1", "enter")
        await zoe.sees("Vous avez vu : Ana R♦ D♣")


async def test_a_race_counts_down_and_keeps_the_pick_for_the_go(site):
    ana = await rigged(site, *QUICK_FIGHT, pace="live")
    async with terminal(site, ana.room) as zoe:
        await ana.ok("start")
        await move(ana, "5H")
        await zoe.sees("your turn")
        await zoe.press("5", "enter")
        await zoe.sees("wait for the go")
        await zoe.room.pause()
        site.clock.advance(1)
        await zoe.room.resume()
        await zoe.press("4")
        site.clock.advance(3)
        await zoe.room.sync()
        await zoe.sees("GO!")
        await zoe.press("enter")
        await zoe.until(lambda: not zoe.room.prompt)
        await zoe.room.sync()
        site.clock.advance(0.2)
        await zoe.sees("You are the fastest.")
        assert "You lead 4♣ 4♦." in zoe.log


async def test_typing_in_the_chat_makes_one_line_and_no_action(site):
    ana = await rigged(site, "2S 8H TS", "5D 4C KH 2D AD")
    async with terminal(site, ana.room) as zoe:
        await ana.ok("start")
        await move(ana, "8H")
        await zoe.sees("your turn")
        await zoe.press("4", "enter", "t")
        await zoe.type("1 2 ")
        await ana.sees("state", where=lambda state: state["prompt"] and state["prompt"]["kind"] == "lead")
        await ana.act()
        await zoe.sees("block with a king, or yield")
        before = await zoe.room.sync()
        await zoe.type("yield")
        await zoe.press("enter", "y", "k", "backspace", "backspace", "escape")
        await ana.sees("chat")
        after = await zoe.room.sync()
        assert [line.text for line in zoe.room.chat] == ["1 2 yield"]
        assert (after.seq, after.prompt.id) == (before.seq, before.prompt.id)
        await zoe.press("y")
        await zoe.until(lambda: "take a wound" in zoe.log)


async def test_a_held_enter_or_a_triple_click_answers_one_prompt(site):
    async with terminal(site) as zoe:
        await zoe.press("n", "enter", "enter")
        await zoe.sees("Wait for a friend")
        room = zoe.room
        await room.configure(pace="instant")
        await room.add_bot()
        await room.start()

        def mine():
            return sum(
                '"by":"player"' in getattr(each, "record", "")
                for batch in site.store.commits
                for each in batch
            )

        await zoe.press("right", *["enter"] * 6)
        await room.sync()
        assert mine() == 1
        while room.prompt.kind != "move":
            await room.act(room.prompt.legal[0])
            await room.sync()
        before = mine()
        await zoe.pilot.pause()
        await zoe.click_card(room.prompt.legal[0].card, times=3)
        await room.sync()
        assert mine() == before + 1


async def test_names_and_chat_show_as_typed(site):
    names = ["[red]", "<b>x</b>", "李", "[/]"]
    peers = [await site.player(name) for name in names]
    await peers[0].ok("create", game="rest", options={"public": True})
    code = peers[0].room
    async with terminal(site) as zoe:
        await zoe.sees("[red]")
        await zoe.press("c")
        await zoe.type(f" {code[:3].lower()}-{code[3:].lower()} ")
        await zoe.press("enter")
        await zoe.sees("Waiting for [red] to start")
        for peer in peers[1:]:
            await peer.ok("join", room=code)
        await peers[3].ok("chat", text="[b]hi[/b] {x}")
        await peers[0].ok("start")
        await zoe.sees("Turn 1")
        await zoe.sees("[/] › [b]hi[/b] {x}")
        lanes = zoe.screen.splitlines()[2:7]
        assert [lane.split()[0] for lane in lanes] == ["[red]", "▸Zoé", "<b>x</b>", "李", "[/]"]
        assert "<b>x</b> sits down." in zoe.log


@pytest.mark.parametrize("cards", [15, 26, 42])
async def test_five_players_and_a_large_hand_fit_80_by_24(site, cards):
    others = ["AS AH", "2S 2H", "3S 3H", "4S 4H"]
    hand = [card for card in DECK if card not in " ".join(["5S", *others])][:cards]
    ana = await rigged(site, others[0], " ".join(["5S", *hand]), *others[1:])
    async with terminal(site, ana.room, name="W" * 32, language="fr") as zoe:
        for _ in range(3):
            await ana.ok("add_bot")
        await ana.ok("start")
        await zoe.sees("à vous")
        assert zoe.fits()
        for card in (hand[0], hand[-1]):
            await zoe.click_card(card)
            assert zoe.app.screen.board.picker.picked == {card}
        assert sum("\n".join(zoe.screen.splitlines()[-5:-1]).count(sign) for sign in "♠♥♦♣") == cards


async def test_no_color_leaves_no_colour_and_still_marks_the_choice(site, monkeypatch):
    monkeypatch.setenv("NO_COLOR", "1")
    (ana,) = await site.table(1, start=False, public=True)
    async with terminal(site) as zoe:
        await zoe.sees(f"▸ {ana.room}")
        await zoe.press("enter")
        await zoe.sees("Waiting for Ana")
        await ana.ok("start")
        await zoe.sees("your turn")
        await zoe.press("right")
        await zoe.sees("▲")
        styles = [segment.style for strip in zoe.strips() for segment in strip if segment.style]
        assert all(
            each is None or each.is_default for style in styles for each in (style.color, style.bgcolor)
        )


async def test_a_latecomer_watches_and_is_seated_after_the_game(site):
    ana, bob = await site.table(2)
    async with terminal(site, ana.room) as zoe:
        await zoe.sees("You are watching")
        await finish(ana, bob, rng=site.rng)
        await zoe.sees("wins!")
        site.clock.advance(6)
        await zoe.sees("▸ 3  Zoé")


@pytest.mark.parametrize(("sent", "following"), [({"choices": {"timer": [30, 45]}}, 45), ({}, 60)])
async def test_options_go_through_the_servers_choices_or_without_any_our_own(
    site, monkeypatch, sent, following
):
    monkeypatch.setattr("furtif.games.rest.Rest.offer", lambda _: {"levels": ["easy"], "packs": [], **sent})
    async with terminal(site) as zoe:
        await zoe.press("n", "enter", "down", "enter")
        await zoe.sees("30 s")
        await zoe.press("o", "enter")
        await zoe.sees(f"{following} s")
        assert zoe.room.info.options["timer"] == following


async def test_the_host_changes_options_removes_a_player_and_leaves(site):
    async with terminal(site) as zoe:
        await zoe.press("n", "enter", "down", "enter")
        await zoe.sees("Public no")
        bob = await site.player("Bob")
        await bob.ok("join", room=zoe.room.code)
        await zoe.press("o", "enter")
        await zoe.sees("60 s")
        await zoe.press("escape")
        assert (await bob.info())["options"]["timer"] == 60
        await zoe.press("x", "enter")
        await bob.sees("left", why="removed")
        await zoe.press("question_mark")
        await zoe.sees("The goal")
        await zoe.press("escape", "escape", "down", "enter")
        await zoe.sees("Lobby")


async def test_errors_are_sentences_in_the_players_language(site):
    (ana,) = await site.table(1, start=False)
    async with terminal(site, ana.room, language="fr") as zoe:
        await zoe.press("question_mark")
        await ana.ok("remove", seat=1)
        await zoe.sees("L’hôte vous a fait sortir")
        await zoe.press("c", *"zzzzzz", "enter")
        await zoe.sees("Aucun salon ne porte ce code.")


async def test_a_restart_shows_a_banner_and_keeps_the_pick(site):
    (ana,) = await site.table(1, start=False)
    async with terminal(site, ana.room) as zoe:
        await ana.ok("start")
        await zoe.sees("your turn")
        await zoe.press("right")
        await site.stop()
        await zoe.sees("The server was stopped")
        await site.start()
        await zoe.sees("Choose your move")
        await zoe.press("enter")
        await zoe.sees("✓ committed")


async def test_a_player_who_comes_back_lands_where_people_wait_and_frees_that_seat_to_play_elsewhere(site):
    (ana,) = await site.table(1, start=False)
    async with terminal(site, ana.room):
        pass
    async with terminal(site) as zoe:
        await zoe.sees("Waiting for Ana to start")
    (bob,) = await site.table(1, start=False)
    async with terminal(site, bob.room):
        assert [seat["name"] for seat in (await ana.info())["seats"]] == ["Ana"]


async def test_the_host_is_offered_a_stand_in_for_a_player_who_is_away(site):
    async with terminal(site) as zoe:
        await zoe.press("n", "enter", "enter")
        await zoe.sees("Wait for a friend")
        bob = await site.player("Bob")
        await bob.ok("join", room=zoe.room.code)
        await zoe.room.configure(timer=0)
        await zoe.room.start()
        await zoe.press("right", "enter")
        await bob.close()
        await zoe.sees("Waiting for Bob to come back")
        await zoe.press("x", "enter")
        await zoe.sees("A bot stands in for Bob")
