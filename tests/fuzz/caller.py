"""One request at a time to a simulated server, whose every message is held to its model."""

from tests.simulation.host import Connection
from tests.support.wire import hold_to_model


class Caller:
    def __init__(self, host, codec):
        self.codec, self.prompt = codec, None
        self._host, self._connection = host, Connection(host, codec)

    async def ask(self, kind, **fields):
        self._connection.send({"type": kind, "id": 1, **fields})
        return await self._reply()

    def close(self):
        self._connection.close()

    async def ask_with(self, frame):
        self._connection.send_frame(frame)
        return await self._reply()

    async def _reply(self):
        await self._host.drain()
        if not (replies := self._replies()):
            self._host.clock.advance(9)  # a deal and a race hold their replies
            await self._host.drain()
            replies = self._replies()
        assert len(replies) == 1, f"a request got {len(replies)} replies"
        return replies[0]

    def _replies(self):
        frames, self._connection.outbox = self._connection.outbox, []
        messages = [hold_to_model(self.codec.decode(frame)) for frame in frames]
        for message in messages:
            if message["type"] == "state":
                self.prompt = message["prompt"]
        return [message for message in messages if "re" in message]
