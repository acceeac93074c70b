"""Who is in a room now. None of it is journalled."""

import math
from collections.abc import Iterable

AWAY_SECONDS = 45.0
"""For how long a player can be absent from a rated game."""
RETURN_SECONDS = 120.0
"""The same, after the server was stopped or suspended."""


class Presence:
    """A member is absent with no connection, and also when none of their connections looks at the room."""

    def __init__(self) -> None:
        self.connected: set[str] = set()
        """They get the room's messages."""
        self.attending: set[str] = set()
        """Those of them who are not absent."""
        self.not_back: set[str] = set()
        """The players who have given no sign since the server last resumed."""
        self.back_by = -math.inf
        self._absent_since: dict[str, float] = {}

    def attend(self, player: str) -> None:
        self.attending.add(player)
        self.not_back.discard(player)
        self._absent_since.pop(player, None)

    def turn_away(self, player: str, now: float, is_seated: bool) -> None:
        if player in self.attending and is_seated:
            self._absent_since[player] = now
        self.attending.discard(player)

    def server_resumed(self, players: Iterable[str], when: float) -> None:
        self.not_back, self.back_by = set(players), when + RETURN_SECONDS

    def forfeits_at(self, player: str) -> float:
        if player in self.attending:
            return math.inf
        back_by = self.back_by if player in self.not_back else -math.inf
        return max(self._absent_since.get(player, -math.inf) + AWAY_SECONDS, back_by)
