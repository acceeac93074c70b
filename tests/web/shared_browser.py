"""One Chromium for a run of tests. Starting it and Playwright's driver costs more than many a test does."""

import asyncio
from contextlib import AsyncExitStack, contextmanager


class SharedBrowser:
    """Playwright's objects belong to the loop that made them, so the tests that use them share that too."""

    def __init__(self):
        self._runner = self._browser = self.playwright = None
        self._stack = AsyncExitStack()
        self._own_tasks = set()

    @contextmanager
    def runner(self):
        """For one test. As on a loop of its own, the tasks that it leaves behind are cancelled."""
        self._runner = self._runner or asyncio.Runner(loop_factory=asyncio.new_event_loop)
        yield self._runner
        self._runner.run(self._cancel_leftovers())

    async def get(self, launch):
        """`launch` takes Playwright, and is called unless the last test's browser is still alive."""
        from playwright.async_api import async_playwright

        if not (self._browser and self._browser.is_connected()):
            await self._stack.aclose()
            before = asyncio.all_tasks()
            self.playwright = await self._stack.enter_async_context(async_playwright())
            self._browser = await self._stack.enter_async_context(await launch(self.playwright))
            self._own_tasks = asyncio.all_tasks() - before
        return self._browser

    def close(self):
        if runner := self._runner:
            self._runner = self._browser = None
            with runner:
                runner.run(self._stack.aclose())

    async def _cancel_leftovers(self):
        leftovers = asyncio.all_tasks() - self._own_tasks - {asyncio.current_task()}
        for task in leftovers:
            task.cancel()
        await asyncio.gather(*leftovers, return_exceptions=True)
