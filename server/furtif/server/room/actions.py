"""How prompts get answered: by a player, a house bot, a time-out or a race. All end in one record."""

import math

from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal
from furtif.server.room import records as r
from furtif.server.room.bots import HouseBots
from furtif.server.room.effects import Caller
from furtif.server.room.prompts import Prompt
from furtif.server.room.publisher import Publisher
from furtif.server.room.race import Race, Tap, tap_time
from furtif.server.room.referee import TIMEOUTS_TO_FORFEIT, Referee

STEPS_AT_ONCE = 8
"""Instant bots left to themselves give the other rooms a turn after this many actions, of up to 1 ms each."""
_TOLERANCE = 0.002  # an event loop may fire a timer a millisecond early


class Actions:
    """Turns the answers to prompts into `Played` records."""

    def __init__(self, publisher: Publisher, bots: HouseBots, referee: Referee) -> None:
        self._publisher, self._bots, self._referee = publisher, bots, referee
        self._race = Race()
        self.due = math.inf
        """When the server next has something to play, in room time, as of `play_what_is_due`."""

    def act(self, caller: Caller, request: q.Act) -> None:
        publisher, state = self._publisher, self._publisher.state
        verdict = state.prompts.judge(caller.player, request.prompt, request.action)
        if isinstance(verdict, int):
            publisher.send(caller.ok(seq=verdict))
            return
        if caller.player not in state.people():
            raise Refusal("not_seated", "you have left; join to take your seat back")
        if state.seats[verdict[0].seat].forfeited:
            raise Refusal("not_seated", "you have forfeited this game")
        if state.paused:
            raise Refusal("paused", "the game is paused")
        prompt, action = verdict
        time = tap_time(publisher.timings[prompt.id].starts, publisher.time.now, caller.round_trip)
        self._answer(Tap(prompt, action, "player", time, [caller]))

    def run_or_stop(self) -> None:
        """Time runs only in a game that is not paused, and that a seated player is there to play.

        A rated game that no person can win any more is finished by its bots, so that it counts.
        """
        publisher, state = self._publisher, self._publisher.state
        attended = not publisher.presence.attending.isdisjoint(state.people())
        attended = attended or (state.awaits_rating and not state.at_stake())
        if attended and not state.paused and state.status == "playing":
            publisher.time.running = True
        else:
            self.stop()

    def stop(self) -> None:
        if self._publisher.time.running:
            self._publisher.time.running = False
            self._call_off_race()

    def play_what_is_due(self) -> None:
        publisher, steps = self._publisher, 0
        while publisher.time.running and (prompts := publisher.state.prompts.open):
            now = publisher.time.now + _TOLERANCE
            self._bots.start_thinking(now)
            dues = list(map(self._due, prompts.values()))
            earliest = min(dues)
            self.due = min(earliest, self._race.due(len(prompts)))
            if self.due > now or (steps := steps + 1) > STEPS_AT_ONCE:
                return
            if earliest <= now:
                self._answer_for([*prompts.values()][dues.index(earliest)])
            else:
                self._finish_race()
        self.due = math.inf

    def take_waiting_callers(self) -> list[Caller]:
        """Those whose tap is still held. They are owed a reply."""
        return [caller for tap in self._race.finish() for caller in tap.callers]

    def _due(self, prompt: Prompt) -> float:
        state, seat = self._publisher.state, prompt.seat
        if seat in self._race.taps or (state.match_log.is_rated and self._referee.holds_the_clock_of(seat)):
            return math.inf
        occupant = state.seats[seat]
        due = self._publisher.timings[prompt.id].due(bot=bool(occupant.bot or occupant.stand_in))
        return max(due, self._bots.ready_at(prompt))

    def _answer_for(self, prompt: Prompt) -> None:
        """A time-out plays what the `normal` bot would, from the seat's own view."""
        publisher, state = self._publisher, self._publisher.state
        occupant, time = state.seats[prompt.seat], self._due(prompt)
        by: r.PlayedBy = "bot" if occupant.bot or occupant.stand_in else "timeout"
        if by == "timeout" and prompt.seat in state.at_stake():
            if occupant.timeouts + 1 >= TIMEOUTS_TO_FORFEIT:
                self._referee.forfeit(prompt.seat, "silent")
                return
        elif by == "timeout" and state.game.stands_in and occupant.id not in publisher.presence.attending:
            publisher.record(r.StoodIn(prompt.seat))
        self._answer(Tap(prompt, self._bots.action(prompt, occupant.bot or "normal"), by, time))

    def _answer(self, tap: Tap) -> None:
        if tap.prompt.decision.race:
            self._race.enter(tap)
        else:
            self._accept(tap)

    def _accept(self, tap: Tap) -> None:
        publisher = self._publisher
        publisher.send(*(caller.ok(seq=publisher.state.seq + 1) for caller in tap.callers))
        publisher.record(r.Played(tap.prompt.seat, tap.prompt.id, tap.action, tap.by))

    def _finish_race(self) -> None:
        winner, *losers = self._race.finish()
        too_late = Refusal("stale_prompt", "another player was faster")
        self._publisher.send(*(caller.refused(too_late) for tap in losers for caller in tap.callers))
        self._accept(winner)

    def _call_off_race(self) -> None:
        publisher = self._publisher
        stopped = Refusal("paused", "the game stopped during the race, which will be run again")
        publisher.send(*(caller.refused(stopped) for caller in self.take_waiting_callers()))
        for prompt in publisher.state.prompts.open.values():
            if prompt.decision.race:
                publisher.timings[prompt.id].count_down_again(publisher.time.now)
