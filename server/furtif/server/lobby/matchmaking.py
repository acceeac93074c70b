"""Opens rooms: for a host, for a brought pack, for a rated duel, or from a replay."""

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
from furtif.server.room.records import Brought, Configured, Matchmade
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
        self.run(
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
        self.run(runner, connection, caller, opening)

    def duel_of(self, game: str) -> Configured:
        """How a rated duel is set. Raises `Refusal` if the game has no ladder."""
        return commands.configuration(self._games, game, {"rated": True})

    def open_duel(
        self,
        connection: Connection,
        request: q.QuickMatch | q.AcceptChallenge,
        game: str,
        code: str,
        made: Matchmade,
    ) -> Runner:
        """Under a code that `free_code` has just given."""
        self._quotas.need_space_for_a_new_room(connection)
        caller, runner = connection.caller(request.id), self._rooms.host(code, RoomState(self._games))
        opening = partial(runner.room.open, caller, self.duel_of(game), pledge=request.pledge, origin=made)
        self.run(runner, connection, caller, opening)
        return runner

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
        self.run(runner, connection, caller, partial(runner.room.open_from_records, caller, records))

    def run(
        self, runner: Runner, connection: Connection, caller: Caller, step: Callable[[float], RoomEffects]
    ) -> None:
        connection.look_at(runner.room.code)
        runner.run(step, caller)
        self._rooms.attend(caller.player, runner.room)
