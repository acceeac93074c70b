import asyncio
import logging
from contextlib import AsyncExitStack

import pytest

from furtif.server.mqtt.feed.publishing import published
from tests.support.mosquitto import mosquitto
from tests.support.programs import PATIENCE


@pytest.fixture
async def broker(tmp_path):
    async with mosquitto(tmp_path) as broker:
        yield broker


@pytest.fixture
async def publish(site, broker):
    """Starts the site again with a feed, and gives what stops both."""
    async with AsyncExitStack() as stack:

        async def publish(address=broker.address):
            await site.restart(feed=await stack.enter_async_context(published(address)))
            stack.push_async_callback(site.stop)
            return stack.aclose

        yield publish


@pytest.fixture
def warned(caplog):
    """Waits until a line with that text has been logged."""
    news = asyncio.Event()
    bell = logging.Handler()
    bell.emit = lambda _: news.set()

    async def warned(text):
        async with asyncio.timeout(PATIENCE):
            while text not in caplog.text:
                news.clear()
                await news.wait()

    logging.getLogger("furtif").addHandler(bell)
    yield warned
    logging.getLogger("furtif").removeHandler(bell)
