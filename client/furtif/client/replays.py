import asyncio

from furtif.client.address import Address
from furtif.client.connection import Connection
from furtif.client.pages import fetch
from furtif.protocol.limits import MAX_REPLAY_BYTES
from furtif.protocol.messages import Frame, Reel
from furtif.protocol.patches import values_of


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
    reply = await connection.insist("replay", replay=digest, seat=seat, start=start, light=True)
    reel = reply.reel
    assert reel
    # An older server knows nothing of `light`, and sends whole frames.
    frames = reel.frames or [Frame.model_validate(each) for each in values_of(reel.patches)]
    return reel.model_copy(update={"frames": frames, "patches": []})


def download(address: Address, digest: str) -> bytes:
    return fetch(address, f"replays/{digest}.json", MAX_REPLAY_BYTES + 1, "no_replay")
