"""How prompts get answered: by a player, a house bot, a time-out or a race. All end in one record."""

import math

from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal
from furtif.server.room import records as r
from furtif.server.room.bots import Minds
from furtif.server.room.effects import Caller
from furtif.server.room.prompts import Prompt
from furtif.server.room.publisher import Stage
from furtif.server.room.race import Race, Tap, tap_time

STEPS_AT_ONCE = 32
"""Instant bots left to themselves give the other rooms a turn after this many actions."""
_TOLERANCE = 0.002  # an event loop may fire a timer a millisecond early


class Play:
    def __init__(self, stage: Stage, minds: Minds) -> None:
        self._stage, self._minds = stage, minds
        self._race = Race()
        self.due = math.inf
        """When the server next has something to play, in room time, as of `play_what_is_due`."""

    def act(self, caller: Caller, request: q.Act) -> None:
        stage, table = self._stage, self._stage.table
        verdict = table.prompts.judge(caller.player, request.prompt, request.action)
        if isinstance(verdict, int):
            stage.outcome.mail.append(caller.ok(seq=verdict))
            return
        if caller.player not in table.people():
            raise Refusal("not_seated", "you have left; join to take your seat back")
        if table.paused:
            raise Refusal("paused", "the game is paused")
        prompt, action = verdict
        time = tap_time(stage.timings[prompt.id].starts, stage.time.now, caller.round_trip)
        self._answer(Tap(prompt, action, "player", time, [caller]))

    def run_or_stop(self) -> None:
        """Time runs only in a game that is not paused, and that a seated player is there to play.

        Once every player has left, a spectator is enough: the bots finish, and free the seats.
        """
        stage, table = self._stage, self._stage.table
        attended = not stage.present.isdisjoint(table.people() or table.watchers)
        if attended and not table.paused and table.status == "playing":
            stage.time.running = True
        else:
            self.stop()

    def stop(self) -> None:
        if self._stage.time.running:
            self._stage.time.running = False
            self._call_off_race()

    def play_what_is_due(self) -> None:
        stage, steps = self._stage, 0
        while stage.time.running and (prompts := stage.table.prompts.open):
            self._minds.start_thinking()
            dues = list(map(self._due, prompts.values()))
            earliest, now = min(dues), stage.time.now + _TOLERANCE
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
        if prompt.seat in self._race.taps:
            return math.inf
        occupant = self._stage.table.seats[prompt.seat]
        due = self._stage.timings[prompt.id].due(bot=bool(occupant.bot or occupant.stand_in))
        return max(due, self._minds.ready_at(prompt)) if occupant.bot else due

    def _answer_for(self, prompt: Prompt) -> None:
        """A time-out plays what the `normal` bot would, from the seat's own view."""
        stage, table = self._stage, self._stage.table
        occupant, time = table.seats[prompt.seat], self._due(prompt)
        by: r.PlayedBy = "bot" if occupant.bot or occupant.stand_in else "timeout"
        if by == "timeout" and table.game.stands_in and (occupant.left or occupant.id not in stage.present):
            stage.record(r.StoodIn(prompt.seat))
        self._answer(Tap(prompt, self._minds.action(prompt, occupant.bot or "normal"), by, time))

    def _answer(self, tap: Tap) -> None:
        if tap.prompt.decision.race:
            self._race.enter(tap)
        else:
            self._accept(tap)

    def _accept(self, tap: Tap) -> None:
        stage = self._stage
        stage.outcome.mail += [caller.ok(seq=stage.table.seq + 1) for caller in tap.callers]
        stage.record(r.Played(tap.prompt.seat, tap.prompt.id, tap.action, tap.by))

    def _finish_race(self) -> None:
        winner, *losers = self._race.finish()
        too_late = Refusal("stale_prompt", "another player was faster")
        self._stage.outcome.mail += [caller.refused(too_late) for tap in losers for caller in tap.callers]
        self._accept(winner)

    def _call_off_race(self) -> None:
        stage = self._stage
        stopped = Refusal("paused", "the game stopped during the race, which will be run again")
        stage.outcome.mail += [caller.refused(stopped) for caller in self.take_waiting_callers()]
        for prompt in stage.table.prompts.open.values():
            if prompt.decision.race:
                stage.timings[prompt.id].count_down_again(stage.time.now)
