"""A bare websocket client, which keeps all that it is sent."""

import asyncio
import itertools
from contextlib import suppress

from websockets import ConnectionClosed
from websockets.asyncio.client import connect

from furtif.protocol.codec import CODECS
from tests.support.wire import hold_to_model


class Peer:
    room = None

    @classmethod
    async def open(cls, address, encoding="json", **settings):
        self = cls()
        self.codec = CODECS[encoding]
        url = f"ws{address.removeprefix('http')}/ws"
        self.socket = await connect(url, subprotocols=[self.codec.subprotocol], proxy=None, **settings)
        self.inbox = []
        self._ids = itertools.count(1)
        self._news = asyncio.Event()
        self._reader = asyncio.create_task(self._read())
        return self

    async def _read(self):
        try:
            with suppress(ConnectionClosed):
                async for frame in self.socket:
                    self.inbox.append(hold_to_model(self.codec.decode(frame)))
                    self._news.set()
        finally:
            self._news.set()

    async def close(self):
        await self.socket.close()
        await self._reader

    async def sees(self, kind=None, since=0, where=lambda _: True, **fields):
        """The first such message, once it has come."""
        fields |= {"type": kind} if kind else {}
        async with asyncio.timeout(20):
            while True:
                for message in self.inbox[since:]:
                    if all(message.get(key, ...) == value for key, value in fields.items()) and where(
                        message
                    ):
                        return message
                since = len(self.inbox)
                if self._reader.done():
                    raise self._reader.exception() or ConnectionError(f"closed, waiting for {fields}")
                self._news.clear()
                await self._news.wait()

    def all(self, kind):
        return [message for message in self.inbox if message["type"] == kind]

    async def send(self, kind, **fields):
        """Returns the request's id, without waiting for its reply."""
        message = {
            "type": kind,
            "id": next(self._ids),
            **({"room": self.room} if self.room else {}),
            **fields,
        }
        await self.socket.send(self.codec.encode(message), text=self.codec.text)
        return message["id"]

    async def ask(self, kind, **fields):
        since = len(self.inbox)
        return await self.sees(since=since, re=await self.send(kind, **fields))

    async def ok(self, kind, **fields):
        reply = await self.ask(kind, **fields)
        assert reply["type"] == "ok", reply
        if kind == "hello":
            self.token, self.player = reply["token"], reply["player"]
        self.room = reply.get("room", self.room)
        return reply

    async def code(self, kind, **fields):
        """The error's code, or "ok"."""
        return (await self.ask(kind, **fields)).get("code", "ok")

    async def state(self):
        reply = await self.ask("sync")
        assert reply["type"] == "state", reply
        return {key: value for key, value in reply.items() if key != "re"}

    async def info(self):
        await self.state()
        return self.all("room")[-1]

    async def act(self, action=None):
        """Answers the open prompt, by default with its first legal action."""
        prompt = (await self.state())["prompt"]
        return await self.ok("act", prompt=prompt["id"], action=action or prompt["legal"][0])


async def finish(*peers, rng):
    """Plays the peers' seats at random until the game ends. Any bots must be instant."""
    for _ in range(2000):
        for peer in peers:
            state = await peer.state()
            if state["result"]:
                return state
            if prompt := state["prompt"]:
                await peer.ok("act", prompt=prompt["id"], action=rng.choice(prompt["legal"]))
    raise AssertionError("the game does not end")
