"""What a room does by itself between games: it seats its queue, passes the host's role on, and deals."""

import math
from contextlib import suppress

from furtif.protocol.errors import Refusal
from furtif.server.room import commands
from furtif.server.room import records as r
from furtif.server.room.dealer import Dealer
from furtif.server.room.publisher import Publisher
from furtif.server.room.timing import Grace

RESULT_SECONDS = 6.0
"""For which the queue looks at a game's result, before it is seated."""
HOST_AWAY_SECONDS = 300.0
"""For which a host who is connected, but elsewhere, keeps a room where no game has been played."""
PLEDGE_SECONDS = 1.0


class Seating:
    def __init__(self, publisher: Publisher, dealer: Dealer) -> None:
        self._publisher, self._dealer = publisher, dealer
        self._state, self._presence = publisher.state, publisher.presence
        self._host_offline, self._host_away = Grace(), Grace(HOST_AWAY_SECONDS)
        self._rematch, self._result, self._pledge = Grace(), Grace(RESULT_SECONDS), Grace(PLEDGE_SECONDS)
        self.moved_in: str | None = None
        """A player who was brought from another quick match, and may need a moment to pledge."""

    @property
    def due(self) -> float:
        graces = self._host_offline, self._host_away, self._rematch, self._result, self._pledge
        return min([each.ends for each in graces], default=math.inf)

    def settle(self, now: float) -> None:
        state = self._state
        can_seat = bool(self._next_in_the_queue())
        if self._result.is_over(can_seat and state.status == "over", now) or state.status == "waiting":
            self.seat_the_queue()
        self._pass_host(now)
        self._deal_if_paired(now)
        self._deal_if_all_are_ready(now)

    def seat_the_queue(self) -> None:
        """Those who are absent keep their place, and are passed over."""
        while waiting := self._next_in_the_queue():
            seat = commands.free_seat(self._state)
            self._publisher.record(r.Sat(seat, waiting.player, waiting.name, waiting.program))
            self._publisher.catch_up(waiting.player)

    def _next_in_the_queue(self) -> r.Watched | None:
        state = self._state
        if not state.queue or state.is_busy or len(state.seats) >= state.max_seats:
            return None
        return next((each for each in state.queue.values() if each.player in self._presence.attending), None)

    def _attended_seats(self) -> list[int]:
        return sorted(
            seat for player, seat in self._state.people().items() if player in self._presence.attending
        )

    def _pass_host(self, now: float) -> None:
        """An absent host is replaced after a delay, which runs only while another player is there."""
        state, host, attended = self._state, self._state.host, self._attended_seats()
        is_awaited = bool(host and host.id not in self._presence.attending and attended)
        is_near = bool(host and host.id in self._presence.connected and state.status == "waiting")
        delays = [
            self._host_offline.is_over(is_awaited and not is_near, now),
            self._host_away.is_over(is_awaited and is_near, now),
        ]
        if (host is None or any(delays)) and (candidates := attended or sorted(state.people().values())):
            self._publisher.record(r.HostPassed(candidates[0]))

    def _deal_if_paired(self, now: float) -> None:
        """Programs alone play at once; a person is given the time to see what happens."""
        state = self._state
        is_full = state.is_quick_match and not state.deal and len(state.seats) == state.max_seats
        is_paired = is_full and self._presence.attending >= state.people().keys()
        awaited = is_paired and self.moved_in is not None and self.moved_in not in self._publisher.pledges
        if self._pledge.is_over(awaited, now) or (is_paired and not awaited):
            if all(each.program or each.bot for each in state.seats.values()):
                options = state.options.model_dump() | {"pace": "instant"}
                self._publisher.record(r.Configured(state.game.name, options))
            self._dealer.announce()

    def _deal_if_all_are_ready(self, now: float) -> None:
        state, attended = self._state, self._attended_seats()
        can_deal = state.status == "over" and not state.is_busy and len(state.seats) in state.game.seats
        agreed = can_deal and bool(attended) and all(state.seats[seat].ready for seat in attended)
        if agreed:
            self.seat_the_queue()
        if state.options.is_rated:  # it waits for everybody, however long that takes
            agreed = agreed and not commands.not_agreed(state, self._presence.attending)
        people = (state.seats[seat] for seat in state.people().values())
        awaited = agreed and not all(each.ready or each.stand_in for each in people)
        if self._rematch.is_over(awaited, now) or (agreed and not awaited):
            # The pack may be gone since they asked; the host is told so on trying to start.
            with suppress(Refusal):
                self._dealer.announce()
