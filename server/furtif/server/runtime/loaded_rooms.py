"""The rooms in memory. A room is loaded from its journal when first needed, and dropped when idle."""

import asyncio
from collections.abc import Coroutine, Mapping
from contextlib import suppress
from functools import partial
from random import Random

from furtif.games.interface import Game
from furtif.protocol.errors import Refusal
from furtif.protocol.invitations import CODE_ALPHABET, CODE_LENGTH
from furtif.server.clock import Alarm
from furtif.server.room.effects import RoomEffects
from furtif.server.room.room import Room
from furtif.server.room.state import RoomState
from furtif.server.runtime.ownership import HeldElsewhere, NodeStopped, Ownership
from furtif.server.runtime.recovery import recover
from furtif.server.runtime.refusals import no_room, room_broken
from furtif.server.runtime.runner import Ending, Runner, log_broken
from furtif.server.runtime.services import Services
from furtif.server.store.interface import StoreDamaged, StoreError
from furtif.server.store.queries import Store

RETRY = 1.0
"""Seconds before a room is loaded again after the store failed."""


class LoadedRooms:
    """Each loaded room's `Runner`, by code."""

    def __init__(
        self, games: Mapping[str, Game], store: Store, services: Services, ownership: Ownership, rng: Random
    ) -> None:
        self._games, self._store, self._services = games, store, services
        self._ownership, self._rng = ownership, rng
        self.loaded: dict[str, Runner] = {}
        self._loading: dict[str, asyncio.Task[None]] = {}
        self._broken: set[str] = set()
        self._retries: dict[str, Alarm] = {}
        self._attended: dict[str, set[str]] = {}
        """By connected player: the rooms to tell when they go. It may name some that they have left."""

    async def free_code(self) -> str:
        """The caller must `host` a room under it, and open that, before it next awaits."""
        while True:
            code = "".join(self._rng.choices(CODE_ALPHABET, k=CODE_LENGTH))
            with suppress(HeldElsewhere):
                if await self._ownership.claim(code, exists=False) and code not in self.loaded:
                    return code

    async def get(self, code: str) -> Runner:
        while code not in self.loaded:
            if code in self._broken:
                raise room_broken()
            await asyncio.shield(self._start_loading(code))
        return self.loaded[code]

    def in_use(self) -> set[str]:
        """The codes of the rooms that are loaded, about to be, or broken."""
        return {*self.loaded, *self._loading, *self._retries, *self._broken}

    def attend(self, player: str, room: Room) -> None:
        """Keep track of whether a connected player is in a room."""
        if player in room.present:
            self._attended.setdefault(player, set()).add(room.code)
        elif player in self._attended:
            self._attended[player].discard(room.code)

    def attended_by(self, player: str) -> list[Runner]:
        runners = (self.loaded.get(code) for code in self._attended.get(player, ()))
        return [runner for runner in runners if runner and player in runner.room.present]

    def is_attending_too_many(self, player: str) -> bool:
        most = self._services.limits.rooms_a_player
        return len(self._attended.get(player, ())) >= most and len(self.attended_by(player)) >= most

    def forget_attendance(self, player: str) -> None:
        """They have no connection, and all their rooms have been told."""
        self._attended.pop(player, None)

    async def forget(self, code: str, before: float) -> None:
        """Delete a room that is still idle since then. Whoever asks for it meanwhile waits."""
        if code not in self.loaded and code not in self._loading:
            with suppress(Refusal, HeldElsewhere, NodeStopped):  # another node has it, or has deleted it
                await asyncio.shield(self._begin(code, self._forget(code, before)))

    async def close(self, code: str) -> None:
        """Send its members away, and delete it."""
        with suppress(Refusal):  # a broken room is deleted all the same
            (await self.get(code)).close()
        await asyncio.shield(self._begin(code, self._forget(code, None)))

    async def _forget(self, code: str, before: float | None) -> None:
        try:
            await self._claim(code)
            await self._services.commits.write()  # what the room last recorded must not come after
            await self._store.forget_room(code, before)
            self._broken.discard(code)
        finally:
            del self._loading[code]

    def stop(self) -> None:
        for alarm in self._retries.values():
            alarm.cancel()
        for loading in self._loading.values():
            loading.cancel()
        while self.loaded:
            self.loaded.popitem()[1].stop()

    def host(self, code: str, state: RoomState) -> Runner:
        room = Room(code, state, self._services.limits, self._rng)
        self.loaded[code] = Runner(room, self._services, self._ended)
        return self.loaded[code]

    def _start_loading(self, code: str) -> asyncio.Task[None]:
        return self._loading.get(code) or self._begin(code, self._load(code))

    def _begin(self, code: str, work: Coroutine[object, None, None]) -> asyncio.Task[None]:
        """Its error is raised to those who await it, and is not logged if nobody does."""
        task = self._loading[code] = asyncio.create_task(work)
        task.add_done_callback(lambda _: task.cancelled() or task.exception())
        return task

    async def _claim(self, code: str) -> None:
        if not await self._ownership.claim(code, exists=True):
            raise no_room()

    async def _read(self, code: str) -> RoomState:
        try:
            return await recover(self._games, self._store, code)
        except Exception as error:
            if isinstance(error, StoreError) and not isinstance(error, StoreDamaged):
                raise
            log_broken(code, error)
            self._broken.add(code)
            self._services.counts["rooms_broken"] += 1
            raise room_broken() from None

    async def _load(self, code: str) -> None:
        try:
            await self._claim(code)
            state = await self._read(code)
        finally:
            del self._loading[code]
        if not state.length:
            raise no_room()
        runner = self.host(code, state)
        if state.deal is None and state.replay():
            runner.run(lambda _: RoomEffects(replay=state.replay()))  # SQLite's format 1 stored none
        online = sorted(filter(self._services.delivery.is_online, state.members()))
        away = {player for player in online if self._services.delivery.is_away(player, code)}
        runner.run(partial(runner.room.arrive, online, away=away))
        for player in online:
            self.attend(player, runner.room)

    def _ended(self, room: Room, ending: Ending) -> None:
        del self.loaded[room.code]
        if ending == "broken":
            self._broken.add(room.code)
            self._services.counts["rooms_broken"] += 1
        elif ending == "store_failed":
            self.load_soon(room.code)

    def load_soon(self, code: str) -> None:
        """Load a room in a moment, and again until the store answers. Its members are shown its journal."""
        clock = self._services.clock
        if code not in self._retries:
            self._retries[code] = clock.call_at(clock.now() + RETRY, partial(self._retry, code))

    def _retry(self, code: str) -> None:
        del self._retries[code]
        if code not in self.loaded:
            self._start_loading(code).add_done_callback(partial(self._retried, code))

    def _retried(self, code: str, loading: asyncio.Task[None]) -> None:
        with suppress(asyncio.CancelledError):
            if isinstance(loading.exception(), StoreError):
                self.load_soon(code)
