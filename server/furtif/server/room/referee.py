"""Ends the games that their players do not finish. docs/leaving.md has the rules."""

import math

from furtif.protocol.events import ForfeitCause
from furtif.server.room import records as r
from furtif.server.room.publisher import Publisher

TIMEOUTS_TO_FORFEIT = 3


class Referee:
    """Records forfeits, stand-ins for those who have gone, and the calling off of a game."""

    def __init__(self, publisher: Publisher) -> None:
        self._publisher, self._state, self._presence = publisher, publisher.state, publisher.presence

    @property
    def due(self) -> float:
        """When `judge` must next be called, on the server's clock."""
        if not self._state.awaits_rating:
            return math.inf
        players = [self._state.seats[seat].id for seat in self._state.at_stake()]
        held = [self._presence.back_by for each in players if self._may_be_reconnecting(each)]
        return min([*map(self._presence.forfeits_at, players), *held], default=math.inf)

    def holds_the_clock_of(self, seat: int) -> bool:
        """No bot plays for an absent player's rating: their time-out waits for their return."""
        player = self._state.seats[seat].id
        is_absent = player not in self._presence.attending or self._may_be_reconnecting(player)
        return is_absent and seat in self._state.at_stake()

    def judge(self, now: float) -> None:
        state = self._state
        if state.status != "playing":
            return
        if state.awaits_rating:
            self._forfeit_absentees(now)
        elif not state.people():
            self._publisher.record(r.CalledOff("abandoned"))
        for seat, occupant in state.seats.items() if state.status == "playing" else ():
            is_gone = occupant.forfeited or (occupant.left and state.game.stands_in)
            if is_gone and not occupant.stand_in:
                self._publisher.record(r.StoodIn(seat))

    def forfeit(self, seat: int, why: ForfeitCause) -> None:
        """Nobody is rated for a game that they have not played, so it is void until all have moved."""
        state, publisher = self._state, self._publisher
        if state.has_everybody_moved():
            publisher.record(r.Forfeited(seat, why))
            if state.status == "playing" and not state.seats[seat].stand_in:
                publisher.record(r.StoodIn(seat))
            return
        occupant = state.seats[seat]
        others_came = self._presence.attending >= state.people().keys() - {occupant.id}
        was_kept_waiting = any(each.timeouts for each in state.lineup if each is not occupant)
        is_excused = occupant.id in self._presence.not_back or (occupant.has_moved and was_kept_waiting)
        if others_came and not is_excused:
            publisher.effects.no_show = occupant.id
        publisher.record(r.CalledOff("unplayed", seat))

    def _may_be_reconnecting(self, player: str) -> bool:
        """After a suspension, a dead connection still looks open."""
        return player in self._presence.not_back and self._publisher.time.server_now < self._presence.back_by

    def _forfeit_absentees(self, now: float) -> None:
        state, presence = self._state, self._presence
        at_stake = state.at_stake()
        players = {state.seats[seat].id for seat in at_stake}
        if len(players) > 1 and players <= presence.not_back - presence.attending and now >= presence.back_by:
            self._publisher.record(r.CalledOff("nobody_returned"))
        for seat in sorted(at_stake, key=lambda seat: presence.forfeits_at(state.lineup[seat].id)):
            if not state.awaits_rating:
                return
            occupant = state.seats[seat]
            if occupant.left or now >= presence.forfeits_at(occupant.id):
                self.forfeit(seat, "left" if occupant.left else "away")
            elif occupant.stand_in:  # the first release gave one to an absent player
                self._publisher.record(r.Returned(seat))
