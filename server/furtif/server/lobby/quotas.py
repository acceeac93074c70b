"""How many rooms and house bots a player, and all the players behind one address, may have at once."""

import math

from furtif.protocol.errors import Refusal
from furtif.protocol.requests import Quota
from furtif.server.runtime.loaded_rooms import LoadedRooms
from furtif.server.runtime.runner import Runner
from furtif.server.runtime.services import Services
from furtif.server.transport.connection import Connection

_CHEAP_TO_COUNT = 300


class Quotas:
    """Only rooms that are in use count as load. A saved game, or a finished one, is idle."""

    def __init__(self, rooms: LoadedRooms, services: Services) -> None:
        self._rooms, self._services, self._limits = rooms, services, services.limits

    def check(self, connection: Connection, quota: Quota, runner: Runner) -> None:
        """Before a request that may add to what an existing room uses."""
        room = runner.room
        if quota == "claims":
            connection.usage.spend_a_guess()  # now, since they may be gone when the host refuses
        if quota in ("rooms", "claims"):
            # A player's own seat is never refused to them.
            if connection.player not in room.present and connection.player not in room.state.people():
                self.need_space_for_a_room(connection, runner)
            return
        if room.state.options.is_rated and (quota == "games" or room.state.is_quick_match):
            self.need_no_wait(connection)
        if bots := _bots_in(runner) + (quota == "bots"):
            self.need_space_for_bots(connection, bots, runner)

    def need_no_wait(self, connection: Connection) -> None:
        self._services.no_shows.need_no_wait(connection.player, self._services.clock.now())

    def need_space_for_a_new_room(self, connection: Connection) -> None:
        self.need_space_for_a_room(connection)
        connection.usage.spend(connection.usage.creating, "new rooms")

    def need_space_for_a_pack(self, connection: Connection) -> None:
        rooms, most = self._rooms.attended_by(connection.player), self._limits.packs_a_player
        if sum(bool(each.room.state.brought) for each in rooms) >= most:
            raise Refusal("too_many_packs", f"you are in {most} rooms with a brought pack; leave one")
        self.need_space_for_a_new_room(connection)
        connection.usage.spend(connection.usage.brought_packs, "brought packs")

    def need_space_for_a_room(self, connection: Connection, besides: Runner | None = None) -> None:
        if self._rooms.is_attending_too_many(connection.player):
            raise Refusal("too_many_rooms", f"you are in {self._limits.rooms_a_player} rooms; leave one")
        limits = self._limits.address
        if limits.rooms < math.inf:
            busy, idle = self._rooms_of_the_address(connection, besides)
            for count, most in ((len(busy), limits.rooms), (idle, limits.idle_rooms)):
                if count >= most:
                    raise Refusal(
                        "too_many_rooms", f"the players at your address are in {most} rooms; leave one"
                    )

    def need_space_for_bots(self, connection: Connection, more: int, besides: Runner | None = None) -> None:
        most = self._limits.address.bots
        if (
            most < math.inf
            and more + sum(map(_bots_in, self._rooms_of_the_address(connection, besides)[0])) > most
        ):
            raise Refusal("too_many_bots", f"the rooms at your address have {most} house bots at most")

    def _rooms_of_the_address(
        self, connection: Connection, besides: Runner | None
    ) -> tuple[set[Runner], int]:
        """Those in use, and the number of the others."""
        players = set(connection.usage.players.values())
        places = [(player, each) for player in players for each in self._rooms.attended_by(player)]
        if len(places) > _CHEAP_TO_COUNT:
            connection.usage.spend(connection.usage.expensive_requests, "requests for rooms and bots")
        rooms = {each for _, each in places if each is not besides}
        busy = {each for player, each in places if each is not besides and not each.room.is_idle(player)}
        return busy, len(rooms) - len(busy)


def _bots_in(runner: Runner) -> int:
    return sum(bool(each.bot) for each in runner.room.state.seats.values())
