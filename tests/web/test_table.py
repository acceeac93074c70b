"""REST's table on a phone: its scenes, its help, its chat and its ending, as they are seen."""

import pytest
from playwright.async_api import expect

from furtif.games.rest.cards import DECK
from tests.support.tables import QUICK_FIGHT, Rigged
from tests.web.screen import Screen

PHONE = {"width": 360, "height": 640}
SIZES = pytest.mark.parametrize("size", [(320, 568), (568, 320), (1280, 720)], ids=str)
ANA_STRIKES = ("2S 9H TD TC 3C", "5D 4C 6S 7H 8H")
"""Ana passes Zoé, and leads two tens that Zoé cannot answer."""
CROWD = ("3S JS", "AH 9H", "5C JC", "6D JD", "7S QS")
"""With her nine, Zoé passes the four others unseen."""


def move(card):
    return {"type": "move", "card": card}


async def seated(site, visitors, opening, size=PHONE, rig=None, locale="en", **options):
    """Zoé's screen, and the other players. Zoé has the second seat."""
    await site.restart(games={"rest": Rigged(*opening, **rig or {})})
    (ana,) = await site.table(1, start=False, **{"pace": "live"} | options)
    zoe = await visitors.arrive(f"?room={ana.room}", size, "Zoé", locale=locale)
    await zoe.until("true")
    others = [await site.player(name) for name in ("Cleo", "Dan", "Eve")[: len(opening) - 2]]
    for peer in others:
        await peer.ok("join", room=ana.room)
    await ana.ok("start")
    await zoe.until("room.state.view")
    return await Screen.of(zoe), ana, *others


async def plays(screen, *labels):
    await screen.watch()
    for label in labels:
        await screen.tap(label)
    await screen.catch_up()


async def ana_strikes(screen, ana):
    await ana.act(move("9H"))
    await plays(screen, "4C", "Play")
    await ana.act({"type": "strike", "cards": ["TC", "TD"]})


def in_order(glances, *sentences):
    firsts = [next((at for at, each in enumerate(glances) if words in each), None) for words in sentences]
    return None not in firsts and firsts == sorted(set(firsts))


async def test_a_scene_tells_each_cause_before_its_result(site, visitors):
    screen, ana = await seated(site, visitors, ANA_STRIKES, rig={"wounds": (0, 1)})
    await ana_strikes(screen, ana)
    assert in_order(
        await screen.watch(),
        "The cards are turned over!",
        "Ana 9H 2→9",
        "Ana passed you, momentum 7 against 1.",
        "Ana leads 10C 10D.",
        "Yield: you are out",
    )
    await screen.tap("Yield")
    glances = await screen.watch()
    assert in_order(glances, "You cannot answer Ana's 10C 10D", "Ana wins!")
    for words in ("Ana passed you", "Two wounds: you are out.", "Squares, turn by turn", "Score Ana 1 you 0"):
        assert words in glances[-1]
    await expect(screen.page.locator(".fighter[data-pose=down]")).to_be_in_viewport()
    await expect(screen.page.locator(".laid").get_by_label("10 of clubs")).to_be_in_viewport(ratio=1)


async def test_a_reload_keeps_the_wound_and_the_ending_and_a_rematch_forgets_them(site, visitors):
    screen, ana = await seated(site, visitors, ANA_STRIKES, rig={"wounds": (0, 1)})
    await ana_strikes(screen, ana)
    await plays(screen, "Yield")
    before = await screen.shows()
    await screen.page.reload()
    await screen.page.locator(".chart").wait_for()
    assert (await screen.shows()).text == before.text
    await ana.ok("rematch")
    await plays(screen, "Rematch")
    await screen.visitor.until("room.info.status === 'playing' && !room.state.result")
    await plays(screen, "Chat and log", "Log")
    assert "cannot answer" not in await screen.shows()


async def test_a_tap_skips_to_the_present_and_plays_nothing(site, visitors):
    screen, ana = await seated(site, visitors, ANA_STRIKES)
    await ana_strikes(screen, ana)
    await screen.catch_up()
    assert "Tap to skip" in await screen.glance()
    await screen.page.mouse.dblclick(180, 610)
    glance = await screen.glance()
    assert "Ana leads 10C 10D." in glance
    assert "Yield: take a wound" in glance.buttons


async def test_a_scene_is_over_before_the_players_clock_starts(site, visitors):
    screen, ana = await seated(site, visitors, ANA_STRIKES)
    await ana_strikes(screen, ana)
    await screen.catch_up()
    await screen.page.clock.run_for((await screen.visitor.room("room.state.prompt"))["starts_in"])
    assert "you must yield. 30" in await screen.glance()


async def test_a_picked_card_says_whom_it_passes_and_whether_it_is_stealthy(site, visitors):
    screen, *_ = await seated(site, visitors, ("5S 2C", "3H 9H 4D 5D KC", "TS 2D"))
    told = {}
    for card in ("9H", "4D", "5D", "KC"):
        await plays(screen, card)
        told[card] = await screen.glance()
    assert "To square 9, momentum 6. If nobody else moves, you fight Ana. Stealthy" in told["9H"]
    assert "To square 4, momentum 1. If nobody crosses you, you draw 2 cards." in told["4D"]
    assert "you fight Ana." in told["5D"]
    assert "Stealthy" not in told["5D"]
    assert "You stay on 3." in told["KC"]


async def test_a_false_start_is_named(site, visitors):
    screen, ana = await seated(site, visitors, QUICK_FIGHT)
    await ana.act(move("5H"))
    await plays(screen, "5C", "Play")
    assert "wait for the go" in await screen.shows()
    await screen.tap("TD")
    await screen.tap("Strike")
    assert "False start" in await screen.glance()
    await screen.catch_up()
    site.clock.advance(10)
    await ana.state()
    assert "You are the fastest" in await screen.shows()


async def test_a_card_is_taken_back_and_another_played(site, visitors):
    screen, ana = await seated(site, visitors, ANA_STRIKES)
    await plays(screen, "4C", "Play")
    await screen.page.reload()
    await screen.visitor.until("room.state.view")
    await plays(screen, "Take back")
    await plays(screen, "6S", "Play")
    assert "4C" not in str(ana.inbox)
    await ana.act(move("3C"))
    glances = await screen.watch()
    assert any("you 6S 5→6" in each for each in glances)
    assert not any("Take back" in each for each in glances)


@pytest.mark.parametrize(("locale", "key", "play"), [("en", "q", "Play"), ("fr", "d", "Jouer")])
async def test_one_key_picks_a_rank_and_enter_plays_it(site, visitors, locale, key, play):
    screen, _ = await seated(site, visitors, ("5S 2C", "3H TH QS QD AC"), locale=locale)
    queen = key.upper()
    for pressed, card in [("0", "10H"), ("1", "AC"), ("7", "AC"), (key, f"{queen}S"), (key, f"{queen}D")]:
        await screen.page.keyboard.press(pressed)
        assert f"{play} {card}" in await screen.glance()
    await screen.page.keyboard.press("Enter")
    assert await screen.visitor.until("room.state.view.chosen[0]") == "QD"


@SIZES
@pytest.mark.parametrize("count", [8, 17])
async def test_every_card_of_a_large_hand_can_be_seen_and_tapped(site, visitors, size, count):
    hand = [card for card in DECK[::2] if card not in " ".join(CROWD)][:count]
    opening = (CROWD[0], " ".join(["AH", *hand]), *CROWD[2:])
    screen, *_ = await seated(site, visitors, opening, dict(zip(PHONE, size, strict=True)))
    assert set(hand) <= (await screen.shows()).buttons.keys()
    for card in await screen.page.locator(".held-card .card").all():
        await expect(card).to_be_in_viewport(ratio=0.99)


@SIZES
async def test_a_dodge_among_five_covers_nobody(site, visitors, size):
    screen, *others = await seated(site, visitors, CROWD, dict(zip(PHONE, size, strict=True)), locale="fr")
    for peer in others:
        await peer.act()
    await plays(screen, "9H", "Jouer")
    glance = await screen.shows()
    assert {"Ana", "Cleo", "Dan", "Eve", "Combattre", "Esquiver les 4"} <= glance.buttons.keys()
    assert "12345678910" in glance
    dock = await screen.page.locator(".dock").bounding_box()
    for fighter in await screen.page.locator(".fighter").all():
        box = await fighter.bounding_box()
        assert box["y"] + box["height"] <= dock["y"] or box["x"] + box["width"] / 2 <= dock["x"]
    await screen.tap("Dan")
    assert "Esquiver les 3" in await screen.glance()


async def test_chat_is_a_bubble_then_an_unread_mark_and_a_phrase_takes_two_taps(site, visitors):
    screen, ana = await seated(site, visitors, ANA_STRIKES)
    await ana.ok("chat", text="<b>Hello</b>")
    assert "Ana <b>Hello</b>" in await screen.shows()
    await screen.page.clock.run_for(7000)
    assert "Chat and log, 1 unread" in (await screen.shows()).buttons
    await screen.tap("Chat and log")
    assert "Ana <b>Hello</b>" in await screen.glance()
    assert "4C" in (await screen.glance()).buttons
    await screen.tap("Well played!")
    await ana.sees("chat", text="Well played!")
    glance = await screen.shows()
    assert "Zoé Well played!" in glance
    assert "Chat and log" in glance.buttons


async def test_playing_a_card_puts_the_drawer_away(site, visitors):
    screen, _ = await seated(site, visitors, ANA_STRIKES)
    await plays(screen, "Chat and log", "4C", "Play")
    assert "Well played!" not in await screen.shows()


async def test_the_table_says_that_somebody_has_left_and_that_a_bot_has_their_seat(site, visitors):
    screen, ana, *_ = await seated(site, visitors, CROWD[:3])
    await ana.act(move("JS"))
    await ana.ok("leave")
    assert "Ana leaves." in await screen.shows()
    await screen.page.clock.run_for(13_000)
    later = await screen.shows()
    assert "Ana leaves." not in later
    assert "bot" in later


async def test_a_host_who_waits_for_a_closed_tab_is_offered_a_bot(site, visitors):
    zoe = await visitors.arrive(size=PHONE)
    await zoe.invites_friends("rest")
    bob = await visitors.arrive(f"?room={zoe.code}", PHONE, "Bob")
    await zoe.sees("Bob")
    await zoe.tap("Start")
    await bob.until("room.prompt")
    await bob.page.close()
    prompt = await zoe.until("room.prompt")
    await zoe.answer_rest(prompt, prompt["legal"][0])
    await zoe.sees("Waiting for Bob to come back")
    await Screen(zoe).tap("Let a bot play for Bob")
    await zoe.sees("A bot stands in for Bob.")


async def test_after_a_reload_old_chat_is_a_mark_and_no_bubble(site, visitors):
    screen, ana = await seated(site, visitors, ANA_STRIKES)
    await ana.ok("chat", text="Hello")
    await screen.page.reload()
    await screen.visitor.until("!room.story.isCatchingUp")
    glance = await screen.shows()
    assert "Hello" not in glance
    assert "Chat and log, 1 unread" in glance.buttons
    await screen.tap("Chat and log")
    assert "Ana Hello" in await screen.glance()
    await screen.page.keyboard.press("Escape")
    assert "Hello" not in await screen.glance()


async def test_a_scene_ends_when_the_player_steps_away(site, visitors):
    screen, ana = await seated(site, visitors, ANA_STRIKES)
    await ana_strikes(screen, ana)
    await plays(screen, "Yield")
    assert "Tap to skip" in await screen.glance()
    await screen.tap("Home")
    await screen.tap("Step away")
    await screen.visitor.tap("Resume")
    await screen.visitor.until("true")
    assert "Choose your move." in await screen.glance()


async def test_a_turn_in_another_room_is_a_mark_that_covers_nothing(site, visitors):
    screen, ana = await seated(site, visitors, ANA_STRIKES, timer=0)
    await plays(screen, "Home", "Step away")
    await screen.page.get_by_role("button", name="Play a bot").click()
    await screen.page.locator(".held-card").first.wait_for()
    glance = await screen.shows()
    assert f"Home. It is your turn in room {ana.room}." in glance.buttons
    assert ana.room not in glance


async def test_the_ending_has_a_next_step_when_the_opponent_has_left(site, visitors):
    screen, ana = await seated(site, visitors, ANA_STRIKES, {"width": 320, "height": 568}, {"wounds": (0, 1)})
    await ana_strikes(screen, ana)
    await plays(screen, "Yield")
    await ana.ok("leave")
    glance = await screen.shows()
    assert "Ana wins!" in glance
    assert "Nobody is left to play with." in glance
    assert "Invite a friend, or add a bot" in glance.buttons


async def test_the_rules_follow_the_rooms_options(site, visitors):
    screen, _ = await seated(site, visitors, ANA_STRIKES, showdown=4, brawl=False, quick="draw", open=True)
    await plays(screen, "Rules")
    rules = await screen.page.locator("dialog").inner_text()
    for words in ("After 4 turns", "only those who cross fight", "a draw decides", "one card face up"):
        assert words in rules
    assert "countdown" not in rules


async def test_a_refusal_shows_inside_the_dialog_that_caused_it(site, visitors):
    screen, _ = await seated(site, visitors, ANA_STRIKES)
    await plays(screen, "Room")
    await screen.visitor.room("room.ask('start')")
    assert "Only the host" in await screen.glance()
