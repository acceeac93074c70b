"""Players on the smallest phone, and what they can read on it without scrolling."""

from playwright.async_api import expect

SMALL_PHONE = {"width": 320, "height": 568}

_IS_UNCOVERED = """(element) => {
    const { x, y, width, height } = element.getClientRects()[0];
    return element.contains(document.elementFromPoint(x + width / 2, y + height / 2));
}"""


def words(visitor, text):
    """With a dialog open, only its own words can be read. `#speech` is for screen readers."""
    return visitor.page.locator("dialog, #app:not(:has(dialog))").get_by_text(text)


async def is_readable(found):
    """It is whole on the screen, with nothing over it."""
    await expect(found).to_be_in_viewport(ratio=0.99)
    assert await found.evaluate(_IS_UNCOVERED), found


async def reads(visitor, text):
    await is_readable(words(visitor, text).first)


async def lacks(visitor, text):
    await expect(words(visitor, text)).to_have_count(0)


async def invited(visitors, code, name="Zoé", query="", **settings):
    return await visitors.arrive(f"?room={code}{query}", SMALL_PHONE, name, **settings)


async def from_home(visitors, code, **settings):
    """They type the code, so that Back leads to the home page."""
    zoe = await visitors.arrive(size=SMALL_PHONE, **settings)
    await zoe.page.locator("#name").fill("Zoé")
    await zoe.page.locator("#code").fill(code)
    await zoe.page.locator("#code").press("Enter")
    await zoe.page.locator(".waiting").wait_for()
    return zoe


async def plays_a_card(visitor):
    await visitor.page.locator(".held-card[aria-disabled=false]").first.click()
    await visitor.confirm.click()


async def seat_becomes(peer, name, **fields):
    """Waits until the room tells that peer so of the seat with that name."""

    def holds(info):
        return any(seat["name"] == name and fields.items() <= seat.items() for seat in info["seats"])

    await peer.state()
    await peer.sees("room", where=lambda info: info is peer.all("room")[-1] and holds(info))
