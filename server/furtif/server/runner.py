"""Runs one loaded room: stores what it records, only then sends its mail, and wakes it on time."""

import logging
import math
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

from furtif.protocol.errors import Refusal
from furtif.protocol.replay import write_replay
from furtif.protocol.wire import Json
from furtif.server.clock import Alarm, Clock
from furtif.server.directory import Directory
from furtif.server.journal import Journal
from furtif.server.post import Post
from furtif.server.room import records, telling
from furtif.server.room.mail import Caller, Mail, Outcome, error_message
from furtif.server.room.room import Room
from furtif.server.room.table import JournalMismatch
from furtif.server.store.interface import Change, Entry, Kept, Material, Membership, StoreDamaged, Summary

log = logging.getLogger(__name__)

LINGER = 300.0
"""Seconds that a room with nobody connected stays loaded, and so keeps its clocks as they stood."""

Ending = Literal["idle", "store_failed", "broken"]


def store_failed() -> Refusal:
    return Refusal("store_failed", "the server cannot use its store; try again")


def room_broken() -> Refusal:
    return Refusal("room_broken", "this room has stopped on an error; the server's log has it")


def log_broken(code: str, error: Exception) -> None:
    """An exception's message may quote a hand or the seed, so only ours are logged."""
    cause = f": {error}" if isinstance(error, JournalMismatch | StoreDamaged) else ""
    stack = "".join(traceback.format_tb(error.__traceback__))
    log.error("room %s is stopped by %s%s\n%s", code, type(error).__name__, cause, stack)


@dataclass(frozen=True, slots=True)
class Services:
    clock: Clock
    journal: Journal
    post: Post
    directory: Directory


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

    def run(self, step: Callable[[float], Outcome], caller: Caller | None = None) -> None:
        """`step` is one of the room's methods, lacking only the time."""
        now = self._services.clock.now()
        try:
            outcome = step(now)
            changes = self._changes(outcome)
            entry = telling.listing(self.room.code, self.room.table, self.room.present)
        except Exception as error:
            log_broken(self.room.code, error)
            self._break(caller)
            return
        if changes or self._unsent:
            self._unsent += 1
            self._services.journal.append(changes, partial(self._committed, outcome, entry))
        else:
            self._send(outcome, entry)
        self._set_alarm(now)

    def keep_replay(self) -> None:
        self.run(lambda _: Outcome(replay=self.room.table.replay()))

    def stop(self) -> None:
        self._stopped = True
        if self._alarm:
            self._alarm.cancel()
        self._services.directory.update(self.room.code, None)

    def _changes(self, outcome: Outcome) -> list[Change]:
        if not (outcome.records or outcome.replay):
            return []
        code, table, when = self.room.code, self.room.table, self._services.clock.unix_time()
        numbered = enumerate(outcome.records, table.length - len(outcome.records) + 1)
        changes: list[Change] = [Entry(code, number, when, records.encode(each)) for number, each in numbered]
        changes += [Membership(player, code, member) for player, member in outcome.members.items()]
        digests = {each.material for each in outcome.records if isinstance(each, records.NamesMaterial)}
        changes += [Material(digest, table.materials[digest]) for digest in digests if digest]
        if table.status != "playing" or not all(isinstance(each, records.Played) for each in outcome.records):
            changes.append(Summary(code, table.status, when))
        if replay := outcome.replay:
            changes.append(Kept(replay["digest"], when, write_replay(replay), code))
        return changes

    def _committed(self, outcome: Outcome, entry: Json | None, durable: bool) -> None:
        self._unsent -= 1
        if durable:
            self._send(outcome, entry)
            return
        replies = (mail for mail in outcome.mail if "re" in mail.message)
        self._services.post.deliver(
            mail._replace(message=error_message(store_failed(), mail.message["re"])) for mail in replies
        )
        self._end("store_failed", store_failed())

    def _send(self, outcome: Outcome, entry: Json | None) -> None:
        self._services.post.deliver(outcome.mail)
        if not self._stopped:
            self._services.directory.update(self.room.code, entry)

    def _break(self, caller: Caller | None) -> None:
        gone = Mail({"type": "left", "room": self.room.code, "why": "broken"}, list(self.room.present))
        self._services.post.deliver([caller.refused(room_broken()), gone] if caller else [gone])
        self._end("broken", room_broken())

    def _end(self, ending: Ending, refusal: Refusal | None = None) -> None:
        if self._stopped:
            return
        self.stop()
        if refusal:
            self._services.post.deliver(caller.refused(refusal) for caller in self.room.abandon())
        self._on_end(self.room, ending)

    def _set_alarm(self, now: float) -> None:
        if self.room.present:
            self._empty_since = None
        elif self._empty_since is None:
            self._empty_since = now
        when = self.room.next_wake if self._empty_since is None else self._empty_since + LINGER
        # An alarm that rings too early only sets itself again, which costs less than moving it each time.
        if self._alarm and not self._alarm_at <= when < math.inf:
            self._alarm.cancel()
            self._alarm = None
        if self._alarm is None and when < math.inf:
            self._alarm, self._alarm_at = self._services.clock.call_at(when, self._ring), when

    def _ring(self) -> None:
        self._alarm = None
        now = self._services.clock.now()
        if self._empty_since is None or now < self._empty_since + LINGER:
            self.run(self.room.wake)
        elif self._unsent:
            self._empty_since = None
            self._set_alarm(now)
        else:
            self._end("idle")
