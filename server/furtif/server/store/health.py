"""Whether the store takes writes now, found by trying one."""

import asyncio
import math

from furtif.server.clock import Clock
from furtif.server.store.group_commit import GroupCommit
from furtif.server.store.interface import Probe

TRUSTED_FOR = 1.0
ANSWER_WITHIN = 3.0


class Health:
    def __init__(self, commits: GroupCommit, clock: Clock) -> None:
        self._commits, self._clock = commits, clock
        self._verdict: asyncio.Future[bool] | None = None
        self._asked_at = -math.inf

    async def is_good(self) -> bool:
        """However often it is asked, it writes once a second at the most."""
        now = self._clock.now()
        if self._verdict is None or (self._verdict.done() and now >= self._asked_at + TRUSTED_FOR):
            self._verdict, self._asked_at = self._probe(now), now
        return await asyncio.shield(self._verdict) and not self._commits.is_failing

    def _probe(self, now: float) -> asyncio.Future[bool]:
        verdict: asyncio.Future[bool] = asyncio.get_running_loop().create_future()

        def settle(durable: bool = False) -> None:
            alarm.cancel()
            if not verdict.done():
                verdict.set_result(durable)

        alarm = self._clock.call_at(now + ANSWER_WITHIN, settle)
        self._commits.append([Probe()], settle)
        return verdict
