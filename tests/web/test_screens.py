"""Every screen, at both sizes, in both themes and both languages."""

import pytest
from playwright.async_api import expect

from furtif.games import GAMES
from furtif.games.rest.cards import DECK
from tests.support.tables import Rigged
from tests.web.visitor import DESKTOP, PHONE

LOOKS = pytest.mark.parametrize(
    ("size", "look"),
    [(PHONE, {"locale": "fr", "color_scheme": "light"}), (DESKTOP, {"locale": "en", "color_scheme": "dark"})],
    ids=["phone", "desktop"],
)
LONG = "Marie-Antoinette de la Roche-Guy"


@LOOKS
async def test_the_way_in(site, visitors, size, look):
    (ana,) = await site.table(1, bots=1, start=False, public=True)
    zoe = await visitors.arrive(size=size, **look)
    await zoe.sees(ana.room)
    await zoe.is_presentable("home")
    await zoe.page.locator(".bar .bare").last.click()
    await zoe.is_presentable("settings")
    await zoe.page.keyboard.press("Escape")
    await zoe.page.locator(".game .bare").first.click()
    await zoe.is_presentable("rules")
    await zoe.page.keyboard.press("Escape")
    await zoe.invites_friends("rest")
    await (await site.player(LONG)).ok("join", room=zoe.code)
    await zoe.sees(LONG)
    await zoe.is_presentable("waiting")

    guest = await visitors.arrive(f"?room={zoe.code}", size, **look)
    await guest.page.locator("#name").fill("Bob")
    await guest.is_presentable("invited")
    await guest.page.goto(f"{visitors.address}/?room=ZZZZZZ")
    await guest.page.locator("#code").wait_for()
    await guest.is_presentable("no-room")


@LOOKS
async def test_rest_with_five_players_long_names_and_fifteen_cards(site, visitors, size, look):
    others = ["9C 2D KD", "5C 6S 3C", "TS TH", "7D JC"]
    hand = [card for card in DECK[2::2] if card not in " ".join(["AH 8H", *others])][:14]
    await site.restart(games={**GAMES, "rest": Rigged(others[0], " ".join(["AH", "8H", *hand]), *others[1:])})
    (ana,) = await site.table(1, start=False)
    zoe = await visitors.arrive(f"?room={ana.room}", size, LONG, **look)
    await zoe.until("true")
    peers = [ana, *[await site.player(name) for name in ("W" * 32, "李小龍", "<b>x</b>")]]
    for peer in peers[1:]:
        await peer.ok("join", room=ana.room)
    screen = await visitors.arrive(f"?room={ana.room}&screen", DESKTOP, **look)
    await screen.sees("李小龍")
    await screen.is_presentable("screen-waiting")
    await ana.ok("start")
    await ana.ok("chat", text="Bonne chance !")
    for peer, card in zip(peers[:2], ["2D", "6S"], strict=True):
        await peer.act({"type": "move", "card": card})
    await zoe.card("8H").click()
    await zoe.is_presentable("move")
    for peer in peers[2:]:
        await peer.act()
    await zoe.confirm.click()
    await zoe.page.locator(".threat").first.wait_for()
    await zoe.is_presentable("dodge")
    for threat in (await zoe.page.locator(".threat").all())[1:]:
        await threat.click()
    await zoe.confirm.click()
    prompt = await zoe.until("room.prompt?.kind === 'quick' && room.prompt")
    await zoe.answer_rest(prompt, prompt["legal"][0])
    await ana.act()
    await zoe.until("room.state.view.battle?.to_beat.length")
    await zoe.is_presentable("battle")
    await screen.is_presentable("screen")
    await zoe.page.locator(".opens-drawer").click()
    await zoe.is_presentable("drawer")
    await zoe.page.locator(".bar .bare:not(.settings)").last.click()
    await zoe.is_presentable("room")


@LOOKS
async def test_royaumes(site, visitors, size, look):
    game = GAMES["royaumes"]
    (ana,) = await site.table(1, start=False, game="royaumes")
    zoe = await visitors.arrive(f"?room={ana.room}", size, LONG, **look)
    await zoe.until("true")
    await ana.ok("start")
    await zoe.page.locator(".spread").wait_for()
    await zoe.is_presentable("story")
    shown = set()
    while (state := await ana.state())["view"]["turn"] < 9:
        if prompt := state["prompt"]:
            await ana.act(game.choose("normal", state["view"], prompt, None, game.material(game.options())))
            continue
        prompt = await zoe.until(f"room.state.seq === {state['seq']} && room.prompt")
        if state["view"]["turn"] > 3 and prompt["kind"] not in shown:
            shown.add(prompt["kind"])
            await zoe.is_presentable(f"royaumes-{prompt['kind']}")
        await zoe.answer_royaumes(
            prompt, game.choose("normal", state["view"], prompt, None, game.material(game.options()))
        )
    assert shown >= {"move", "place"}
    await zoe.page.locator(".hero").first.click()
    await zoe.is_presentable("sheet")


async def test_a_phone_on_its_side_shows_the_table_beside_the_hand(visitors):
    zoe = await visitors.arrive(size={"width": 700, "height": 360})
    await zoe.tap("Play a bot")
    await zoe.page.locator(".held-card").first.click()
    track, dock = [await zoe.page.locator(each).bounding_box() for each in (".rooftops", ".dock")]
    assert track["x"] + track["width"] <= dock["x"]
    assert track["y"] + track["height"] <= 360
    await zoe.is_presentable("landscape")


async def test_a_clock_is_never_behind_the_story(site, visitors):
    zoe = await visitors.arrive(size=DESKTOP)
    await zoe.invites_friends("royaumes")
    await zoe.tap("15 s")
    await zoe.tap("Start")
    await zoe.sees("A bell used to ring")
    await zoe.tap("Explore")
    await expect(zoe.page.locator(".offer").first).to_be_in_viewport()
