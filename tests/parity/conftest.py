"""Python and JavaScript do some jobs twice. Here each is held to the same JSON files."""

from pathlib import Path

import pytest

from tests.web.conftest import visitors  # noqa: F401


@pytest.fixture
async def in_the_browser(visitors):  # noqa: F811
    """Calls a function of browser.js on each case, in Chromium, with the modules that the server serves."""

    async def call(function, cases, language="en"):
        page = (await visitors.arrive(locale=language)).page
        await page.route(
            "**/parity.js", lambda route: route.fulfill(path=Path(__file__).with_name("browser.js"))
        )
        script = "async ([name, cases]) => cases.map((await import('/parity.js'))[name])"
        return await page.evaluate(script, [function, cases])

    return call
