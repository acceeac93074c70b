"""A TCP relay between a client and the test's server, which can lose what is sent and cut the line."""

import asyncio
from contextlib import asynccontextmanager, suppress


class Relay:
    def __init__(self, port):
        self._port = port
        self._writers = []
        self._frozen = set()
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
        far_reader, far_writer = await asyncio.open_connection("127.0.0.1", self._port)
        self._writers += [writer, far_writer]
        await asyncio.gather(
            self._pump(reader, far_writer, "requests"), self._pump(far_reader, writer, "replies")
        )

    async def _pump(self, reader, writer, direction):
        with suppress(OSError):
            while data := await reader.read(65536):
                if self.loses == direction or writer in self._frozen:
                    self.lost.set()
                else:
                    writer.write(data)
        writer.close()


@asynccontextmanager
async def relay_to(site):
    relay = Relay(site.settings.port)
    async with await asyncio.start_server(relay._serve, "127.0.0.1", 0) as server:
        relay.address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        try:
            yield relay
        finally:
            relay.cut()
