"""What the broker has yet to be told. It does no I/O, and its size does not depend on how long that takes."""

import asyncio
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice

from furtif.protocol.wire import Json
from furtif.server.mqtt.feed import topics
from furtif.server.mqtt.feed.topics import Publication
from furtif.server.runtime.public_rooms import MOST_LISTED

MOST_WAITING = 1000
"""Events, and as many results. Past that the oldest are dropped."""
BATCH = 100
"""Of each kind, in one turn of the loop."""


@dataclass(slots=True)
class _Room:
    entry: Json
    state: Publication
    events_told: int = 0


class Outbox:
    """The server's `FeedSink`. A retained topic is only marked as due, so a newer state replaces an older."""

    def __init__(self) -> None:
        self.news = asyncio.Event()
        """Set while something is due."""
        self.connected = False
        self._rooms: dict[str, _Room] = {}
        self._states_due: dict[str, None] = {}
        self._lobby_due = self._status_due = False
        self._events = deque[Publication](maxlen=MOST_WAITING)
        self._results = deque[Publication](maxlen=MOST_WAITING)

    @property
    def due(self) -> int:
        waiting = len(self._states_due) + len(self._events) + len(self._results)
        return waiting + self._lobby_due + self._status_due

    def follow(self, code: str, entry: Json | None, scene: Json | None, finished: bool) -> None:
        state = topics.state(code, scene)
        if entry is None:
            self._lobby_due |= self._rooms.pop(code, None) is not None
            self._state_is_due(code)
        elif scene:
            known = self._rooms.get(code)
            room = self._rooms[code] = _Room(entry, state, known.events_told if known else 0)
            self._lobby_due |= not known or known.entry != entry
            if not known or known.state != state:
                self._state_is_due(code)
            if scene["events"]:
                room.events_told += 1
                if self.connected:
                    self._events.append(topics.events(scene, room.events_told))
            if finished and scene["result"]:
                self._results.append(topics.result(scene, time.time()))
        self.news.set()

    def found_retained(self, code: str) -> None:
        """The broker holds a state for this room, perhaps from before an outage or a crash."""
        if code not in self._rooms:
            self._state_is_due(code)
            self.news.set()

    def repeat_status(self) -> None:
        self._status_due = True
        self.news.set()

    @contextmanager
    def connection(self) -> Iterator[None]:
        """The broker may have forgotten everything. Events are of the moment, and are not kept for it."""
        self.connected = self._lobby_due = True
        self._states_due = dict.fromkeys(self._rooms)
        self.repeat_status()
        try:
            yield
        finally:
            self.connected = False
            self._states_due.clear()
            self._events.clear()

    @contextmanager
    def batch(self) -> Iterator[list[Publication]]:
        """What to publish next. Its results come again unless the block ends well."""
        codes, results = list(islice(self._states_due, BATCH)), _take(self._results)
        batch = _take(self._events)
        for code in codes:
            del self._states_due[code]
            batch.append(self._rooms[code].state if code in self._rooms else topics.state(code, None))
        if self._lobby_due:
            newest = islice(reversed(self._rooms.values()), MOST_LISTED)
            batch.append(topics.lobby((room.entry for room in newest), len(self._rooms)))
        batch += results
        if self._status_due:
            batch.append(topics.status(online=True))
        self._lobby_due = self._status_due = False
        if not self.due:
            self.news.clear()
        try:
            yield batch
        except BaseException:
            self._results = deque([*results, *self._results], MOST_WAITING)
            raise

    def _state_is_due(self, code: str) -> None:
        if self.connected:
            self._states_due[code] = None


def _take(waiting: deque[Publication]) -> list[Publication]:
    return [waiting.popleft() for _ in range(min(BATCH, len(waiting)))]
