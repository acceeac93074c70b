"""Faults that browser clients are known for."""

import json
import re

from playwright.async_api import expect

from furtif.games import GAMES
from tests.support.relay import relay_to
from tests.support.tables import Rigged
from tests.web.phones import is_readable
from tests.web.visitor import DESKTOP, HOST

BATTLE = ("2S 8H TS 3H", "5D 4C KH 7S 7D")
"""Ana charges with 8H, and leads against Zoé, who has played 4C."""


async def seated(site, visitors, *seats, others=0, **settings):
    if seats:
        await site.restart(games={**GAMES, "rest": Rigged(*seats)})
    (ana,) = await site.table(1, start=False)
    zoe = await visitors.arrive(f"?room={ana.room}", name="Zoé", **settings)
    await zoe.until("true")
    peers = [await site.player("Bob") for _ in range(others)]
    for peer in peers:
        await peer.ok("join", room=ana.room)
    await ana.ok("start")
    await zoe.until("room.prompt")
    return ana, zoe, *peers


def plays(site):
    return sum(
        '"by":"player"' in getattr(each, "record", "") for batch in site.store.commits for each in batch
    )


async def test_the_page_holds_no_hidden_card_and_the_table_screen_no_hand_at_all(site, visitors):
    ana, zoe = await seated(site, visitors, *BATTLE)
    screen = await visitors.new_tab(zoe.page.context, f"?room={ana.room}&screen")
    await ana.act({"type": "move", "card": "8H"})
    for visitor, hidden in ((zoe, "8H TS 3H"), (screen, "8H TS 3H 4C KH 7S 7D")):
        await is_readable(visitor.page.locator(".status", has=visitor.page.get_by_label("committed")))
        held = await visitor.page.content() + json.dumps(await visitor.room("[room.state, room.info]"))
        labels = set(re.findall(r'aria-label="(\w+ of \w+s)"', held))
        assert not any(f'"{card}"' in held for card in hidden.split())
        assert labels.isdisjoint({"8 of hearts", "10 of spades", "3 of hearts"})
        assert ("king of hearts" in labels) == (visitor is zoe)


async def test_a_phone_that_wakes_on_a_dead_socket_is_back_at_its_prompt_with_the_right_time(site, visitors):
    async with relay_to(site) as relay:
        visitors.address = f"http://{HOST}:{relay.address.partition(':')[2]}"
        _, zoe = await seated(site, visitors)
        prompt = await zoe.room("room.prompt.id")
        relay.freeze()
        site.clock.advance(20)
        await zoe.page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
        assert await zoe.until("room.state.prompt.ms_left === 10000 && room.prompt.id") == prompt
        await expect(zoe.page.get_by_role("timer")).to_have_text(re.compile(r"^(10|\d)$"))
        visitors.outage = True
    await zoe.sees("Connection lost")
    await zoe.page.close()


async def test_two_tabs_share_one_seat_and_agree(site, visitors):
    ana, zoe = await seated(site, visitors, *BATTLE)
    tab = await visitors.new_tab(zoe.page.context, f"?room={ana.room}")
    await tab.card("4C").click()
    await tab.confirm.click()
    for each in (zoe, tab):
        await each.sees("Your card is down")
        await expect(each.card("4C")).to_have_attribute("aria-pressed", "true")
    assert [seat["online"] for seat in (await ana.info())["seats"]] == [True, True]


async def test_each_event_is_spoken_once_in_order_and_the_focus_stays(site, visitors):
    ana, zoe = await seated(site, visitors, *BATTLE, size=DESKTOP)
    await zoe.card("4C").press("Space")
    await zoe.confirm.press("Enter")
    await zoe.card("KH").focus()
    await ana.act({"type": "move", "card": "8H"})
    await ana.act({"type": "strike", "cards": ["TS"]})
    await zoe.sees("block with a king")
    await zoe.room("room.ask('sync')")
    assert (await zoe.spoken())[-5:] == [
        "Choose your move.",
        "Moves: you 4 of clubs 5→4 · Ana 8 of hearts 2→8",
        "Ana passed you, momentum 6 against 1: Ana leads.",
        "Ana leads 10 of spades.",
        "You cannot answer 10 of spades: block with a king, or yield.",
    ]
    await expect(zoe.card("KH")).to_be_focused()
    assert await zoe.page.locator("#app [aria-live], #app [role=log], #app [role=status]").count() == 0


async def test_a_code_works_however_typed_and_names_show_as_typed(site, visitors):
    names = ["<b>x</b>", "[red]", "李"]
    peers = [await site.player(name) for name in names]
    code = (await peers[0].ok("create", game="rest"))["room"]
    zoe = await visitors.arrive()
    await zoe.page.locator("#name").fill("Zoé")
    for typed in (f" {code[:3].lower()}-{code[3:].lower()} ", f"{visitors.address}/?room={code}"):
        await zoe.page.locator("#code").fill(typed)
        await zoe.page.locator("#code").press("Enter")
        await zoe.sees("Waiting for <b>x</b> to start")
        assert zoe.code == code
        since = len(peers[0].inbox)
        await zoe.page.go_back()
        await peers[0].sees("room", since, lambda info: not info["seats"][1]["online"])
    await zoe.page.go_forward()
    await zoe.sees("Waiting for <b>x</b> to start")
    for peer in peers[1:]:
        await peer.ok("join", room=code)
    await peers[0].ok("chat", text="<img src=x> {name}")
    await peers[0].ok("start")
    await expect(zoe.page.locator(".player .name")).to_have_text([names[0], "you", *names[1:]])
    await zoe.opens_the_chat()
    await zoe.sees("<b>x</b> <img src=x> {name}")


async def test_a_double_click_or_a_held_enter_answers_only_the_first_prompt(site, visitors):
    zoe = await visitors.arrive(size=DESKTOP)
    await zoe.tap("Play alone")
    await zoe.page.locator(".spread").wait_for()
    await zoe.turns_the_pages()
    box = await zoe.confirm.bounding_box()
    await zoe.page.mouse.click(box["x"] + box["width"] - 20, box["y"] + 20)
    await zoe.sees("tap the card to go to")
    await zoe.page.mouse.down(click_count=2)
    await zoe.page.mouse.up(click_count=2)
    await zoe.room("room.ask('sync')")
    assert plays(site) == 1

    await zoe.confirm.focus()
    await zoe.page.keyboard.down("Enter")
    await zoe.sees("where to?")
    await zoe.page.locator(".way").first.dispatch_event("click")
    await zoe.confirm.focus()
    for _ in range(5):
        await zoe.page.keyboard.down("Enter")
    await zoe.room("room.ask('sync')")
    assert plays(site) == 2


async def test_a_pick_and_half_a_line_outlive_anothers_commit(site, visitors):
    ana, zoe, bob = await seated(site, visitors, "3S 5H 9H", "7D 5C 4D 4C 4H", "TS TH", others=1)
    await zoe.card("5C").click()
    await zoe.confirm.click()
    await ana.act({"type": "move", "card": "5H"})
    await bob.act()
    await zoe.sees("Quick fight")
    for card in ("4D", "4C"):
        await zoe.card(card).click()
    await zoe.opens_the_chat()
    await zoe.page.locator("#chat").press_sequentially("half a li")
    await ana.act()
    await bob.ok("chat", text="hurry")
    await zoe.sees("hurry")
    await expect(zoe.page.locator(".held-card[aria-pressed=true]")).to_have_count(2)
    await expect(zoe.page.locator("#chat")).to_have_value("half a li")
    await expect(zoe.page.locator("#chat")).to_be_focused()


async def test_the_countdown_ignores_the_devices_time_of_day(site, visitors):
    _, zoe = await seated(site, visitors)
    await zoe.page.evaluate("() => { const real = Date.now; Date.now = () => real() + 600000 }")
    await zoe.page.locator(".held-card").first.click()
    assert 0 < int(await zoe.page.get_by_role("timer").text_content()) <= 30


async def test_typing_in_the_chat_makes_one_line_and_no_action(site, visitors):
    ana, zoe = await seated(site, visitors)
    await zoe.page.locator(".held-card").first.click()
    await zoe.opens_the_chat()
    await zoe.page.locator("#chat").press_sequentially("1 2 yield\n")
    await ana.sees("chat")
    await zoe.room("room.ask('sync')")
    assert ([line["text"] for line in ana.all("chat")], plays(site)) == (["1 2 yield"], 0)


async def test_the_link_is_copied_over_plain_http(site, visitors):
    (ana,) = await site.table(1, start=False)
    zoe = await visitors.arrive(f"?room={ana.room}", DESKTOP, "Zoé")
    assert await zoe.page.evaluate("[isSecureContext, navigator.clipboard]") == [False, None]
    await zoe.tap("Copy")
    await zoe.page.locator("#chat").press("ControlOrMeta+v")
    await expect(zoe.page.locator("#chat")).to_have_value(f"{visitors.address}/?room={ana.room}")


async def test_a_host_on_localhost_shares_the_lans_address_or_is_told_why_not(site, visitors):
    visitors.address = site.address
    zoe = await visitors.arrive(size=DESKTOP)
    await zoe.invites_friends("rest")
    await zoe.sees("Only this machine can open this link")
    site.server.dispatcher.address = "http://192.168.1.20:8470"
    await zoe.page.reload()
    await expect(zoe.page.locator(".link")).to_have_value(f"http://192.168.1.20:8470/?room={zoe.code}")
    assert "192.168.1.20" in await zoe.page.locator(".qr").get_attribute("src")
    assert await zoe.page.locator(".warning").count() == 0
