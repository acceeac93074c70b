"""Opens rooms: for a host, for a brought pack, for a quick match, or from a replay."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial

from furtif.games.interface import Game
from furtif.protocol import requests as q
from furtif.protocol.deals import hash_of
from furtif.protocol.errors import Refusal
from furtif.server.clock import in_turns
from furtif.server.lobby.packs import Packs, whole_text
from furtif.server.lobby.quotas import Quotas
from furtif.server.lobby.replays import Replays
from furtif.server.room import commands, from_replay
from furtif.server.room.effects import Caller, RoomEffects
from furtif.server.room.records import Brought, Matchmade
from furtif.server.room.room import Room
from furtif.server.room.state import RoomState
from furtif.server.runtime.loaded_rooms import LoadedRooms
from furtif.server.runtime.runner import Runner
from furtif.server.runtime.services import Services
from furtif.server.transport.connection import Connection


@dataclass
class Matchmaking:
    _games: Mapping[str, Game]
    _rooms: LoadedRooms
    _quotas: Quotas
    _replays: Replays
    _packs: Packs
    _services: Services

    async def create(self, connection: Connection, request: q.Create) -> None:
        configuration = commands.configuration(self._games, request.game, request.options or {})
        self._quotas.need_space_for_a_new_room(connection)
        runner = self._rooms.host(await self._rooms.free_code(), RoomState(self._games))
        caller = connection.caller(request.id)
        self._run(
            runner,
            connection,
            caller,
            partial(runner.room.open, caller, configuration, pledge=request.pledge),
        )

    async def play_pack(self, connection: Connection, request: q.PlayPack) -> None:
        if (draft := whole_text(connection, request)) is None:
            connection.reply(request.id)
            return
        pack = await self._packs.bring(connection, request.game, draft)
        brought = Brought(hash_of(pack.material), request.game, pack.options, pack.offer)
        options = (request.options or {}) | pack.options
        configuration = commands.configuration(self._games, request.game, options, brought)
        self._quotas.need_space_for_a_pack(connection)
        state = RoomState(self._games)
        state.materials[brought.material] = pack.material
        caller, runner = connection.caller(request.id), self._rooms.host(await self._rooms.free_code(), state)
        opening = partial(runner.room.open, caller, configuration, pledge=request.pledge, origin=brought)
        self._run(runner, connection, caller, opening)

    async def quick_match(self, connection: Connection, request: q.QuickMatch) -> None:
        """Nothing is awaited between looking for an opponent and waiting, so two never miss each other."""
        configuration = commands.configuration(self._games, request.game, {"rated": True})
        code = await self._rooms.free_code()
        if not self.pair(connection, request):
            self._quotas.need_space_for_a_new_room(connection)
            caller, runner = connection.caller(request.id), self._rooms.host(code, RoomState(self._games))
            made = Matchmade(request.movable)
            opening = partial(runner.room.open, caller, configuration, pledge=request.pledge, origin=made)
            self._run(runner, connection, caller, opening)

    def pair(self, connection: Connection, request: q.QuickMatch) -> bool:
        """Seat the caller in a quick match that waits, if any does: another player's before their own."""
        self._quotas.need_no_wait(connection)
        self._quotas.need_space_for_a_room(connection)
        caller = connection.caller(request.id)
        seekers = (self._rooms.loaded[code] for code in self._services.seekers)
        fitting = (each for each in seekers if _would_seat(each.room, caller, request.game))
        if runner := min(fitting, key=lambda each: caller.player in each.room.state.people(), default=None):
            join = q.Join(id=request.id, type="join", room=runner.room.code, pledge=request.pledge)
            self._run(runner, connection, caller, partial(runner.room.handle, caller, join))
        return bool(runner)

    def pair_if_waiting(self, runner: Runner) -> None:
        """A player who comes back to their quick match is paired with one who opened another meanwhile."""
        seekers = self._services.seekers
        if runner.room.code in seekers:
            for other in (self._rooms.loaded[code] for code in seekers):
                if self._move(runner, other) or self._move(other, runner):
                    return

    def _move(self, source: Runner, target: Runner) -> bool:
        """Seat the player who waits in one quick match in the other, if they can be."""
        old, new = source.room, target.room
        (own,) = old.state.seats.values()
        caller = Caller(own.id, own.name, connection=0, request=0, program=own.program)
        fits = _would_seat(new, caller, old.state.game.name) and own.id not in new.state.people()
        if not (old.state.is_movable and fits):
            return False
        for connection in self._services.delivery.connections_of(own.id):
            if old.code in (connection.looking or ()):
                connection.look_at(new.code)
        pledge = old.pledge_of(own.id)
        source.run(partial(old.move_out, own.id, new.code))
        target.run(partial(new.move_in, caller, pledge))
        self._rooms.attend(own.id, new)
        return True

    async def play_on(self, connection: Connection, request: q.PlayOn) -> None:
        caller, state = connection.caller(request.id), RoomState(self._games)
        replay = await self._replays.read(connection.usage, request.replay)
        if (latest := self._services.limits.copied_inputs) < request.step < len(replay.inputs):
            raise Refusal("bad_replay", f"a game is played on from step {latest} at the latest")
        self._quotas.need_space_for_bots(connection, len(replay.seats) - 1)
        self._quotas.need_space_for_a_new_room(connection)
        async with connection.usage.one_at_a_time():
            records = [each async for each in in_turns(from_replay.set_up(state, replay, caller, request))]
        runner = self._rooms.host(await self._rooms.free_code(), state)
        self._run(runner, connection, caller, partial(runner.room.open_from_records, caller, records))

    def _run(
        self, runner: Runner, connection: Connection, caller: Caller, step: Callable[[float], RoomEffects]
    ) -> None:
        connection.look_at(runner.room.code)
        runner.run(step, caller)
        self._rooms.attend(caller.player, runner.room)


def _would_seat(room: Room, caller: Caller, game: str) -> bool:
    return room.state.game.name == game and caller.player not in room.state.banned
