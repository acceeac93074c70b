"""The real server with no socket and no thread, in a process that can be killed and started again."""

import asyncio
import logging
import math
import secrets
from collections import Counter
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from ipaddress import IPv4Address
from random import Random
from typing import NamedTuple
from unittest.mock import patch

from furtif.games.royaumes import Royaumes
from furtif.protocol.errors import Refusal
from furtif.protocol.requests import parse_request
from furtif.server.app import Core, Settings
from furtif.server.limits import NO_RATE_LIMITS
from furtif.server.lobby.packs import PackJob, work_on
from furtif.server.lobby.verifier import verify_file
from furtif.server.room.effects import error_message
from furtif.server.runtime.bot_pool import BotPool
from furtif.server.runtime.fair_pool import FairPool
from furtif.server.runtime.loaded_rooms import LoadedRooms
from furtif.server.runtime.ownership import SoleOwner
from furtif.server.store.interface import StoreError
from furtif.server.ticks import Pace
from furtif.server.transport.addresses import Addresses
from furtif.server.transport.connection import Connection as ServerConnection
from tests.simulation.disk import FAILURE, Gate, empty_database
from tests.simulation.turns import Turn, short_turns
from tests.support.clock import ManualClock


class _Read(NamedTuple):
    """A frame that waits for a tick, or None for the connection's end."""

    connection: "Connection"
    frame: str | bytes | None
    came_at: float

    def parse(self):
        pass

    check = parse

    def serve(self):
        self.connection.serve_in_a_tick(self.frame, self.came_at)


class Connection:
    """What a `Session` does for a socket: one frame at a time, and a `Refusal` becomes an error."""

    def __init__(self, host, codec):
        self.codec, self.outbox, self.is_dropped = codec, [], False
        self._host, self._dispatcher, self._frames = host, host.dispatcher, asyncio.Queue()
        self._link = ServerConnection(codec, self, host.source)
        self._unserved = 0
        self._reader = asyncio.create_task(self._read())

    def put(self, frame):
        if not self.is_dropped:
            self.outbox.append(frame)

    def drop(self, reason):
        self.is_dropped = True
        self.cut()

    def send(self, message):
        frame = self.codec.encode(message)
        self.send_frame(frame.decode() if self.codec.text else frame)

    def send_frame(self, frame):
        if self._host.ticks.must_hold(silence=math.inf):
            self._host.ticks.hold(_Read(self, frame, self._host.clock.now()))
        else:
            self._enqueue(frame)

    def serve_in_a_tick(self, frame, came_at):
        host = self._host
        for code, runner in host.core.rooms.loaded.items():
            if runner.room._publisher.time.server_now > came_at:
                host.errors.append(AssertionError(f"the clock of {code} has overtaken a read"))
        if frame is None or self._unserved or self._reader.cancelling() or not self._serves_at_once(frame):
            self._enqueue(frame)
        else:
            host.tally["served in a late tick" if host.clock.now() > came_at else "served in a tick"] += 1

    def _serves_at_once(self, frame):
        self._host.turn.begin()
        with suppress(Refusal):  # it changes nothing, so the reader meets it again
            return self._dispatcher.serve_at_once(self._link, parse_request(self.codec.decode_request(frame)))
        return False

    def _enqueue(self, frame):
        self._unserved += 1
        self._frames.put_nowait(frame)

    def close(self):
        """What was already sent is still served."""
        self.send_frame(None)

    def cut(self):
        """Even in the middle of a request, as when a pong is late."""
        self._reader.cancel()

    async def _read(self):
        try:
            while (frame := await self._frames.get()) is not None:
                await self._take(frame)
                self._unserved -= 1
        except Exception as error:
            self._host.errors.append(error)
        finally:
            if self._host.dispatcher is self._dispatcher:
                self._dispatcher.disconnect(self._link)

    async def _take(self, frame):
        request = None
        self._host.turn.begin()  # a real socket is served one message a turn
        try:
            request = parse_request(self.codec.decode_request(frame))
            await self._dispatcher.serve(self._link, request)
        except Refusal as refusal:
            self._link.send(error_message(refusal, request.id if request else refusal.re))


class Host:
    def __init__(self, database, rng, pace):
        self.database, self.clock, self._rng = database, ManualClock(), rng
        self.errors, self.turn, self.tally, self._pace = [], Turn(), Counter(), pace
        self._bystanders = asyncio.all_tasks()
        self.start()

    def start(self):
        self.gate = Gate(self.database)
        self.source = Addresses(NO_RATE_LIMITS.address, self.clock).of(IPv4Address("127.0.0.1"))
        self.tick_timer = ManualClock()
        """Apart from the rooms' clock, so that a tick can be as late as on a server that is far behind."""
        timing = {"commit_pace": 0, "tick_pace": self._pace, "tick_timer": self.tick_timer}
        settings = Settings(limits=NO_RATE_LIMITS, clock=self.clock, rng=self._rng, **timing)
        self.core = Core(self.gate, settings, SoleOwner(self.gate))
        self.core.histories._is_indexed.set()  # this store has no older room, and the wait is in real time
        self.dispatcher = self.core.dispatcher(self.core.router)
        self.ticks = self.core.services.ticks
        self._starting = asyncio.create_task(self._start(self.core))

    async def _start(self, core):
        """A server whose store fails as it starts is started again."""
        while True:
            with suppress(StoreError):
                return await core.start()

    @property
    def tasks(self):
        return asyncio.all_tasks() - self._bystanders

    async def kill(self):
        self.core = self.dispatcher = None
        self.tick_timer.alarms.clear()
        self.clock.alarms.clear()
        while tasks := self.tasks:
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)
        self.clock.alarms.clear()

    async def run(self, turns=100_000):
        """Returns whether the loop came to rest within so many of its turns."""
        ready = asyncio.get_running_loop()._ready  # asyncio has no public way to tell that it is idle
        for _ in range(turns):
            if not ready:
                break
            await asyncio.sleep(0)
        if self.errors:
            raise self.errors[0]
        return not ready

    async def drain(self):
        """Until all is served, with a store that works."""
        while True:
            assert await self.run(), "the server never comes to rest"
            if not self.go_on():
                return

    def go_on(self):
        """Let the next tick come, or else the store answer. Returns False if nothing waits for either."""
        if self.ticks.held:
            self.tick_timer.advance(2 * self._pace.seconds)
        elif self.gate.line:
            self.gate.admit()
        else:
            return False
        return True


class _Complaints(logging.Handler):
    def __init__(self, errors):
        super().__init__(logging.ERROR)
        self._errors = errors

    def emit(self, record):
        if FAILURE not in record.getMessage():
            self._errors.append(AssertionError(f"the server logged an error: {self.format(record)}"))


@contextmanager
def _listening(name, errors):
    logger = logging.getLogger(name)
    with patch.object(logger, "handlers", [_Complaints(errors)]), patch.object(logger, "propagate", False):
        yield


@contextmanager
def _without_chance(rng):
    """Tokens and entropy come from the system, and a player's rooms from a set of strings."""
    attended_by = LoadedRooms.attended_by

    def in_order(rooms, player):
        return sorted(attended_by(rooms, player), key=lambda runner: runner.room.code)

    with (
        patch.object(secrets, "token_bytes", rng.randbytes),
        patch.object(secrets, "choice", rng.choice),
        patch("furtif.client.fairness.secrets", secrets),  # which the other tests seed in their own way
        patch.object(LoadedRooms, "attended_by", in_order),
    ):
        yield


@contextmanager
def _without_thinkers():
    """No other process: slow bots and hints never have the time, and files are read in this one."""

    def think(bot_pool, question, then):
        asyncio.get_running_loop().call_soon(then, None)

    async def read_here(pool, source, job, within):
        return work_on(job) if isinstance(job, PackJob) else verify_file(job)

    def plan(*_):
        raise AssertionError("the planner of 4 Royaumes has run on the event loop")

    with (
        patch.object(BotPool, "think", think),
        patch.object(BotPool, "warm_up"),
        patch.object(FairPool, "submit", read_here),
        patch.multiple(Royaumes, choose=plan, think=plan),
    ):
        yield


@asynccontextmanager
async def hosting(seed, busy_rates=(math.inf,)):
    with (
        closing(empty_database()) as database,
        _without_chance(Random(f"secrets {seed}")),
        _without_thinkers(),
    ):
        pace = Pace(busy_rate=Random(f"ticks {seed}").choice(busy_rates))
        host = Host(database, Random(f"server {seed}"), pace)
        with (
            _listening("furtif", host.errors),
            _listening("asyncio", host.errors),
            short_turns(host.turn, host.errors),
        ):
            try:
                yield host
            finally:
                await host.kill()
