import asyncio

from furtif.client.address import Address
from furtif.client.connection import Connection
from furtif.client.pages import fetch
from furtif.protocol.limits import MAX_REPLAY_BYTES
from furtif.protocol.messages import Frame, Reel


class Replay:
    """A finished game on a server, with its frames and its file. Made by `Client.replay`."""

    def __init__(self, connection: Connection, digest: str, reel: Reel) -> None:
        self.digest = digest
        self.game, self.options, self.lineup = reel.game, reel.options, reel.lineup
        self.result, self.steps = reel.result, reel.steps
        self._connection = connection
        self._frames: dict[int | None, list[Frame]] = {None: list(reel.frames)}

    async def frames(self, seat: int | None = None) -> list[Frame]:
        """The deal, then each step: from a seat's eyes, or with all hands open."""
        frames = self._frames.setdefault(seat, [])
        while len(frames) <= self.steps:
            reel = await fetch_reel(self._connection, self.digest, seat, len(frames))
            frames[reel.start : reel.start + len(reel.frames)] = reel.frames
        return frames

    async def file(self) -> bytes:
        """What `furtif verify` and `furtif replay` read."""
        return await asyncio.to_thread(download, self._connection.address, self.digest)


async def fetch_reel(connection: Connection, digest: str, seat: int | None, start: int) -> Reel:
    reply = await connection.insist("replay", replay=digest, seat=seat, start=start)
    assert reply.reel
    return reply.reel


def download(address: Address, digest: str) -> bytes:
    return fetch(address, f"replays/{digest}.json", MAX_REPLAY_BYTES + 1, "no_replay")
