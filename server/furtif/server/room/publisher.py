"""How a room changes while it is live."""

from collections.abc import Sequence
from random import Random

from furtif.games.interface import Event, Step
from furtif.protocol.wire import Json
from furtif.server.room import messages, timing
from furtif.server.room import records as r
from furtif.server.room.effects import Envelope, RoomEffects
from furtif.server.room.match_log import events_of
from furtif.server.room.presence import Presence
from furtif.server.room.state import RoomState

CROWD = 20
"""Past this many spectators, only the players are told of each one's coming and going."""


class Publisher:
    """Applies each record, and collects the messages that tell the room's members of it."""

    def __init__(self, code: str, state: RoomState, rng: Random, most_records: int) -> None:
        self.code = code
        self.state = state
        self.rng = rng
        self.presence = Presence()
        self.pledges: dict[str, str] = {}
        """For the next deal, by player. Only those who are present have one: nobody else could reveal."""
        self.moving_to: str | None = None
        """The room that a player who leaves is being moved to."""
        self.time = timing.RoomTime()
        self.timings: dict[int, timing.Timing] = {}
        self._stopped_clocks: dict[int, tuple[timing.Timing, float]] = {}
        """By seat: the clock of its last sealed choice, and when that was made."""
        self._intent: Json | None = None
        """Of the house bot that acted last. It is not journalled."""
        self._most_records = most_records
        self._scenes = timing.Scenes()
        self.effects = RoomEffects()
        if state.match:
            self._time_prompts(hold=0)

    @property
    def is_journal_full(self) -> bool:
        return self.state.length >= self._most_records

    def take_effects(self) -> RoomEffects:
        effects, self.effects = self.effects, RoomEffects()
        return effects

    def send(self, *envelopes: Envelope) -> None:
        self.effects.envelopes += envelopes

    def record(self, record: r.Record) -> None:
        """Apply a record, and tell of it."""
        state = self.state
        if isinstance(record, r.Played):
            self._record_play(record)
            return
        if isinstance(record, r.TakenBack):
            self._record_take_back(record)
            return
        notices = messages.notices(state, record)
        if isinstance(record, r.Watched):
            self._apply(record)
            self.effects.members[record.player] = True
            self.tell_of(record.player, notices)
            return
        members, why = state.members(), _departure(state, record)
        step = self._apply(record)
        if isinstance(record, r.Said):
            self._to_all(messages.chat_line(self.code, *state.chat[-1]))
            return
        if isinstance(record, r.Announced | r.Revealed):
            if isinstance(record, r.Announced) and state.deal:
                self._to_all(messages.deal(self.code, state.deal))
            return
        for player in state.members() - members:
            self.effects.members[player] = True
        for player in members - state.members():
            self.effects.members[player] = False
            self.dismiss(player)
            if why != "left":
                self.effects.exits[player] = why
            self.tell_left(player, why)
        if isinstance(record, r.Unwatched):
            self.tell_of(record.player, notices)
        else:
            self.tell_room(notices)
        if isinstance(record, r.Paused | r.Configured) or step:
            self._tell_states(events_of(record, step) if step else ())

    def record_quietly(self, record: r.Record) -> None:
        """Apply a record that changes nothing that the members see."""
        self._apply(record)

    def dismiss(self, player: str) -> None:
        self.presence.connected.discard(player)
        self.presence.turn_away(player, self.time.server_now, player in self.state.people())
        self.pledges.pop(player, None)

    def tell_left(self, player: str, why: str = "left") -> None:
        message = {"type": "left", "room": self.code, "why": "left" if why == "left" else "removed"}
        message |= {"to": self.moving_to} if self.moving_to else {}
        message |= {"cause": why} if why in ("refused", "replaced") else {}
        self.send(Envelope(message, [player]))

    def state_of(self, player: str) -> Json:
        return self._states().of(self.state.people().get(player))

    def catch_up(self, player: str, connection: int | None = None) -> None:
        """All that a newcomer needs to draw the room, to one of their connections or to all."""
        outgoing = [
            self._room_info(),
            *([messages.deal(self.code, self.state.deal)] if self.state.deal else []),
            self.state_of(player),
            *(messages.chat_line(self.code, line, said) for line, said in self.state.chat),
        ]
        self.effects.envelopes += [Envelope(message, [player], connection) for message in outgoing]

    def tell_room(self, notices: Sequence[Json] = ()) -> None:
        self._tell_room(self.presence.connected, notices)

    def tell_of(self, player: str, notices: Sequence[Json] = (), itself: bool = False) -> None:
        """Tell the others, and perhaps the member, that they have come or gone."""
        people, connected = self.state.people(), self.presence.connected
        in_a_crowd = player not in people and len(connected) > CROWD + len(people)
        readers = connected & people.keys() if in_a_crowd else connected
        self._tell_room(readers if itself else readers - {player}, notices)

    def _tell_room(self, readers: set[str], notices: Sequence[Json]) -> None:
        if readers:
            info = self._room_info(notices)
            self.send(Envelope(info, list(readers)))

    def _room_info(self, notices: Sequence[Json] = ()) -> Json:
        return messages.room_info(
            self.code, self.state, self.presence, self.pledges, self.time.server_now, notices
        )

    def _apply(self, record: r.Record) -> Step | None:
        awaited = self.state.length and self.state.awaits_rating
        step = self.state.apply(record)
        self.effects.records.append(record)
        if step and awaited and self.state.status == "over" and self.state.is_rated:
            self.effects.places, self.effects.picked = self.state.places(), not self.state.is_paired
        if step:
            if self._intent and (
                type(record) is r.Started or not self.state.game.keeps_intent(self._intent, step)
            ):
                self._intent = None
            self.effects.events += step.events if isinstance(record, r.Played) else events_of(record, step)
            self._time_prompts(step.hold)
            self.effects.replay = self.state.replay() or self.effects.replay
            if step.drawn is not None:
                self._apply(r.Drawn(step.drawn))
        return step

    def _record_play(self, record: r.Played) -> None:
        had_offered, stakes = self.state.seats[record.seat].gives_up, self._stakes()
        clock = self.timings[record.prompt]
        if record.by == "bot" or (self._intent and self._intent["seat"] == record.seat):
            self._intent = self._intent_of(record)
        step = self._apply(record)
        assert step
        if had_offered or self.state.status == "over" or stakes != self._stakes():
            self.tell_room()
        timeout, events = record.by == "timeout", events_of(record, step)
        if step.sealed:
            self._stopped_clocks[record.seat] = clock, self.time.now
            actor = self.state.lineup[record.seat].id
            seated = actor in self.presence.connected and actor in self.state.people()
            if seated:
                self.send(Envelope(self._states(events).of(record.seat), [actor]))
            fields = {"room": self.code, "seq": self.state.seq, "seat": record.seat, "timeout": timeout}
            self._to_all({"type": "committed", **fields}, but=actor if seated else None)
            return
        self._tell_states(events)

    def _intent_of(self, record: r.Played) -> Json | None:
        """A player who has taken their seat back from a stand-in speaks for themselves."""
        state = self.state
        if record.by != "bot" or state.match is None:
            return None
        intent = state.game.intent(state.match, record.seat, record.action, state.material)
        return intent and {"seat": record.seat, **intent}

    def _record_take_back(self, record: r.TakenBack) -> None:
        """A room that was loaded since the choice has no clock for it, and gives a full one, as to all."""
        stakes = self._stakes()
        self._apply(record)
        if record.seat in self._stopped_clocks:
            clock, stopped = self._stopped_clocks.pop(record.seat)
            self.timings[self.state.prompts.open[record.seat].id] = clock.continued(stopped, self.time.now)
        if stakes != self._stakes():
            self.tell_room()
        self._tell_states(())

    def _stakes(self) -> object:
        """What a move can change in a rated room's `seats`."""
        state = self.state
        if not state.match_log.is_rated:
            return None
        return state.at_stake(), state.has_everybody_moved(), [each.timeouts for each in state.lineup]

    def _time_prompts(self, hold: float) -> None:
        options, prompts = self.state.options, self.state.prompts.open.values()
        self._scenes.add(hold if options.pace == "live" else 0, self.time.now)
        self.timings = timing.follow(self.timings, prompts, options, self._scenes, self.rng)

    def _states(self, events: Sequence[Event] = ()) -> messages.States:
        return messages.States(
            self.code, self.state, self.timings, self.time.now, events, self.is_journal_full, self._intent
        )

    def _tell_states(self, events: Sequence[Event]) -> None:
        states, envelopes = self._states(events), self.effects.envelopes
        for player, seat in self.state.people().items():
            if player in self.presence.connected:
                envelopes.append(Envelope(states.of(seat), [player]))
        if watchers := [player for player in self.state.watchers if player in self.presence.connected]:
            envelopes.append(Envelope(states.of(None), watchers))

    def _to_all(self, message: Json, but: str | None = None) -> None:
        self.send(Envelope(message, [player for player in self.presence.connected if player != but]))


def _departure(state: RoomState, record: r.Record) -> str:
    """Why a member goes, if a record that is about to be applied makes one go."""
    match record:
        case r.HandedOver():
            return "replaced"
        case r.Unwatched(why="removed") if record.player in state.claims:
            return "refused"
        case r.Vacated() | r.Unwatched():
            return record.why
    return "left"
