"""Runs one loaded room: it commits what the room records, and only then sends what the room says."""

import logging
import traceback
from collections.abc import Callable
from functools import partial
from typing import Literal

from furtif.protocol.errors import Refusal
from furtif.protocol.wire import Json
from furtif.server.room import records
from furtif.server.room.effects import Caller, Envelope, RoomEffects, error_message
from furtif.server.room.room import Room
from furtif.server.room.state import JournalMismatch
from furtif.server.runtime.changes import changes_of, count, plain_move
from furtif.server.runtime.public_rooms import UNLISTED, Snapshot
from furtif.server.runtime.refusals import room_broken, store_failed
from furtif.server.runtime.room_timer import RoomTimer
from furtif.server.runtime.services import Services
from furtif.server.store.interface import Change, StoreDamaged

log = logging.getLogger(__name__)

Ending = Literal["idle", "store_failed", "broken", "closed"]


def log_broken(code: str, error: Exception) -> None:
    """An exception's message may quote a hand or the seed, so only ours are logged."""
    cause = f": {error}" if isinstance(error, JournalMismatch | StoreDamaged) else ""
    stack = "".join(traceback.format_tb(error.__traceback__))
    log.error("room %s is stopped by %s%s\n%s", code, type(error).__name__, cause, stack)


class Runner:
    """What ties one `Room` to the store, the clock and the connections."""

    def __init__(self, room: Room, services: Services, on_end: Callable[[Room, Ending], None]) -> None:
        self.room, self._services, self._on_end = room, services, on_end
        self._timer = RoomTimer(room, services.ticks)
        self._unsent = 0
        """Effects that wait for a commit. Later ones queue behind them, even with nothing to store."""
        self._snapshot = UNLISTED
        self._stopped = False
        self._resumed_at = services.clock.resumed_at
        room.server_resumed(services.ticks.now())

    def run(self, step: Callable[[float], RoomEffects], caller: Caller | None = None) -> None:
        """`step` is one of the room's methods, lacking only the time."""
        room, services = self.room, self._services
        now = services.ticks.now()
        try:
            if services.clock.resumed_at > self._resumed_at:
                self._resumed_at = services.clock.resumed_at
                room.server_resumed(min(self._resumed_at, now))
            effects = step(now)
            changes = self._take_note(effects)
        except Exception as error:
            log_broken(room.code, error)
            services.delivery.deliver([caller.refused(room_broken())] if caller else [])
            self._send_away("broken", room_broken())
            return
        for job in effects.bot_jobs:
            services.bot_pool.think(job, partial(self._thought, job.prompt))
        if changes or self._unsent:
            self._unsent += 1
            services.commits.append(changes, partial(self._committed, effects, self._snapshot))
        else:
            self._send(effects, self._snapshot)
        self._timer.set(now, self._ring)

    def stop(self) -> None:
        self._stopped = True
        self._timer.cancel()
        self._services.seekers.pop(self.room.code, None)
        self._services.public_rooms.publish(self.room.code, UNLISTED)

    def close(self) -> None:
        self._send_away("closed", Refusal("no_room", "the server's operator has closed this room"))

    def _take_note(self, effects: RoomEffects) -> list[Change]:
        """Returns what to store, and does what need not wait for that, since it shows nobody anything."""
        services, room = self._services, self.room
        when = services.ticks.unix_time()
        if move := plain_move(room, effects, when):
            return [move]
        changes = changes_of(room, effects, when)
        self._snapshot = services.public_rooms.snapshot(room, effects, self._snapshot)
        if room.seeks_an_opponent:
            services.seekers[room.code] = None
        else:
            services.seekers.pop(room.code, None)
        if effects.no_show:
            services.no_shows.add(effects.no_show, services.clock.now())
        for record in effects.records:
            if isinstance(record, records.BotAdded) and record.level in room.state.game.slow_levels:
                services.bot_pool.warm_up(room.state.game.think_within)
        return changes

    def _thought(self, prompt: int, action: Json | None) -> None:
        if not self._stopped:
            self.run(partial(self.room.thought, prompt, action))

    def _committed(self, effects: RoomEffects, snapshot: Snapshot, durable: bool) -> None:
        self._unsent -= 1
        if durable:
            self._send(effects, snapshot)
            return
        replies = (each for each in effects.envelopes if "re" in each.message)
        self._services.delivery.deliver(
            each._replace(message=error_message(store_failed(), each.message["re"])) for each in replies
        )
        self._end("store_failed", store_failed())

    def _send(self, effects: RoomEffects, snapshot: Snapshot) -> None:
        self._services.delivery.deliver(effects.envelopes)
        count(self._services.counts, self.room, effects)
        if effects.places:
            self._services.ladder_followers.game_rated()
        if not self._stopped:
            self._services.public_rooms.publish(self.room.code, snapshot)

    def _ring(self) -> None:
        self._timer.cancel()
        now = self._services.ticks.now()
        if self.room.present or now < self._timer.unload_at:
            self.run(self.room.wake)
        elif self._unsent:
            self._timer.linger_again(now, self._ring)
        else:
            self._end("idle")

    def _send_away(self, why: Ending, refusal: Refusal) -> None:
        """`left` goes after the messages that wait for a commit, which would make the room reappear."""
        left = [Envelope({"type": "left", "room": self.room.code, "why": why}, list(self.room.present))]
        self._services.commits.append([], lambda _: self._services.delivery.deliver(left))
        self._end(why, refusal)

    def _end(self, ending: Ending, refusal: Refusal | None = None) -> None:
        if self._stopped:
            return
        self.stop()
        if refusal:
            self._services.delivery.deliver(caller.refused(refusal) for caller in self.room.abandon())
        self._on_end(self.room, ending)
