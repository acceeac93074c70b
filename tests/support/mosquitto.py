"""A real broker on a free loopback port, started by the script that Compose runs."""

import asyncio
import json
import signal
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from typing import NamedTuple

import aiomqtt

from furtif.server.mqtt.url import BrokerAddress
from tests.support.programs import DEPLOY, PATIENCE, Process, free_port, program

PASSWORDS = {"MQTT_SERVER_PASSWORD": "s3cretOfTheServer", "MQTT_READER_PASSWORD": "s3cretOfTheReader"}
_VARIABLES = {"furtif": "MQTT_SERVER_PASSWORD", "reader": "MQTT_READER_PASSWORD"}


class Heard(NamedTuple):
    topic: str
    body: dict | None
    retained: bool


class Subscriber:
    """Keeps all that it is sent, which must be JSON or empty."""

    def __init__(self, client):
        self.client, self.inbox = client, []
        self._news = asyncio.Event()

    async def read(self):
        with suppress(aiomqtt.MqttError):
            async for message in self.client.messages:
                body = json.loads(message.payload) if message.payload else None
                self.inbox.append(Heard(message.topic.value, body, bool(message.retain)))
                self._news.set()

    def all(self, topic):
        return [each.body for each in self.inbox if each.topic == topic]

    async def until(self, condition):
        try:
            async with asyncio.timeout(PATIENCE):
                while not (value := condition()):
                    self._news.clear()
                    await self._news.wait()
        except TimeoutError:
            raise AssertionError(f"never came about, after {self.inbox[-5:]}") from None
        return value

    async def sees(self, topic, **fields):
        """The topic's latest body, once it has these fields."""

        def latest():
            body = (self.all(topic) or [None])[-1]
            return body and fields.items() <= body.items() and body

        return await self.until(latest)

    async def sees_cleared(self, topic):
        await self.until(lambda: self.all(topic)[-1:] == [None])


class Mosquitto:
    """Its users are `furtif` and `reader`. It forgets everything when it stops."""

    def __init__(self, folder, environment, command):
        self.port, self.process = free_port(), None
        self._command, self._clients = command, AsyncExitStack()
        self._environment = {**environment, "TMPDIR": str(folder), "MQTT_LISTENER": f"{self.port} 127.0.0.1"}

    def url(self, user="furtif"):
        return f"mqtt://{user}:{self._environment[_VARIABLES[user]]}@127.0.0.1:{self.port}"

    @property
    def address(self):
        return BrokerAddress.parse(self.url())

    async def start(self):
        self.process = await Process.start(*self._command, environment=self._environment)
        await self.process.says(" running")

    async def stop(self):
        """A signal that comes just after it says that it is running can be lost, so it is sent again."""
        stopping = asyncio.create_task(self.process.stop())
        while not (await asyncio.wait([stopping], timeout=0.5))[0]:
            self.process.signal(signal.SIGTERM)
        await stopping

    async def kill(self):
        await self.process.kill()

    def freeze(self):
        """Its sockets stay open, and new ones are accepted, but nothing is read or answered."""
        self.process.signal(signal.SIGSTOP)

    def thaw(self):
        self.process.signal(signal.SIGCONT)

    def client(self, user="reader"):
        password = self._environment[_VARIABLES[user]]
        return aiomqtt.Client("127.0.0.1", self.port, username=user, password=password)

    async def subscriber(self, topic="#", user="reader"):
        """It does not come back after a stop."""
        subscriber = Subscriber(await self._clients.enter_async_context(self.client(user)))
        self._clients.callback(asyncio.create_task(subscriber.read()).cancel)
        await subscriber.client.subscribe(topic)
        return subscriber

    async def retained(self):
        """What a newcomer to `#` is handed, by topic."""
        async with self.client() as client:
            await client.subscribe("#")
            await client.unsubscribe("#")  # answered after all that the subscription brought
            messages = [await anext(client.messages) for _ in range(len(client.messages))]
        return {each.topic.value: json.loads(each.payload) for each in messages if each.retain}

    async def aclose(self):
        if self.process:
            self.thaw()
            try:
                await self._clients.aclose()
            finally:
                await self.kill()


@asynccontextmanager
async def mosquitto(folder, environment=PASSWORDS, command=("sh", DEPLOY / "mosquitto.sh")):
    program("mosquitto")
    program("mosquitto_passwd")
    broker = Mosquitto(folder, environment, command)
    try:
        await broker.start()
        yield broker
    finally:
        await broker.aclose()
