import shutil
from pathlib import Path

import pytest
from playwright.async_api import async_playwright

from tests.web.visitor import AXE, Visitors, launch


@pytest.fixture
async def visitors(site):
    """Real Chromium. No page may log an error, or ask another host for anything."""
    browsers = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    if not (path := next(browsers, None)) or not Path(AXE).exists():
        pytest.skip("the web client's tests need Chromium on the PATH, and axe-core from npm")
    async with async_playwright() as playwright, await launch(playwright, path) as browser:
        visitors = Visitors(browser, site.settings.port)
        yield visitors
        assert visitors.faults == []
