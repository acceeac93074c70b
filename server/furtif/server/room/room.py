"""A room takes requests, arrivals, departures and the passing of time.

Every method is synchronous, so requests that come "at the same instant" are simply taken in turn.
"""

import math
from collections.abc import Collection, Iterable
from random import Random
from typing import assert_never

from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal
from furtif.protocol.wire import Json
from furtif.server.limits import Limits
from furtif.server.room import claims, commands, messages
from furtif.server.room import records as r
from furtif.server.room.actions import Actions
from furtif.server.room.bots import HouseBots
from furtif.server.room.dealer import Dealer
from furtif.server.room.effects import Caller, Envelope, RoomEffects
from furtif.server.room.names import told_apart
from furtif.server.room.publisher import Publisher
from furtif.server.room.referee import Referee
from furtif.server.room.seating import Seating
from furtif.server.room.state import RoomState
from furtif.server.room.story import Story


class Room:
    """A room's logic, with no I/O: each method is told the time, and returns what to store and to send."""

    def __init__(self, code: str, state: RoomState, limits: Limits, rng: Random) -> None:
        self.code = code
        self.state = state
        self._limits = limits
        self._publisher = Publisher(code, state, rng, limits.records)
        self._presence = self._publisher.presence
        self.present = self._presence.connected
        self._bots, self._referee = HouseBots(self._publisher), Referee(self._publisher)
        self._actions = Actions(self._publisher, self._bots, self._referee)
        self._dealer = Dealer(self._publisher)
        self._seating = Seating(self._publisher, self._dealer)
        self._settle_at = math.inf

    @property
    def next_wake(self) -> float:
        """When `wake` must next be called; infinite while the room only waits for people."""
        return min(self._publisher.time.outside(self._actions.due), self._settle_at)

    @property
    def seeks_an_opponent(self) -> bool:
        state = self.state
        is_open = state.is_quick_match and not (state.deal or state.challenger) and len(state.seats) == 1
        return is_open and not self._presence.attending.isdisjoint(state.people())

    def is_away(self, player: str) -> bool:
        return player not in self._presence.attending

    def is_idle(self, player: str) -> bool:
        """Whether it costs nothing but memory: no clock runs, and the player is not setting a game up."""
        return self.next_wake == math.inf and (self.state.status != "waiting" or self.is_away(player))

    def server_resumed(self, when: float) -> None:
        """It has just started, or was suspended. The next step tells of the new deadlines."""
        self._presence.server_resumed(self.state.people(), when)
        if self.state.length and self.state.awaits_rating:
            self._publisher.time.advance(when)
            self._publisher.tell_room()

    def open(
        self,
        caller: Caller,
        configuration: r.Configured,
        now: float,
        pledge: str | None = None,
        origin: r.Matchmade | r.Brought | None = None,
    ) -> RoomEffects:
        self._publisher.time.advance(now)
        self._publisher.send(caller.ok(room=self.code, seat=0))
        self._publisher.record(configuration)
        if origin:
            self._publisher.record(origin)
        self._publisher.record(
            r.Sat(0, caller.player, told_apart(caller.name, caller.player, []), caller.program)
        )
        self._take_pledge(caller, pledge)
        self._let_in(caller.player)
        return self._settle(now)

    def open_from_records(self, caller: Caller, records: list[r.Record], now: float) -> RoomEffects:
        """For a state that was set up beforehand, by these records."""
        publisher = self._publisher
        publisher.time.advance(now)
        publisher.effects.records += records
        publisher.effects.members[caller.player] = True
        publisher.send(caller.ok(room=self.code, seat=self.state.people()[caller.player]))
        self._let_in(caller.player)
        return self._settle(now)

    def handle(self, caller: Caller, request: q.AnyRoomRequest, now: float) -> RoomEffects:
        publisher = self._publisher
        publisher.time.advance(now)
        if isinstance(request, q.Invitation):  # it brings no member back, and settles nothing
            self._serve(caller, request)
            return publisher.take_effects()
        is_routine = caller.player in self._presence.attending and not self.state.options.is_rated
        try:
            if not is_routine or caller.away:
                self._note_the_sender(caller, request)
            commands.check_sender(self.state, caller, request.policy.sender)
            self._serve(caller, request)
            if type(request) is q.Act and is_routine and self.state.prompts.open and not self._is_too_long():
                return self._play_what_is_due()
        except Refusal as refusal:
            publisher.send(caller.refused(refusal))
        return self._settle(now)

    def arrive(
        self, players: Iterable[str], now: float, connection: int | None = None, away: Collection[str] = ()
    ) -> RoomEffects:
        """Members have a connection: `connection`, if it is a new one of theirs."""
        self._publisher.time.advance(now)
        for player in filter(self.state.is_member, players):
            if self._has_room_for(player):
                self._let_in(player, connection, player in away)
            else:
                self._publisher.tell_left(player)
        return self._settle(now)

    def look(self, player: str, away: bool, now: float) -> RoomEffects:
        """A connected member has turned to the room, or away from it."""
        self._publisher.time.advance(now)
        self._turn(player, away)
        self._publisher.tell_of(player, itself=True)
        return self._settle(now)

    def depart(self, player: str, now: float) -> RoomEffects:
        """A member's last connection closed."""
        self._publisher.time.advance(now)
        self._publisher.dismiss(player)
        self._publisher.tell_of(player)
        return self._settle(now)

    def pledge_of(self, player: str) -> str | None:
        return self._publisher.pledges.get(player)

    def move_out(self, player: str, to: str, now: float) -> RoomEffects:
        """Take a waiting player out of a quick match, for `move_in` to seat them in another."""
        self._publisher.time.advance(now)
        self._publisher.moving_to = to
        self._publisher.record(r.Vacated(self.state.people()[player], "left"))
        self._publisher.moving_to = None
        return self._settle(now)

    def move_in(self, caller: Caller, pledge: str | None, now: float) -> RoomEffects:
        self._seating.moved_in = caller.player
        return self.pair(caller, pledge, now)

    def pair(self, caller: Caller, pledge: str | None, now: float) -> RoomEffects:
        """Seat the opponent whom the matchmaker has chosen for the player who waits here."""
        self._publisher.record_quietly(r.Matchmade(self.state.is_movable, paired=True))
        return self.handle(caller, q.Join(id=caller.request, type="join", room=self.code, pledge=pledge), now)

    def wake(self, now: float) -> RoomEffects:
        self._publisher.time.advance(now)
        return self._settle(now)

    def thought(self, prompt: int, action: Json | None, now: float) -> RoomEffects:
        """The answer to a `BotJob`; None if there was no time for it."""
        self._publisher.time.advance(now)
        self._bots.take(prompt, action)
        return self._settle(now)

    def abandon(self) -> list[Caller]:
        """The room is being dropped. Returns those who still wait for a reply."""
        return [
            caller
            for each in (self._actions, self._dealer, self._bots)
            for caller in each.take_waiting_callers()
        ]

    def _serve(self, caller: Caller, request: q.AnyRoomRequest) -> None:
        publisher, state = self._publisher, self.state
        match request:
            case q.Act():
                self._actions.act(caller, request)
            case q.TakeBack():
                self._accept(caller, request, commands.take_back(state, caller))
            case q.Hint():
                self._bots.hint(caller, request)
            case q.Sync():
                reply = publisher.state_of(caller.player) | {"re": caller.request}
                publisher.send(Envelope(reply, connection=caller.connection))
            case q.Point():
                pointed = {"room": self.code, "seat": state.people()[caller.player], "at": request.at}
                publisher.send(caller.ok(), Envelope({"type": "pointed", **pointed}, list(self.present)))
            case q.ReadStory():
                seat = state.people().get(caller.player)
                seat = seat if seat is not None and state.seats[seat] in state.lineup else None
                story = state.match_log.story if state.match else Story(state.game.name)
                publisher.send(caller.ok(**story.page(seat, request.after)))
            case q.Start():
                self._seating.seat_the_queue()
                commands.check_start(state, caller, self._presence.attending)
                self._need_space()
                self._dealer.announce(caller)
            case q.Invitation():
                publisher.send(self._describe_to(caller))
            case q.Join():
                if caller.player not in state.people():
                    self._seating.seat_the_queue()
                self._enter(caller, request, commands.join(state, caller, request), request.pledge)
            case q.Watch():
                self._enter(caller, request, commands.watch(state, caller, request))
            case q.Claim():
                self._enter(caller, request, claims.claim(state, caller, request, self.present))
            case q.LetIn():
                handed = claims.let_in(state, request, self.present)
                self._accept(caller, request, handed)
                if handed:
                    self._let_in(handed.player, away=self.is_away(handed.player))
            case q.Pledge():
                self._accept(caller, request, None)
                self._take_pledge(caller, request.pledge)
            case q.AddBot():
                added = commands.add_bot(state, request)
                self._accept(caller, request, added, seat=added.seat)
            case q.Leave():
                self._leave(caller, request)
            case q.Configure():
                self._accept(caller, request, commands.configure(state, request))
            case q.Remove():
                self._accept(caller, request, commands.remove(state, request))
            case q.StandIn():
                self._accept(caller, request, commands.stand_in(state, request, self._presence.attending))
            case q.Reveal():
                self._accept(caller, request, self._dealer.reveal(caller, request.entropy))
            case q.Rematch():
                self._accept(caller, request, commands.rematch(state, caller))
            case q.Pause() | q.Resume():
                self._accept(caller, request, commands.pause(state, caller, request.type == "pause"))
            case q.GiveUp():
                self._accept(caller, request, commands.give_up(state, caller, request))
            case q.Chat():
                self._accept(caller, request, commands.chat(state, caller, request))
            case _:
                assert_never(request)

    def _describe_to(self, caller: Caller) -> Envelope:
        try:
            commands.check_invitation(self.state, caller)
        except Refusal as refusal:
            return caller.refused(refusal)
        claimable = claims.offered_to(self.state, caller, self.present)
        return caller.ok(invitation=messages.summary(self.code, self.state), claimable=claimable)

    def _accept(self, caller: Caller, request: q.Request, record: r.Record | None, **reply: object) -> None:
        """Reply, then add the record. There is none if the request changes nothing."""
        is_a_return = (
            isinstance(record, r.Sat) and record.seat in self.state.seats and not self._is_overfull()
        )
        is_a_retraction = isinstance(record, r.Offered) and not record.gives_up
        if record and (is_a_retraction or not (request.policy.when_full or is_a_return)):
            self._need_space()
        self._publisher.send(caller.ok(**reply))
        if isinstance(record, r.Paused) and record.paused:
            self._actions.stop()
        if record:
            self._publisher.record(record)

    def _enter(
        self,
        caller: Caller,
        request: q.Request,
        record: r.Seated | r.Watched | None,
        pledge: str | None = None,
    ) -> None:
        if isinstance(record, r.Watched):
            self._need_room_for(caller.player)
        seat = record.seat if isinstance(record, r.Seated) else self.state.people().get(caller.player)
        self._accept(caller, request, record, room=self.code, seat=seat)
        if isinstance(record, r.Watched):
            self._forget_a_spectator(caller.player)
        self._take_pledge(caller, pledge)
        self._let_in(caller.player, None if record else caller.connection, caller.away)

    def _forget_a_spectator(self, newcomer: str) -> None:
        """Those who went without `leave` must not pile up: each newcomer's name is compared with theirs."""
        state = self.state
        if len(state.watchers) > 2 * self._limits.spectators:
            gone = (each for each in state.watchers if each not in self.present and each != newcomer)
            self._publisher.record(r.Unwatched(min(gone, key=state.queue.__contains__)))

    def _leave(self, caller: Caller, request: q.Leave) -> None:
        state, publisher, seat = self.state, self._publisher, self.state.people().get(caller.player)
        publisher.send(caller.ok())
        if seat is not None and state.game.is_kept and state.status == "playing" and not request.delete:
            publisher.dismiss(caller.player)
            publisher.tell_left(caller.player)
            publisher.tell_room([{"what": "left", "name": state.seats[seat].name}])
            return
        if seat in state.at_stake():
            self._referee.forfeit(seat, "left")
        if record := commands.leave(state, caller):
            publisher.record(record)

    def _need_space(self) -> None:
        if self._publisher.is_journal_full:
            raise Refusal("room_spent", "this room's journal is full; open a new room")

    def _is_overfull(self) -> bool:
        return self.state.length >= self._limits.records + self._limits.records_to_finish

    def _is_too_long(self) -> bool:
        """Never a rated game: its rules end it soon, and whoever was losing could have it called off."""
        state = self.state
        is_long = self._is_overfull() or len(state.match_log.inputs) >= self._limits.inputs
        return is_long and not state.awaits_rating

    def _has_room_for(self, player: str) -> bool:
        """The limit is on the spectators who are connected, so it also holds for one who comes back."""
        if player in self.present or player in self.state.people():
            return True
        return len(self.present) - len(self.present & self.state.people().keys()) < self._limits.spectators

    def _need_room_for(self, player: str) -> None:
        if not self._has_room_for(player):
            raise Refusal("too_many_spectators", f"a room has {self._limits.spectators} at most")

    def _take_pledge(self, caller: Caller, pledge: str | None) -> None:
        if pledge:
            self._publisher.pledges[caller.player] = pledge

    def _note_the_sender(self, caller: Caller, request: q.AnyRoomRequest) -> None:
        """Any request brings a member back."""
        player = caller.player
        if player in self.present:
            if caller.away != self.is_away(player):
                self._turn(player, caller.away)
                self._publisher.tell_of(player, itself=True)
            elif not caller.away:
                self._presence.attend(player)
        elif self.state.is_member(player) and not isinstance(request, q.Leave):
            self._need_room_for(player)
            self._let_in(player, away=caller.away)

    def _let_in(self, player: str, connection: int | None = None, away: bool = False) -> None:
        is_news = player not in self.present or away != self.is_away(player)
        self._turn(player, away)
        self.present.add(player)
        if is_news:
            self._publisher.tell_of(player)
        self._publisher.catch_up(player, connection)
        self._actions.run_or_stop()

    def _turn(self, player: str, away: bool) -> None:
        """A player who turns to the room takes their seat back from its stand-in."""
        state, seat = self.state, self.state.people().get(player)
        if away:
            self._presence.turn_away(player, self._publisher.time.server_now, seat is not None)
            return
        self._presence.attend(player)
        if seat is not None and state.seats[seat].stand_in and not state.seats[seat].forfeited:
            self._publisher.record(r.Returned(seat))

    def _settle(self, now: float) -> RoomEffects:
        """Do what the last change has made due: seats, a deal, forfeits, the bots' moves."""
        self._referee.judge(now)
        self._seating.settle(now)
        self._dealer.deal_when_due(now)
        self._referee.judge(now)  # somebody may have left while the deal was open
        if self.state.status == "playing" and self._is_too_long():
            self._publisher.record(r.CalledOff("too_long"))
        self._give_up_if_all_agree()
        self._actions.run_or_stop()
        self._settle_at = min(self._dealer.grace.ends, self._seating.due, self._referee.due)
        return self._play_what_is_due()

    def _play_what_is_due(self) -> RoomEffects:
        """The end of `_settle`. It is enough after a move in an unrated game, which changes no seat."""
        was_playing = self.state.status == "playing"
        self._actions.play_what_is_due()
        if was_playing and self.state.status != "playing":
            return self._settle(self._publisher.time.server_now)
        self._bots.tidy()
        return self._publisher.take_effects()

    def _give_up_if_all_agree(self) -> None:
        """House bots have no say, and neither have those whom they stand in for."""
        state = self.state
        voters = [each for each in state.seats.values() if not (each.bot or each.stand_in or each.left)]
        if (
            voters
            and all(each.gives_up for each in voters)
            and state.status == "playing"
            and not state.paused
        ):
            self._publisher.record(r.GaveUp())
