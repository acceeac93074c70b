from functools import partial
from pathlib import Path

import pytest

from tests.web.visitor import AXE, Visitors, find_chromium, launch


@pytest.fixture
async def visitors(site, shared_browser):
    """Real Chromium, in contexts of this test's own. No page may log an error, or ask another host."""
    if not (path := find_chromium()) or not Path(AXE).exists():
        pytest.skip("the web client's tests need Chromium on the PATH, and axe-core from npm")
    browser = await shared_browser.get(partial(launch, path=path))
    visitors = Visitors(browser, site.settings.port)
    try:
        yield visitors
        assert visitors.faults == []
    finally:
        for context in browser.contexts:
            await context.close()
