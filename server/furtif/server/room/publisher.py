"""A table with its audience: each record is applied, timed, and told to those who are present."""

from collections.abc import Sequence
from random import Random

from furtif.games.interface import Event, Step
from furtif.protocol.wire import Json
from furtif.server.room import messages as telling
from furtif.server.room import records as r
from furtif.server.room import timing
from furtif.server.room.effects import Mail, Outcome
from furtif.server.room.state import Table

CROWD = 20
"""Past this many spectators, only the players are told of each one's coming and going."""


class Stage:
    def __init__(self, code: str, table: Table, rng: Random) -> None:
        self.code = code
        self.table = table
        self.rng = rng
        self.present: set[str] = set()
        """The members who have a connection."""
        self.pledges: dict[str, str] = {}
        """For the next deal, by player. Only those who are present have one: nobody else could reveal."""
        self.time = timing.RoomTime()
        self.timings: dict[int, timing.Timing] = {}
        self.outcome = Outcome()
        if table.match:
            self._time_prompts(hold=0)

    def take_outcome(self) -> Outcome:
        outcome, self.outcome = self.outcome, Outcome()
        return outcome

    def record(self, record: r.Record) -> None:
        """The one way that a room changes."""
        table = self.table
        if isinstance(record, r.Played):
            self._record_play(record)
            return
        notices = telling.notices(table, record)
        if isinstance(record, r.Watched):
            self._apply(record)
            self.outcome.members[record.player] = True
            self.tell_of(record.player, notices)
            return
        members = table.members()
        step = self._apply(record)
        if isinstance(record, r.Said):
            self._to_all(telling.chat_line(self.code, *table.chat[-1]))
            return
        if isinstance(record, r.Announced | r.Revealed):
            if isinstance(record, r.Announced) and table.deal:
                self._to_all(telling.deal(self.code, table.deal))
            return
        for player in table.members() - members:
            self.outcome.members[player] = True
        for player in members - table.members():
            self.outcome.members[player] = False
            self.dismiss(player)
            why = "removed" if isinstance(record, r.Vacated) and record.why != "left" else "left"
            self.outcome.mail.append(Mail({"type": "left", "room": self.code, "why": why}, [player]))
        if isinstance(record, r.Unwatched):
            self.tell_of(record.player, notices)
        else:
            self.tell_room(notices)
        if isinstance(record, r.Started | r.GaveUp | r.Paused | r.Configured):
            self._tell_states(step.events if step else ())

    def dismiss(self, player: str) -> None:
        self.present.discard(player)
        self.pledges.pop(player, None)

    def state_of(self, player: str) -> Json:
        return self._states().of(self.table.people().get(player))

    def catch_up(self, player: str, link: int | None = None) -> None:
        """All that a newcomer needs to draw the room, to one of their connections or to all."""
        messages = [
            telling.room_info(self.code, self.table, self.present, self.pledges),
            *([telling.deal(self.code, self.table.deal)] if self.table.deal else []),
            self.state_of(player),
            *(telling.chat_line(self.code, line, said) for line, said in self.table.chat),
        ]
        self.outcome.mail += [Mail(message, [player], link) for message in messages]

    def tell_room(self, notices: Sequence[Json] = ()) -> None:
        self._tell_room(self.present, notices)

    def tell_of(self, player: str, notices: Sequence[Json] = ()) -> None:
        """Tell the others that a member has come or gone."""
        people = self.table.people()
        in_a_crowd = player not in people and len(self.present) > CROWD + len(people)
        self._tell_room(
            (self.present.intersection(people) if in_a_crowd else self.present) - {player}, notices
        )

    def _tell_room(self, readers: set[str], notices: Sequence[Json]) -> None:
        if readers:
            info = telling.room_info(self.code, self.table, self.present, self.pledges, notices)
            self.outcome.mail.append(Mail(info, list(readers)))

    def _apply(self, record: r.Record) -> Step | None:
        awaited = self.table.length and self.table.awaits_rating
        step = self.table.apply(record)
        self.outcome.records.append(record)
        if awaited and not self.table.awaits_rating:
            self.outcome.places = self.table.places()
        if step:
            self.outcome.events += step.events
            self._time_prompts(step.hold)
            self.outcome.replay = self.table.replay() or self.outcome.replay
            if step.drawn is not None:
                self._apply(r.Drawn(step.drawn))
        return step

    def _record_play(self, record: r.Played) -> None:
        had_offered = self.table.seats[record.seat].gives_up
        step = self._apply(record)
        assert step
        if had_offered or self.table.status == "over":
            self.tell_room()
        timeout = record.by == "timeout"
        events = [Event({"type": "timeout", "seat": record.seat}), *step.events] if timeout else step.events
        if step.sealed:
            actor = self.table.lineup[record.seat].id
            seated = actor in self.present and actor in self.table.people()
            if seated:
                self.outcome.mail.append(Mail(self._states(events).of(record.seat), [actor]))
            fields = {"room": self.code, "seq": self.table.seq, "seat": record.seat, "timeout": timeout}
            self._to_all({"type": "committed", **fields}, but=actor if seated else None)
            return
        self._tell_states(events)

    def _time_prompts(self, hold: float) -> None:
        options, prompts = self.table.options, self.table.prompts.open.values()
        starts = self.time.now + (hold if options.pace == "live" else 0)
        self.timings = timing.follow(self.timings, prompts, options, starts, self.rng)

    def _states(self, events: Sequence[Event] = ()) -> telling.States:
        return telling.States(self.code, self.table, self.timings, self.time.now, events)

    def _tell_states(self, events: Sequence[Event]) -> None:
        states, mail = self._states(events), self.outcome.mail
        for player, seat in self.table.people().items():
            if player in self.present:
                mail.append(Mail(states.of(seat), [player]))
        if watchers := [player for player in self.table.watchers if player in self.present]:
            mail.append(Mail(states.of(None), watchers))

    def _to_all(self, message: Json, but: str | None = None) -> None:
        self.outcome.mail.append(Mail(message, [player for player in self.present if player != but]))
