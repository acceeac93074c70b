"""A TCP relay in front of the test's server, which can delay or lose what is sent, and cut the line."""

import asyncio
from collections import deque
from contextlib import asynccontextmanager, suppress


class Relay:
    def __init__(self, port):
        self._port = port
        self._writers = []
        self._frozen = set()
        self.delay = 0.0
        """Seconds, each way."""
        self.loses = None
        """`"requests"` or `"replies"`."""
        self.lost = asyncio.Event()

    def freeze(self):
        """The open connections carry nothing more, and never close. New ones work."""
        self._frozen.update(self._writers)

    def cut(self):
        self.loses = None
        while self._writers:
            self._writers.pop().transport.abort()

    async def _serve(self, reader, writer):
        try:
            far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
        except ConnectionError:  # the server is restarting
            writer.transport.abort()
            return
        self._writers += [writer, far_writer]
        await asyncio.gather(
            self._pump(reader, far_writer, "requests"), self._pump(far_reader, writer, "replies")
        )

    async def _pump(self, reader, writer, direction):
        loop, on_the_way = asyncio.get_running_loop(), deque()

        def arrive():
            data = on_the_way.popleft()
            if not data:
                writer.close()
            elif not writer.is_closing():
                writer.write(data)

        def send(data):
            on_the_way.append(data)
            if self.delay:
                loop.call_later(self.delay, arrive)
            else:
                arrive()

        with suppress(OSError):
            while data := await reader.read(65536):
                if self.loses == direction or writer in self._frozen:
                    self.lost.set()
                else:
                    send(data)
        send(b"")


def relay_to(site):
    return relay_to_port(site.settings.port)


@asynccontextmanager
async def relay_to_port(port):
    relay = Relay(port)
    async with await asyncio.start_server(relay._serve, "127.0.0.1", 0) as server:
        relay.port = server.sockets[0].getsockname()[1]
        relay.address = f"127.0.0.1:{relay.port}"
        try:
            yield relay
        finally:
            relay.cut()
