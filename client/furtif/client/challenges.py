"""Keeps track of a client's challenges, sent and received."""

import asyncio
import time

from furtif.client.errors import Refused
from furtif.protocol.messages import Challenge

_WORD_WITHIN = 5.0
"""Seconds after a challenge's time is up. A server that has restarted says nothing more of it."""
_KEPT_FOR = 120.0


class Challenges:
    def __init__(self) -> None:
        self._latest: dict[str, tuple[Challenge, float]] = {}
        """By id, with when each expires."""
        self._changed = asyncio.Event()

    def take(self, challenge: Challenge) -> None:
        now = time.monotonic()
        self._latest = {id: each for id, each in self._latest.items() if now < each[1] + _KEPT_FOR}
        self._latest[challenge.challenge] = challenge, now + challenge.ms_left / 1000
        self._changed.set()
        self._changed = asyncio.Event()

    def forget(self) -> None:
        """The connection is lost. The server tells again of those that still stand."""
        self._latest = {id: each for id, each in self._latest.items() if each[0].status != "open"}

    def open_to(self, player: str) -> list[Challenge]:
        now = time.monotonic()
        return [
            challenge.model_copy(update={"ms_left": round(1000 * (expires - now))})
            for challenge, expires in self._latest.values()
            if challenge.status == "open" and challenge.opponent.player == player and now < expires
        ]

    async def room_of(self, id: str) -> str:
        """Once it is accepted. Raises `Refused`, with its status for a code, if it is not."""
        loop = asyncio.get_running_loop()
        try:
            async with asyncio.timeout(None) as deadline:
                while id not in self._latest or self._latest[id][0].status == "open":
                    if id in self._latest:
                        deadline.reschedule(
                            loop.time() + self._latest[id][1] - time.monotonic() + _WORD_WITHIN
                        )
                    elif deadline.when() is None:
                        deadline.reschedule(loop.time() + _KEPT_FOR)
                    await self._changed.wait()
        except TimeoutError:
            raise Refused("expired", "the challenge got no answer in time") from None
        challenge = self._latest[id][0]
        if challenge.room:
            return challenge.room
        name = challenge.opponent.name
        causes = {"declined": f"{name} declined the challenge", "expired": f"{name} did not answer in time"}
        raise Refused(challenge.status, causes.get(challenge.status, "the challenge was withdrawn"))
