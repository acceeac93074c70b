"""Keeps challenges from being a nuisance. Only those that were not accepted count. A restart forgets them."""

import math
from typing import NamedTuple

from furtif.protocol.errors import Refusal

REMEMBERED_FOR = 3600.0
SAME_PLAYER_AFTER = 300.0
MOST_SENT = 10
MOST_RECEIVED = 3
"""From anybody, since a new identity costs nothing."""


class _Unaccepted(NamedTuple):
    challenger: str
    opponent: str
    at: float


class Pestering:
    def __init__(self) -> None:
        self._by_player: dict[str, list[_Unaccepted]] = {}
        """What each sent and received, oldest first. The player whose last is oldest comes first."""

    def remembers_anybody(self, now: float) -> bool:
        return bool(self._by_player and self._recent(next(reversed(self._by_player)), now))

    def unaccepted(self, challenger: str, opponent: str, now: float) -> None:
        for player in (challenger, opponent):
            recent = self._recent(player, now)
            self._by_player.pop(player, None)
            self._by_player[player] = [*recent, _Unaccepted(challenger, opponent, now)]
        while not self._recent(oldest := next(iter(self._by_player)), now):
            del self._by_player[oldest]

    def accepted(self, challenger: str, opponent: str) -> None:
        """Both want to play, so both may be challenged again."""
        for player in self._by_player.keys() & {challenger, opponent}:
            self._by_player[player] = [each for each in self._by_player[player] if each.opponent != player]

    def need_no_wait(self, challenger: str, opponent: str, now: float) -> None:
        sent = [each for each in self._recent(challenger, now) if each.challenger == challenger]
        received = [each for each in self._recent(opponent, now) if each.opponent == opponent]
        same = [each for each in received if each.challenger == challenger]
        rules = (
            (sent, MOST_SENT, REMEMBERED_FOR, "too many of your challenges were not accepted"),
            (received, MOST_RECEIVED, REMEMBERED_FOR, "that player has not been accepting challenges"),
            (same, 1, SAME_PLAYER_AFTER, "that player did not accept your last challenge"),
        )
        for unaccepted, most, seconds, cause in rules:
            if len(unaccepted) >= most and (wait := unaccepted[-most].at + seconds - now) > 0:
                raise Refusal("too_many_challenges", f"{cause}; wait {math.ceil(wait / 60)} min")

    def _recent(self, player: str, now: float) -> list[_Unaccepted]:
        return [each for each in self._by_player.get(player, ()) if now - each.at < REMEMBERED_FOR]
