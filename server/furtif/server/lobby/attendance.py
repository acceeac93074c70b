"""Tells a player's rooms when one of their connections closes, or looks elsewhere."""

from functools import partial

from furtif.server.clock import Alarm
from furtif.server.lobby.quick_matches import QuickMatches
from furtif.server.runtime.loaded_rooms import LoadedRooms
from furtif.server.runtime.services import Services

ROOMS_AT_ONCE = 2
"""The one that a client turns from, and the one that it turns to. Each may play its bots' moves."""


class Attendance:
    """A player may be in hundreds of rooms, so all but the first few are told from alarms, in turns."""

    def __init__(self, rooms: LoadedRooms, quick_matches: QuickMatches, services: Services) -> None:
        self._rooms, self._quick_matches = rooms, quick_matches
        self._delivery, self._clock = services.delivery, services.clock
        self._unfinished: dict[str, Alarm] = {}
        """By player."""

    def update(self, player: str) -> None:
        self._tell(player, [runner.room.code for runner in reversed(self._rooms.attended_by(player))])

    def stop(self) -> None:
        while self._unfinished:
            self._unfinished.popitem()[1].cancel()

    def _tell(self, player: str, codes: list[str]) -> None:
        if alarm := self._unfinished.pop(player, None):
            alarm.cancel()
        told = 0
        while codes and told < ROOMS_AT_ONCE:
            told += self._tell_if_changed(player, codes.pop())
        if codes:
            rest = partial(self._tell, player, codes)
            self._unfinished[player] = self._clock.call_at(self._clock.now(), rest)
        elif not self._delivery.is_online(player):
            self._rooms.forget_attendance(player)

    def _tell_if_changed(self, player: str, code: str) -> bool:
        runner, away = self._rooms.loaded.get(code), self._delivery.is_away(player, code)
        if runner is None or player not in runner.room.present:
            return False
        if not self._delivery.is_online(player):
            runner.run(partial(runner.room.depart, player))
        elif away != runner.room.is_away(player):
            runner.run(partial(runner.room.look, player, away))
            self._quick_matches.pair_if_waiting(runner)
        else:
            return False
        return True
