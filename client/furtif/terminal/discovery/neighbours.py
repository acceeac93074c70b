import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import NamedTuple

MAX_SERVERS = 32
CHECK_EVERY = 1.0
"""Seconds. A server that crashes does not withdraw its announcement, which lasts an hour."""


class Found(NamedTuple):
    name: str
    url: str
    announced: frozenset[str] = frozenset()
    """All its URLs."""


Check = Callable[[], Awaitable[Found | None]]


@dataclass
class _Neighbour:
    check: Check
    task: asyncio.Task[None] = field(init=False)
    checked: bool = False
    found: Found | None = None


class Neighbours:
    """The servers announced on the local network, and which of them answer."""

    def __init__(self) -> None:
        self._heard: dict[str, _Neighbour] = {}
        self._change = asyncio.Event()

    @property
    def servers(self) -> list[Found]:
        """A server that came back, or that has gained an address, may be heard under two labels."""
        found = [each.found for each in self._heard.values() if each.found]
        by_url = {
            each.url: each
            for each in found
            if not any(each.name == other.name and each.announced < other.announced for other in found)
        }
        return sorted(by_url.values(), key=lambda found: (found.name.casefold(), found.url))

    async def changed(self) -> None:
        self._change.clear()
        await self._change.wait()

    def hear(self, label: str, check: Check) -> None:
        if label in self._heard:
            self._heard[label].check = check
        elif self._make_room():
            neighbour = self._heard[label] = _Neighbour(check)
            neighbour.task = asyncio.create_task(self._follow(neighbour))

    def forget(self, label: str) -> None:
        if neighbour := self._heard.pop(label, None):
            neighbour.task.cancel()
            self._change.set()

    async def aclose(self) -> None:
        tasks = [each.task for each in self._heard.values()]
        for label in list(self._heard):
            self.forget(label)
        if tasks:
            await asyncio.wait(tasks)

    def _make_room(self) -> bool:
        silent = [label for label, each in self._heard.items() if each.checked and not each.found]
        if len(self._heard) >= MAX_SERVERS and silent:
            self.forget(silent[0])
        return len(self._heard) < MAX_SERVERS

    async def _follow(self, neighbour: _Neighbour) -> None:
        while True:
            found = await neighbour.check()
            if not neighbour.checked or found != neighbour.found:
                neighbour.checked, neighbour.found = True, found
                self._change.set()
            await asyncio.sleep(CHECK_EVERY)
