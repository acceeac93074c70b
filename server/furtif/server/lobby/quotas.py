"""How many rooms and house bots a player, and all the players behind one address, may have at once."""

import math

from furtif.protocol.errors import Refusal
from furtif.server.limits import Limits
from furtif.server.runtime.loaded_rooms import LoadedRooms
from furtif.server.runtime.runner import Runner
from furtif.server.transport.connection import Connection


class Quotas:
    def __init__(self, rooms: LoadedRooms, limits: Limits) -> None:
        self._rooms, self._limits = rooms, limits

    def need_space_for_a_new_room(self, connection: Connection) -> None:
        self.need_space_for_a_room(connection)
        connection.usage.spend(connection.usage.creating, "new rooms")

    def need_space_for_a_room(self, connection: Connection, runner: Runner | None = None) -> None:
        if self._rooms.is_attending_too_many(connection.player):
            raise Refusal("too_many_rooms", f"you are in {self._limits.rooms_a_player} rooms; leave one")
        most = self._limits.address.rooms
        if most < math.inf and len(self._attended_from(connection) - {runner}) >= most:
            raise Refusal("too_many_rooms", f"the players at your address are in {most} rooms; leave one")

    def need_space_for_bots(self, connection: Connection, more: int) -> None:
        most = self._limits.address.bots
        if most < math.inf:
            states = (runner.room.state for runner in self._attended_from(connection))
            if more + sum(bool(each.bot) for state in states for each in state.seats.values()) > most:
                raise Refusal("too_many_bots", f"the rooms at your address have {most} house bots at most")

    def _attended_from(self, connection: Connection) -> set[Runner]:
        players = set(connection.usage.players.values())
        return {runner for player in players for runner in self._rooms.attended_by(player)}
