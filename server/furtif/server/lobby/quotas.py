"""How many rooms and house bots a player, and all the players behind one address, may have at once."""

import math

from furtif.protocol.errors import Refusal
from furtif.server.limits import Limits
from furtif.server.runtime.loaded_rooms import Rooms
from furtif.server.runtime.runner import Runner
from furtif.server.transport.connection import Link


class Quotas:
    def __init__(self, rooms: Rooms, limits: Limits) -> None:
        self._rooms, self._limits = rooms, limits

    def need_space_for_a_new_room(self, link: Link) -> None:
        self.need_space_for_a_room(link)
        link.source.spend(link.source.creating, "new rooms")

    def need_space_for_a_room(self, link: Link, runner: Runner | None = None) -> None:
        assert link.player
        if self._rooms.is_attending_too_many(link.player):
            raise Refusal("too_many_rooms", f"you are in {self._limits.rooms_a_player} rooms; leave one")
        most = self._limits.address.rooms
        if most < math.inf and len(self._attended_from(link) - {runner}) >= most:
            raise Refusal("too_many_rooms", f"the players at your address are in {most} rooms; leave one")

    def need_space_for_bots(self, link: Link, more: int) -> None:
        most = self._limits.address.bots
        if most < math.inf:
            tables = (runner.room.table for runner in self._attended_from(link))
            if more + sum(bool(each.bot) for table in tables for each in table.seats.values()) > most:
                raise Refusal("too_many_bots", f"the rooms at your address have {most} house bots at most")

    def _attended_from(self, link: Link) -> set[Runner]:
        players = set(link.source.players.values())
        return {runner for player in players for runner in self._rooms.attended_by(player)}
