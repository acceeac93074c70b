"""A room takes requests, arrivals, departures and the passing of time.

Every method is synchronous, so requests that come "at the same instant" are simply taken in turn.
"""

from collections.abc import Iterable
from contextlib import suppress
from random import Random
from typing import assert_never

from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal
from furtif.protocol.wire import Json
from furtif.server.limits import Limits
from furtif.server.room import commands
from furtif.server.room import records as r
from furtif.server.room.actions import Actions
from furtif.server.room.bots import HouseBots
from furtif.server.room.dealer import Dealer
from furtif.server.room.effects import Caller, Envelope, RoomEffects
from furtif.server.room.publisher import Publisher
from furtif.server.room.state import RoomState
from furtif.server.room.timing import Grace


class Room:
    """A room's logic, with no I/O: each method is told the time, and returns what to store and to send."""

    def __init__(self, code: str, state: RoomState, limits: Limits, rng: Random) -> None:
        self.code = code
        self.state = state
        self._limits = limits
        self._publisher = Publisher(code, state, rng)
        self.present = self._publisher.present
        self._bots = HouseBots(self._publisher)
        self._actions = Actions(self._publisher, self._bots)
        self._dealer = Dealer(self._publisher)
        self._host_grace = Grace()
        self._rematch_grace = Grace()

    @property
    def next_wake(self) -> float:
        """When `wake` must next be called; infinite while the room only waits for people."""
        play = self._publisher.time.outside(self._actions.due)
        return min(play, self._dealer.grace.ends, self._host_grace.ends, self._rematch_grace.ends)

    @property
    def seeks_an_opponent(self) -> bool:
        state = self.state
        return (
            state.is_quick_match
            and not state.deal
            and len(state.seats) == 1
            and not self.present.isdisjoint(state.people())
        )

    def open(
        self,
        caller: Caller,
        configuration: r.Configured,
        now: float,
        pledge: str | None = None,
        quick_match: bool = False,
    ) -> RoomEffects:
        self._publisher.time.advance(now)
        self._publisher.send(caller.ok(room=self.code, seat=0))
        self._publisher.record(configuration)
        if quick_match:
            self._publisher.record(r.Matchmade())
        self._publisher.record(r.Sat(0, caller.player, caller.name, caller.program))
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
        was_present = caller.player in publisher.present
        if not was_present and self.state.is_member(caller.player):
            self._let_in(caller.player)
        try:
            commands.check_sender(self.state, caller, request.policy.sender)
            self._serve(caller, request)
            if type(request) is q.Act and was_present and self.state.prompts.open:
                return self._play_what_is_due()
        except Refusal as refusal:
            publisher.send(caller.refused(refusal))
        return self._settle(now)

    def arrive(self, players: Iterable[str], now: float, connection: int | None = None) -> RoomEffects:
        """Members have a connection: `connection`, if it is a new one of theirs."""
        self._publisher.time.advance(now)
        for player in players:
            if self.state.is_member(player):
                self._let_in(player, connection)
        return self._settle(now)

    def depart(self, player: str, now: float) -> RoomEffects:
        """A member's last connection closed."""
        self._publisher.time.advance(now)
        self._publisher.dismiss(player)
        self._publisher.tell_of(player)
        return self._settle(now)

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
            case q.Hint():
                self._bots.hint(caller, request)
            case q.Sync():
                reply = publisher.state_of(caller.player) | {"re": caller.request}
                publisher.send(Envelope(reply, connection=caller.connection))
            case q.Point():
                pointed = {"room": self.code, "seat": state.people()[caller.player], "at": request.at}
                publisher.send(caller.ok(), Envelope({"type": "pointed", **pointed}, list(self.present)))
            case q.Start():
                commands.check_start(state)
                self._need_space()
                self._dealer.announce(caller)
            case q.Join():
                self._enter(caller, request, commands.join(state, caller), request.pledge)
            case q.Watch():
                watched = commands.watch(state, caller)
                if watched and len(self.present.intersection(state.watchers)) >= self._limits.spectators:
                    raise Refusal("too_many_spectators", f"a room has {self._limits.spectators} at most")
                self._enter(caller, request, watched)
            case q.Pledge():
                self._accept(caller, request, None)
                self._take_pledge(caller, request.pledge)
            case q.AddBot():
                added = commands.add_bot(state, request)
                self._accept(caller, request, added, seat=added.seat)
            case q.Leave():
                self._accept(caller, request, commands.leave(state, caller))
            case q.Configure():
                self._accept(caller, request, commands.configure(state, request))
            case q.Remove():
                self._accept(caller, request, commands.remove(state, request))
            case q.StandIn():
                self._accept(caller, request, commands.stand_in(state, request, self.present))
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

    def _accept(self, caller: Caller, request: q.Request, record: r.Record | None, **reply: object) -> None:
        """Reply, then add the record. There is none if the request changes nothing."""
        if record and not request.policy.when_full:
            self._need_space()
        self._publisher.send(caller.ok(**reply))
        if isinstance(record, r.Paused) and record.paused:
            self._actions.stop()
        if record:
            self._publisher.record(record)

    def _enter(
        self, caller: Caller, request: q.Request, record: r.Sat | r.Watched | None, pledge: str | None = None
    ) -> None:
        seat = record.seat if isinstance(record, r.Sat) else self.state.people().get(caller.player)
        self._accept(caller, request, record, room=self.code, seat=seat)
        self._take_pledge(caller, pledge)
        self._let_in(caller.player, None if record else caller.connection)

    def _need_space(self) -> None:
        if self.state.length >= self._limits.records:
            raise Refusal("room_spent", "this room's journal is full; open a new room")

    def _take_pledge(self, caller: Caller, pledge: str | None) -> None:
        if pledge:
            self._publisher.pledges[caller.player] = pledge

    def _let_in(self, player: str, connection: int | None = None) -> None:
        publisher, seat = self._publisher, self.state.people().get(player)
        if seat is not None and self.state.seats[seat].stand_in:
            publisher.record(r.Returned(seat))
        if player not in publisher.present:
            publisher.present.add(player)
            publisher.tell_of(player)
        publisher.catch_up(player, connection)
        self._actions.run_or_stop()

    def _settle(self, now: float) -> RoomEffects:
        """Do what the last change has made due: stand-ins, a new host, a deal, the bots' moves."""
        self._stand_in_for_leavers()
        self._pass_host(now)
        self._deal_if_paired()
        self._deal_if_all_are_ready(now)
        self._dealer.deal_when_due(now)
        self._give_up_if_all_agree()
        self._actions.run_or_stop()
        return self._play_what_is_due()

    def _play_what_is_due(self) -> RoomEffects:
        """The end of `_settle`, which is enough after a move in mid-game, since that changes no seat."""
        self._actions.play_what_is_due()
        self._bots.tidy()
        return self._publisher.take_effects()

    def _stand_in_for_leavers(self) -> None:
        if self.state.game.stands_in:
            for seat, occupant in self.state.seats.items():
                if occupant.left and not occupant.stand_in:
                    self._publisher.record(r.StoodIn(seat))

    def _connected_seats(self) -> list[int]:
        return sorted(seat for player, seat in self.state.people().items() if player in self.present)

    def _pass_host(self, now: float) -> None:
        """An absent host is replaced after a delay, which runs only while another player is connected."""
        host, connected = self.state.host, self._connected_seats()
        away = host is not None and host.id not in self.present
        passes = self._host_grace.is_over(away and bool(connected), now) or host is None
        if passes and (candidates := connected or sorted(self.state.people().values())):
            self._publisher.record(r.HostPassed(candidates[0]))

    def _deal_if_paired(self) -> None:
        """Programs alone play at once; a person is given the time to see what happens."""
        state = self.state
        if state.is_quick_match and not state.deal and len(state.seats) == state.max_seats:
            if all(each.program or each.bot for each in state.seats.values()):
                self._publisher.record(
                    r.Configured(state.game.name, state.options.model_dump() | {"pace": "instant"})
                )
            self._dealer.announce()

    def _deal_if_all_are_ready(self, now: float) -> None:
        state, connected = self.state, self._connected_seats()
        can_deal = state.status == "over" and not state.is_busy and len(state.seats) in state.game.seats
        agreed = can_deal and bool(connected) and all(state.seats[seat].ready for seat in connected)
        people = (state.seats[seat] for seat in state.people().values())
        awaited = agreed and not all(each.ready or each.stand_in for each in people)
        if self._rematch_grace.is_over(awaited, now) or (agreed and not awaited):
            # The pack may be gone since they asked; the host is told so on trying to start.
            with suppress(Refusal):
                self._dealer.announce()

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
