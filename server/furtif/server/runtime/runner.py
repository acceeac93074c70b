"""Runs one loaded room: stores what it records, only then sends its mail, and wakes it on time."""

import logging
import math
import traceback
from collections.abc import Callable
from functools import partial
from typing import Literal

from furtif.protocol.errors import Refusal
from furtif.protocol.replay import write_replay
from furtif.protocol.wire import Json
from furtif.server.clock import Alarm
from furtif.server.room import messages, records
from furtif.server.room.effects import Caller, Envelope, RoomEffects, error_message
from furtif.server.room.room import Room
from furtif.server.room.state import JournalMismatch
from furtif.server.runtime.services import Services
from furtif.server.store.interface import (
    Change,
    Entry,
    Material,
    Membership,
    Rated,
    StoreDamaged,
    StoredReplay,
    Summary,
)

log = logging.getLogger(__name__)

LINGER = 300.0
"""Seconds that a room with nobody connected stays loaded, and so keeps its clocks as they stood."""

Ending = Literal["idle", "store_failed", "broken", "closed"]


def store_failed() -> Refusal:
    return Refusal("store_failed", "the server cannot use its store; try again")


def room_broken() -> Refusal:
    return Refusal("room_broken", "this room has stopped on an error; the server's log has it")


def log_broken(code: str, error: Exception) -> None:
    """An exception's message may quote a hand or the seed, so only ours are logged."""
    cause = f": {error}" if isinstance(error, JournalMismatch | StoreDamaged) else ""
    stack = "".join(traceback.format_tb(error.__traceback__))
    log.error("room %s is stopped by %s%s\n%s", code, type(error).__name__, cause, stack)


class Runner:
    def __init__(self, room: Room, services: Services, on_end: Callable[[Room, Ending], None]) -> None:
        self.room = room
        self._services = services
        self._on_end = on_end
        self._unsent = 0
        """Outcomes that wait for a commit. Later ones queue behind them, even with nothing to store."""
        self._alarm: Alarm | None = None
        self._alarm_at = math.inf
        self._empty_since: float | None = None
        self._stopped = False
        self._entry: Json | None = None
        """The room's line in the lobby, as of the last outcome."""

    def run(self, step: Callable[[float], RoomEffects], caller: Caller | None = None) -> None:
        """`step` is one of the room's methods, lacking only the time."""
        now = self._services.clock.now()
        try:
            effects = step(now)
            changes = self._changes(effects)
            entry = messages.listing(self.room.code, self.room.state, self.room.present)
            is_news = self._services.feed and entry and (effects.records or entry != self._entry)
            scene = messages.scene(self.room.code, self.room.state, effects.events) if is_news else None
        except Exception as error:
            log_broken(self.room.code, error)
            self._break(caller)
            return
        self._entry = entry
        self._pass_on(effects)
        if changes or self._unsent:
            self._unsent += 1
            self._services.commits.append(changes, partial(self._committed, effects, entry, scene))
        else:
            self._send(effects, entry, scene)
        self._set_alarm(now)

    def keep_replay(self) -> None:
        self.run(lambda _: RoomEffects(replay=self.room.state.replay()))

    def stop(self) -> None:
        self._stopped = True
        if self._alarm:
            self._alarm.cancel()
        self._services.seekers.pop(self.room.code, None)
        self._list(None)

    def close(self) -> None:
        self._dismiss("closed")
        self._end("closed", Refusal("no_room", "the server's operator has closed this room"))

    def _changes(self, effects: RoomEffects) -> list[Change]:
        if not (effects.records or effects.replay):
            return []
        code, state, when = self.room.code, self.room.state, self._services.clock.unix_time()
        numbered = enumerate(effects.records, state.length - len(effects.records) + 1)
        changes: list[Change] = [Entry(code, number, when, records.encode(each)) for number, each in numbered]
        changes += [Membership(player, code, member) for player, member in effects.members.items()]
        digests = {each.material for each in effects.records if isinstance(each, records.NamesMaterial)}
        changes += [Material(digest, state.materials[digest]) for digest in digests if digest]
        if state.status != "playing" or not all(isinstance(each, records.Played) for each in effects.records):
            changes.append(Summary(code, state.status, when))
        if replay := effects.replay:
            changes.append(StoredReplay(replay["digest"], when, write_replay(replay), code))
        if effects.places:
            changes.append(Rated(effects.places))
        return changes

    def _committed(self, effects: RoomEffects, entry: Json | None, scene: Json | None, durable: bool) -> None:
        self._unsent -= 1
        if durable:
            self._send(effects, entry, scene)
            return
        replies = (envelopes for envelopes in effects.envelopes if "re" in envelopes.message)
        self._services.delivery.deliver(
            envelopes._replace(message=error_message(store_failed(), envelopes.message["re"]))
            for envelopes in replies
        )
        self._end("store_failed", store_failed())

    def _send(self, effects: RoomEffects, entry: Json | None, scene: Json | None) -> None:
        self._services.delivery.deliver(effects.envelopes)
        self._count(effects)
        if not self._stopped:
            self._list(entry, scene, bool(effects.replay))

    def _list(self, entry: Json | None, scene: Json | None = None, finished: bool = False) -> None:
        changed = self._services.public_rooms.update(self.room.code, entry)
        if (feed := self._services.feed) and (scene or changed):
            feed.follow(self.room.code, entry, scene, finished)

    def _count(self, effects: RoomEffects) -> None:
        counts, about = self._services.counts, {"room": self.room.code, "game": self.room.state.game.name}
        for record in effects.records:
            if isinstance(record, records.Played):
                counts[f"actions_by_{record.by}"] += 1
            elif isinstance(record, records.Started):
                counts["games_started"] += 1
                log.info("game started", extra=about)
        if effects.replay and effects.records:
            counts["games_finished"] += 1
            log.info("game finished", extra=about)

    def _pass_on(self, effects: RoomEffects) -> None:
        """What need not wait for the commit, since it shows nobody anything."""
        services, room = self._services, self.room
        if room.seeks_an_opponent:
            services.seekers[room.code] = None
        else:
            services.seekers.pop(room.code, None)
        for job in effects.bot_jobs:
            services.bot_pool.think(job, partial(self._thought, job.prompt))
        if any(
            isinstance(each, records.BotAdded) and each.level in room.state.game.slow_levels
            for each in effects.records
        ):
            services.bot_pool.warm_up()

    def _thought(self, prompt: int, action: Json | None) -> None:
        if not self._stopped:
            self.run(partial(self.room.thought, prompt, action))

    def _break(self, caller: Caller | None) -> None:
        self._services.delivery.deliver([caller.refused(room_broken())] if caller else [])
        self._dismiss("broken")
        self._end("broken", room_broken())

    def _dismiss(self, why: Ending) -> None:
        """Behind the mail that still waits for its commit, which would otherwise bring the room back."""
        gone = [Envelope({"type": "left", "room": self.room.code, "why": why}, list(self.room.present))]
        self._services.commits.append([], lambda _: self._services.delivery.deliver(gone))

    def _end(self, ending: Ending, refusal: Refusal | None = None) -> None:
        if self._stopped:
            return
        self.stop()
        if refusal:
            self._services.delivery.deliver(caller.refused(refusal) for caller in self.room.abandon())
        self._on_end(self.room, ending)

    def _set_alarm(self, now: float) -> None:
        if self.room.present:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = now
        when = self.room.next_wake if self._empty_since is None else self._leaves_at(self._empty_since)
        # An alarm that rings too early only sets itself again, which costs less than moving it each time.
        if self._alarm and not self._alarm_at <= when < math.inf:
            self._alarm.cancel()
            self._alarm = None
        if self._alarm is None and when < math.inf:
            self._alarm, self._alarm_at = self._services.clock.call_at(when, self._ring), when

    def _leaves_at(self, empty_since: float) -> float:
        """Nobody can come back to the clocks of a room that all have left."""
        return empty_since + (LINGER if self.room.state.members() else 1)

    def _ring(self) -> None:
        self._alarm = None
        now = self._services.clock.now()
        if self._empty_since is None or now < self._leaves_at(self._empty_since):
            self.run(self.room.wake)
        elif self._unsent:
            self._empty_since = None
            self._set_alarm(now)
        else:
            self._end("idle")
