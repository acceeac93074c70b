"""Notifications, the wake lock and the share sheet, which only a secure page has."""

import asyncio
import shutil

import pytest
from playwright.async_api import expect

from furtif.server.transport.proxies import ProxySettings
from tests.support.programs import PATIENCE, program
from tests.web.visitor import Visitors

PHONE = {"width": 360, "height": 640}
OFFER = "Notify me when a friend sits down, or it is my turn"
TAP = "REST · Tap to go back to the table."

# A headless page is always visible, and has no share sheet. Its wake locks are real, and are only noted.
DEVICE = """
window.locks = [];
window.shared = [];
window.setHidden = (value) => {
    Object.defineProperty(document, "hidden", { value, configurable: true });
    document.dispatchEvent(new Event("visibilitychange"));
};
if (isSecureContext) {
    const request = navigator.wakeLock.request.bind(navigator.wakeLock);
    navigator.wakeLock.request = (type) => request(type).then((lock) => (locks.push(lock), lock));
    navigator.share = async (data) => void shared.push(data);
}"""
# It waits its turn among the worker's messages, so as not to look while one is being shown.
SHOWN = """async () => {
    const shown = done.then(() => registration.getNotifications());
    done = shown.then(() => {});
    return (await shown).map(({ title, body }) => [title, body]);
}"""
TAP_IT = """async () => {
    const [notification] = await registration.getNotifications();
    const event = new NotificationEvent("notificationclick", { notification });
    const asked = [];
    // Browsers allow these two only in a real tap.
    WindowClient.prototype.focus = async () => asked.push("focus");
    clients.openWindow = async (address) => asked.push(address);
    await new Promise((resolve) => ((event.waitUntil = resolve), dispatchEvent(event)));
    return asked;
}"""


async def comes_to(where, script, wanted):
    """`where` is a page or a worker."""
    found = None
    try:
        async with asyncio.timeout(PATIENCE):
            while (found := await where.evaluate(script)) != wanted:
                await where.evaluate("new Promise((resolve) => setTimeout(resolve, 20))")
    except TimeoutError:
        raise AssertionError(f"{script} is {found}, not {wanted}") from None


async def hide(visitor, is_hidden=True):
    await visitor.page.evaluate("setHidden", is_hidden)


async def with_a_device(visitors, **settings):
    visitor = await visitors.arrive(size=PHONE, **settings)
    await visitor.page.context.add_init_script(DEVICE)
    await visitor.page.reload()
    return visitor


async def serve_securely(site, visitors):
    """Browsers trust loopback as they do `https`."""
    visitors.address = f"http://localhost:{site.settings.port}/cards"
    await site.restart(proxy=ProxySettings(visitors.address))


@pytest.fixture
async def in_full_chromium(site, visitors, shared_browser):
    """The headless shell has no notifications."""
    path = shutil.which("chromium-browser") or shutil.which("google-chrome") or program("chromium")
    flags = ["--no-proxy-server", "--disable-background-networking"]
    async with await shared_browser.playwright.chromium.launch(executable_path=path, args=flags) as browser:
        visitors = Visitors(browser, site.settings.port)
        yield visitors
        assert visitors.faults == []


async def test_a_player_who_asks_is_called_back_to_a_hidden_page(site, in_full_chromium):
    visitors = in_full_chromium
    await serve_securely(site, visitors)
    zoe = await with_a_device(visitors, permissions=["notifications"])
    context = zoe.page.context
    await zoe.invites_friends("rest")
    code = zoe.code
    await zoe.room("room.ask('configure', {options: {pace: 'instant'}})")
    await expect(zoe.page.get_by_role("button", name=OFFER)).to_be_in_viewport(ratio=1)
    await zoe.is_presentable("notification-offer")
    assert context.service_workers == []
    async with context.expect_event("serviceworker") as started:
        await zoe.tap(OFFER)
    worker = await started.value
    await zoe.sees("You will be notified while this page stays open.")
    assert await worker.evaluate("registration.scope") == f"{visitors.address}/"
    # What is shown is also counted, so that a notification too many cannot be replaced unnoticed.
    await worker.evaluate("""() => {
        const show = registration.showNotification.bind(registration);
        [self.titles, self.asked] = [[], []];
        addEventListener("message", ({ data }) => asked.push(data.notification?.title));
        registration.showNotification = (title, options) => (titles.push(title), show(title, options));
    }""")

    async def sits(name):
        peer = await site.player(name)
        await peer.ok("join", room=code)
        await zoe.sees(name)
        return peer

    async def tabs_in_view(count):
        await comes_to(worker, "navigator.locks.query().then(({ held }) => held.length)", count)

    # Nobody is called to a room that one of their tabs shows, and two hidden tabs ring once.
    ana = await sits("Ana")
    twin = await visitors.new_tab(context, f"?room={code}")
    await twin.until("room.me")
    await tabs_in_view(2)
    await hide(zoe)
    bob = await sits("Bob")
    await twin.sees("Bob")
    await comes_to(worker, "asked.includes('Bob sits down.') && done.then(() => titles)", [])
    await hide(twin)
    await tabs_in_view(0)
    await zoe.room("room.ask('add_bot', {level: 'easy'})")
    cleo = await sits("<b>Cleo")
    await comes_to(worker, SHOWN, [["<b>Cleo sits down.", TAP]])
    await comes_to(worker, "asked.filter((title) => title?.includes('Cleo')).length", 2)
    await twin.page.close()
    await hide(zoe, False)
    await comes_to(worker, SHOWN, [])

    # A turn's notification lasts as long as the turn.
    await hide(zoe)
    await tabs_in_view(0)
    await zoe.room("room.ask('start')")
    await comes_to(worker, SHOWN, [["Your turn", TAP]])
    await ana.ok("pause")
    await comes_to(worker, SHOWN, [])

    # A tap leads to the room, wherever the tab has gone meanwhile, and to a new tab if it is closed.
    await zoe.page.goto(f"{visitors.address}/")
    await zoe.sees("My games")
    await hide(zoe)
    await bob.ok("resume")
    await comes_to(worker, SHOWN, [["Your turn", TAP]])
    assert await worker.evaluate(TAP_IT) == ["focus"]
    await zoe.page.wait_for_url(f"**/cards/?room={code}")
    await cleo.ok("pause")
    await zoe.until("room.state.paused")
    await cleo.ok("resume")
    await comes_to(worker, SHOWN, [["Your turn", TAP]])
    await zoe.page.goto(f"{visitors.address}/healthz")
    await zoe.page.close()
    await comes_to(worker, "clients.matchAll({includeUncontrolled: true}).then((all) => all.length)", 0)
    assert await worker.evaluate(TAP_IT) == [f"{visitors.address}/?room={code}"]

    zoe = await visitors.new_tab(context)
    await zoe.tap("Settings")
    setting = zoe.page.get_by_role("group", name="A notification when")
    await setting.get_by_role("button", name="no", pressed=False).click()
    await zoe.page.goto(f"{visitors.address}/?room={code}")
    await zoe.until("room.prompt")
    await hide(zoe)
    await ana.ok("pause")
    await zoe.until("room.state.paused")
    await ana.ok("resume")
    await zoe.until("room.prompt")
    assert await worker.evaluate("done.then(() => titles)") == ["<b>Cleo sits down.", *["Your turn"] * 3]

    manifest = await (await context.new_cdp_session(zoe.page)).send("Page.getAppManifest")
    assert (manifest["errors"], manifest["manifest"]["startUrl"]) == ([], f"{visitors.address}/")


async def test_the_link_is_shared_and_the_screen_stays_on_while_a_game_is_in_view(site, visitors):
    await serve_securely(site, visitors)
    await site.restart(proxy=ProxySettings("https://cards.example/cards"))
    zoe = await with_a_device(visitors, permissions=["screen-wake-lock"], locale="fr")
    page, held = zoe.page, "locks.map((lock) => !lock.released)"
    await page.clock.install()
    await zoe.invites_friends("rest")
    await zoe.tap("Partager")
    link = f"https://cards.example/cards/?room={zoe.code}"
    assert await page.evaluate("shared") == [{"text": "Viens jouer à REST avec moi\xa0!", "url": link}]
    for failure, label in (("AbortError", "Copier"), ("NotAllowedError", "Copié")):
        await page.evaluate(
            f"() => {{ navigator.share = () => Promise.reject(new DOMException('', '{failure}')) }}"
        )
        await zoe.tap("Partager")
        await expect(page.locator(".link + .row button:first-child")).to_have_text(label)
    await zoe.is_presentable("share")

    ana = await site.player()
    await ana.ok("join", room=zoe.code)
    assert await page.evaluate(held) == []
    await zoe.room("room.ask('start')")
    await comes_to(page, held, [True])
    await hide(zoe)
    await comes_to(page, held, [False])
    await hide(zoe, False)
    await comes_to(page, held, [False, True])
    await ana.ok("pause")
    await comes_to(page, held, [False, False])
    await ana.ok("resume")
    await comes_to(page, held, [False, False, True])
    await page.clock.fast_forward("10:01")
    await comes_to(page, held, [False, False, False])
    await ana.act()
    await comes_to(page, held, [False, False, False, True])


async def test_a_refusal_is_explained_and_a_declined_offer_stays_away(site, visitors):
    await serve_securely(site, visitors)
    zoe = await visitors.arrive(size=PHONE)
    await zoe.page.context.add_init_script("""window.Notification = {
        permission: "default",
        requestPermission: async () => (Notification.permission = "denied"),
    }""")
    await zoe.page.reload()
    await zoe.tap("Quick match")
    await zoe.page.locator("dialog input").fill("Zoé")
    await zoe.page.keyboard.press("Enter")
    await zoe.tap(OFFER)
    await zoe.sees("Your browser blocks this site's notifications.")
    await zoe.tap("Settings")
    await expect(zoe.page.locator("dialog")).to_contain_text("Allow them in its site settings")
    await zoe.is_presentable("notifications-blocked")
    await zoe.page.reload()
    await zoe.tap("No notifications")
    await zoe.page.reload()
    await zoe.sees("Looking for")
    await expect(zoe.page.get_by_role("button", name=OFFER)).to_have_count(0)


async def test_on_plain_http_none_of_it_shows(visitors):
    zoe = await with_a_device(visitors)
    await zoe.invites_friends("rest")
    await zoe.tap("Settings")
    await zoe.sees("Sounds")
    shown = await zoe.page.locator("#app").text_content()
    assert "Copy" in shown and "Share" not in shown and "notif" not in shown.lower()
