"""Carries the outbox to the broker, and corrects what the broker has kept."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from aiomqtt import Client, Will
from paho.mqtt.subscribeoptions import SubscribeOptions

from furtif.server.mqtt.feed import topics
from furtif.server.mqtt.feed.outbox import Outbox
from furtif.server.mqtt.reconnecting import kept_connected
from furtif.server.mqtt.url import BrokerAddress
from furtif.server.runtime.public_rooms import FeedSink

log = logging.getLogger(__name__)

FLUSH_WITHIN = 2.0
ECHO_WITHIN = 10.0

_OFFLINE = topics.status(online=False)


@asynccontextmanager
async def published(address: BrokerAddress) -> AsyncIterator[FeedSink]:
    """The server must stop within the block, so that its rooms are taken off the broker."""
    outbox = Outbox()
    publisher = _Publisher(outbox, address.prefix)
    will = Will(f"{address.prefix}/{_OFFLINE.topic}", _OFFLINE.payload, _OFFLINE.qos, _OFFLINE.retain)
    async with kept_connected(address, will, publisher.work):
        yield outbox
        if outbox.connected:
            with suppress(TimeoutError):
                await asyncio.wait_for(publisher.flush(), FLUSH_WITHIN)


class _Publisher:
    def __init__(self, outbox: Outbox, prefix: str) -> None:
        self._outbox, self._prefix = outbox, prefix
        self._all_sent = asyncio.Event()

    async def flush(self) -> None:
        self._all_sent.clear()
        self._outbox.news.set()
        await self._all_sent.wait()

    async def work(self, client: Client) -> None:
        await client.subscribe(
            [
                (f"{self._prefix}/{topics.STATUS}", SubscribeOptions()),
                (f"{self._prefix}/{topics.EVERY_STATE}", SubscribeOptions(noLocal=True)),
            ]
        )
        with self._outbox.connection():
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._listen(client))
                tasks.create_task(self._speak(client))

    async def _speak(self, client: Client) -> None:
        while await self._outbox.news.wait():
            with self._outbox.batch() as batch:
                async with asyncio.TaskGroup() as tasks:
                    for each in batch:
                        topic = f"{self._prefix}/{each.topic}"
                        tasks.create_task(client.publish(topic, each.payload, each.qos, each.retain))
            if not self._outbox.due:
                self._all_sent.set()

    async def _listen(self, client: Client) -> None:
        # A broker drops what its ACL denies without a word, so the sign is that our status never comes back.
        complaint = "the MQTT broker does not pass the feed on: its ACL must let us read and write %s/#"
        no_echo = asyncio.get_running_loop().call_later(ECHO_WITHIN, log.warning, complaint, self._prefix)
        try:
            async for message in client.messages:
                if message.topic.value != f"{self._prefix}/{topics.STATUS}":
                    if message.retain:
                        self._outbox.found_retained(message.topic.value.split("/")[-2])
                elif message.payload != _OFFLINE.payload:
                    no_echo.cancel()
                elif not message.retain:
                    # The will of a server that crashed, which the broker has only now given up.
                    self._outbox.repeat_status()
        finally:
            no_echo.cancel()
