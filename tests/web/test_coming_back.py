"""A page that is reloaded, cut off, upgraded or changed by a stranger still shows what is true."""

import asyncio
import re
from contextlib import asynccontextmanager

import pytest
from playwright.async_api import expect

from furtif.cli.verify import verify
from furtif.protocol.deals import hash_of
from furtif.server.room import story
from tests.support.backups import back_up, restore
from tests.support.peer import finish
from tests.support.relay import relay_to
from tests.web.phones import is_readable, plays_a_card
from tests.web.visitor import HOST

SCREEN = {"width": 360, "height": 640}


async def in_view(visitor, text, within="#app", picture=None):
    await is_readable(visitor.page.locator(within).get_by_text(text).last)
    if picture:
        await visitor.is_presentable(picture)


async def duel(site, visitors, locale="en", **options):
    (ana,) = await site.table(1, start=False, **options)
    zoe = await visitors.arrive(f"?room={ana.room}", SCREEN, "Zoé", locale=locale)
    await zoe.until("room.me.pledged")
    return ana, zoe


async def log_of(visitor):
    await visitor.until("!room.story.isCatchingUp")
    await visitor.opens_the_log()
    lines = await visitor.page.locator(".log li:not(:has(> .muted))").all_text_contents()
    await visitor.closes_the_drawer()
    return lines


async def stand_in_has_played(peer):
    steps = [{"seq": 0, "stand_in": None}]
    while page := (await peer.ok("story", after=steps[-1]["seq"]))["story"]:
        steps += page
    return any(step["stand_in"] is not None for step in steps)


@asynccontextmanager
async def through_a_relay(site, visitors):
    async with relay_to(site) as relay:
        visitors.address, visitors.outage = f"http://{HOST}:{relay.port}", True
        yield relay


@asynccontextmanager
async def cut_off(visitor, relay):
    """The server goes on, and this one browser cannot reach it."""
    await visitor.page.context.set_offline(True)
    relay.cut()
    await expect(visitor.page.locator(".offline")).to_be_visible()
    yield
    await visitor.page.context.set_offline(False)
    await expect(visitor.page.locator(".offline")).to_have_count(0)


async def test_the_log_is_whole_after_an_outage_and_a_reload_and_is_not_read_again(
    site, visitors, monkeypatch
):
    monkeypatch.setattr(story, "STEPS_A_PAGE", 2)
    async with through_a_relay(site, visitors) as relay:
        ana, zoe = await duel(site, visitors)
        await ana.ok("start")
        await plays_a_card(zoe)
        await ana.act()
        await zoe.sees("Moves:")
        before, heard = await log_of(zoe), len(await zoe.spoken())
        async with cut_off(zoe, relay):
            while not await stand_in_has_played(ana):
                await ana.act() if (await ana.state())["prompt"] else site.clock.advance(31)
        await in_view(zoe, "The house has played for you", ".dock", "house-played")
        whole = await log_of(zoe)
        assert "The house played for you." in whole
        assert whole[: len(before)] == before
        assert "Your time ran out: the house played for you." in whole
        spoken = (await zoe.spoken())[heard:]
        assert "The house played for you." in spoken
        assert before[0] not in spoken
        await zoe.opens_the_log()
        await in_view(zoe, whole[-1], ".log", "log-whole")

        await zoe.page.reload()
        assert await log_of(zoe) == whole
        assert not [line for line in await zoe.spoken() if line in whole]
        await in_view(zoe, "The house has played for you", ".dock")


async def test_the_log_has_what_happened_before_the_games_files_came(site, visitors):
    zoe, held = await visitors.arrive(size=SCREEN), asyncio.Queue()
    await zoe.page.route("**/fighters.svg", held.put)
    await zoe.tap("Play a bot")
    await zoe.until("room.prompt")
    await zoe.room("room.ask('sync')")
    await expect(zoe.page.locator(".table")).to_have_count(0)
    await (await held.get()).continue_()
    await zoe.page.unroute("**/fighters.svg")
    await in_view(zoe, "The cards are dealt.", ".caption")
    assert await log_of(zoe) == ["New game", "Turn 1"]


async def test_a_lost_adventure_still_says_why_after_a_reload(site, visitors):
    zoe = await visitors.arrive(size=SCREEN, locale="fr")
    await zoe.page.locator(".game.royaumes .primary").click()
    await zoe.until("room.prompt")
    while not await zoe.room(
        "room.ask('give_up').then(() => room.ask('sync')).then((state) => state.result)"
    ):
        pass
    await zoe.sees("L’aventure s’arrête ici.")
    live, ending = await log_of(zoe), await zoe.page.locator(".spread p").all_text_contents()
    await zoe.page.reload()
    assert await log_of(zoe) == live
    assert ending[0] in live
    await in_view(zoe, ending[0], ".spread", "defeat-reloaded")


@pytest.mark.parametrize(
    ("locale", "during", "verdict", "why"),
    [
        (
            "en",
            "Not rated",
            "Deal not guaranteed",
            "Ana. The host could .* two decks. This game is not rated",
        ),
        ("fr", "Partie non classée", "Donne non garantie", "Ana. L’hôte a .* deux paquets. .* pas classée"),
    ],
)
async def test_a_host_who_withholds_a_reveal_gets_no_fair_deal_and_no_rating(
    site, visitors, locale, during, verdict, why
):
    ana, zoe = await duel(site, visitors, locale, rated=True)
    await ana.ok("pledge", pledge=hash_of("a" * 64))
    await ana.send("start")
    while not (await ana.state())["view"]:
        if site.store.commits and "evealed" in repr(site.store.commits[-1]):
            site.clock.advance(2)
    await in_view(zoe, during, ".dock", f"unrated-{locale}")
    while not (await ana.state())["result"]:
        site.clock.advance(31)
    await in_view(zoe, verdict, ".dock")
    await in_view(zoe, re.compile(why), ".dock", f"withheld-{locale}")
    assert await zoe.room("[room.check.verdict, room.info.rated]") == ["partial", False]


async def test_the_table_screen_leaves_a_players_check_alone_and_an_unplayed_game_passes_it(site, visitors):
    ana, zoe = await duel(site, visitors, rated=True)
    await ana.ok("start")
    hand = await zoe.until("room.state.view?.hand")
    screen = await visitors.new_tab(zoe.page.context, f"?room={ana.room}&screen")
    await screen.until("room.state.view")
    openings = "Object.values(JSON.parse(localStorage['furtif /']).deals).map((each) => each.opening.hand)"
    assert await screen.page.evaluate(openings) == [hand]
    await ana.ok("leave")
    await screen.sees("Deal partly checked")
    await zoe.page.reload()
    await in_view(zoe, "Fair deal", ".dock", "unplayed")
    assert "the game is called off" in (await log_of(zoe))[-1]


async def test_taps_while_offline_make_one_game_and_a_card_waits_in_view(site, visitors):
    zoe, sockets = await visitors.arrive(size=SCREEN), []
    await zoe.sees("Nobody is rated yet")
    visitors.outage = True
    await site.stop()
    await zoe.sees("The server was stopped")
    zoe.page.on("websocket", lambda socket: sockets.append(socket))
    for _ in range(3):
        await zoe.tap("Play a bot")
    await in_view(zoe, "Your game will open once the connection is back", picture="offline-game")
    await zoe.page.wait_for_event("requestfailed")
    await site.start()
    card = await zoe.until("room.prompt && room.state.view.hand[0]")
    assert len(sockets) == 1, "Firefox would hold each failed websocket against the next"
    await in_view(zoe, "Choose your move.", ".dock")

    await site.stop()
    await zoe.sees("The server was stopped")
    await plays_a_card(zoe)
    await in_view(zoe, "Sending your move")
    await expect(zoe.card(card)).to_have_attribute("aria-pressed", "true")
    await in_view(zoe, "Your move will be sent once the connection is back", picture="offline-card")
    await site.start()
    assert await zoe.until("room.state.view.chosen[0]") == card
    await zoe.tap("Home")
    await zoe.tap("Step away")
    await expect(zoe.page.get_by_role("button", name="Resume")).to_have_count(1)
    # The second stop comes just after the table opens, so it can cut downloads that are under way.
    visitors.faults[:] = [each for each in visitors.faults if "Failed to load resource: net::" not in each]


async def test_a_code_says_how_it_went_and_no_tab_or_device_undoes_it(site, visitors):
    phone = await visitors.arrive(size=SCREEN)
    await phone.sees("Nobody is rated yet")
    await phone.tap("Settings")
    await phone.tap("Play on another device")
    await phone.tap("One-time code")
    code = await phone.page.locator("dialog .code").text_content()
    await phone.tap("Close")
    await renames(phone, "Zoé")

    tablet = await visitors.arrive(size=SCREEN, locale="fr")
    await tablet.sees("Personne")
    tab = await visitors.new_tab(tablet.page.context)
    await tablet.tap("Réglages")
    await tablet.tap("Jouer sur un autre appareil")
    await tablet.page.locator("#carried").fill("WRONG")
    await tablet.page.keyboard.press("Enter")
    await expect(tablet.page.locator("dialog .warning")).to_be_visible()
    await is_settled(tablet)
    await in_view(tablet, "code", "dialog [role=alert]", "carry-refused")
    await tablet.page.locator("#carried").fill(code)
    await tablet.page.keyboard.press("Enter")
    await in_view(tablet, "vous êtes maintenant Zoé", "dialog", "carry-done")
    await tablet.tap("Continuer")
    await expect(tab.page.locator("#name")).to_have_value("Zoé")

    await renames(tablet, "Zoé B")
    for each in (phone, tab, tablet):
        await each.page.reload()
        assert await is_settled(each) == "Zoé B"
        await expect(each.page.locator("#name")).to_have_value("Zoé B")


async def is_settled(visitor):
    """Waits until the page is connected, and returns the name that the server gave it."""
    return await visitor.page.evaluate(
        """async () => {
            const base = document.querySelector("script[type=module]").src;
            const { connection, session } = await import(new URL("net/session.js", base));
            await connection.request("ping");
            return session.welcome.name;
        }"""
    )


async def renames(visitor, name):
    await visitor.page.locator("#name").fill(name)
    await visitor.page.locator("#name").blur()
    assert await is_settled(visitor) == name


async def test_a_page_carries_on_across_a_restored_backup(site, visitors):
    visitors.outage = True
    ana, zoe = await duel(site, visitors)
    await ana.ok("start")
    await ana.ok("chat", text="before")
    backup = await back_up(site)
    await plays_a_card(zoe)
    await zoe.until("room.state.view.chosen.length")
    await ana.act()
    await ana.ok("chat", text="undone")
    await zoe.sees("undone")
    await zoe.sees("Moves:")

    await restore(site, backup)
    await in_view(zoe, "The server went back to an earlier save", ".banners", "restored")
    await in_view(zoe, "Pick a card", ".dock")
    ana = await site.again(ana)
    await ana.ok("chat", text="after")
    await zoe.opens_the_chat()
    await expect(zoe.page.locator(".chat li")).to_have_text(["Ana before", "Ana after"])
    await plays_a_card(zoe)
    await ana.act()
    await zoe.opens_the_log()
    await expect(zoe.page.locator(".log li", has_text="Moves:")).to_have_count(1)
    assert (await zoe.spoken()).count("Ana: before") == 1


async def test_an_upgrade_is_taken_once_nothing_would_be_lost(site, visitors):
    visitors.outage = True
    zoe = await visitors.arrive(size=SCREEN)
    await zoe.tap("Play a bot")
    card = await zoe.until("room.prompt && room.state.view.hand[0]")
    await zoe.card(card).click()
    files = dict(site.settings.site)
    files["main.js"] += b"\nwindow.isNew = true;"
    files["fr.json"] = files["fr.json"].replace(b'"rest.turn"', b'"rest.round"')
    await site.stop()
    await zoe.sees("The server was stopped")
    await site.start(site=files)
    await is_settled(zoe)
    await zoe.tap("Room")
    await zoe.tap("Settings")
    await zoe.tap("Français")
    await zoe.tap("Fermer")
    await in_view(zoe, "Turn 1", ".bar")
    await expect(zoe.card(card)).to_have_attribute("aria-pressed", "true")
    assert await zoe.page.evaluate("window.isNew") is None

    async with zoe.page.expect_event("load"):
        await zoe.confirm.click()
    await in_view(zoe, "Votre carte est", ".dock")
    assert await zoe.page.evaluate("window.isNew") is True
    assert await zoe.room("room.state.view.chosen") == [card]


@asynccontextmanager
async def spoiling_proxy(site, header, replacement):
    async def pump(reader, writer):
        while data := await reader.read(65536):
            writer.write(data)
        writer.close()

    async def serve(reader, writer):
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", site.settings.port)
        far_writer.write(re.sub(rb"(?m)^%s: .*\n" % header, replacement, await reader.read(65536)))
        await asyncio.gather(pump(reader, far_writer), pump(far_reader, writer), return_exceptions=True)

    server = await asyncio.start_server(serve, "127.0.0.1", 0)
    try:
        yield server.sockets[0].getsockname()[1]
    finally:
        server.close()


async def test_a_proxy_that_spoils_the_handshake_is_named(site, visitors):
    visitors.outage = True
    for header, replacement, locale, words in [
        (b"Upgrade", b"", "en", "a proxy drops the “Upgrade” header"),
        (b"Host", b"Host: 127.0.0.1\r\n", "fr", "un proxy réécrit l’en-tête « Host »"),
    ]:
        async with spoiling_proxy(site, header, replacement) as port:
            visitors.address = f"http://{HOST}:{port}"
            zoe = await visitors.arrive(size=SCREEN, locale=locale)
            await in_view(zoe, words, picture=f"proxy-{locale}")
            await zoe.page.close()


TRANSLATE = """() => {
    document.documentElement.classList.add("translated-ltr");
    const walker = document.createTreeWalker(document.getElementById("app"), NodeFilter.SHOW_TEXT);
    const texts = [];
    while (walker.nextNode()) texts.push(walker.currentNode);
    for (const each of texts.filter((text) => !text.parentElement.closest("svg")))
        each.replaceWith(Object.assign(document.createElement("font"), { textContent: `${each.data}!` }));
}"""
VANDALISE = """() => {
    document.documentElement.classList.remove("translated-ltr");
    document.querySelector(".held-card").remove();
    document.querySelector(".dock").className = "";
    document.querySelector("#situation").replaceChildren(new Comment(), "You win!");
}"""


async def test_the_page_stays_true_under_a_translator_or_an_extension(site, visitors):
    ana, zoe = await duel(site, visitors, timer=0)
    await ana.ok("start")
    await zoe.sees("Choose your move.")
    await zoe.page.evaluate(TRANSLATE)
    for pressed in ("true", "false"):
        await zoe.page.locator(".held-card").first.click()
        await expect(zoe.page.locator(".held-card").first).to_have_attribute("aria-pressed", pressed)
    await in_view(zoe, "Choose your move.!", ".dock")
    await plays_a_card(zoe)
    await in_view(zoe, "Your card is down", ".dock")
    await zoe.room("room.ask('sync')")

    await zoe.page.evaluate(VANDALISE)
    await expect(zoe.page.locator(".dock .held-card")).to_have_count(5)
    await expect(zoe.page.locator("#situation")).to_have_text("Waiting for Ana…")
    await in_view(zoe, "Waiting for Ana…", ".dock")


async def test_a_replay_behind_a_password_opens_and_is_saved_from_the_page(site, visitors):
    ana, bob = await site.table(2)
    digest = (await finish(ana, bob, rng=site.rng))["proof"]["digest"]
    await site.restart(password="sesame")
    zoe = await visitors.arrive(f"?replay={digest}", SCREEN)
    await zoe.page.locator("#password").fill("sesame")
    await zoe.tap("Come in")
    await in_view(zoe, "Play on from here", ".dock")
    await zoe.tap("Share")
    async with zoe.page.expect_download() as download:
        await zoe.page.get_by_role("link", name="Save the file").click()
    verify(str(await (await download.value).path()), digest)
