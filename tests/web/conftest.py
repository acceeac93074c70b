from pathlib import Path

import pytest
from playwright.async_api import async_playwright

from tests.web.visitor import AXE, Visitors, find_chromium, launch


@pytest.fixture
async def visitors(site):
    """Real Chromium. No page may log an error, or ask another host for anything."""
    if not (path := find_chromium()) or not Path(AXE).exists():
        pytest.skip("the web client's tests need Chromium on the PATH, and axe-core from npm")
    async with async_playwright() as playwright, await launch(playwright, path) as browser:
        visitors = Visitors(browser, site.settings.port)
        yield visitors
        assert visitors.faults == []
