"""A room: requests, arrivals, departures and the passing of time go in, and an `Outcome` comes out.

Every method is synchronous, so requests that come "at the same instant" are simply taken in turn.
"""

from collections.abc import Iterable
from contextlib import suppress
from random import Random

from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal
from furtif.protocol.wire import Json
from furtif.server.limits import Limits
from furtif.server.room import commands as controls
from furtif.server.room import records as r
from furtif.server.room.actions import Play
from furtif.server.room.bots import Minds
from furtif.server.room.dealer import Dealer
from furtif.server.room.effects import Caller, Mail, Outcome
from furtif.server.room.publisher import Stage
from furtif.server.room.state import Table
from furtif.server.room.timing import Grace

_FINISHES_A_GAME = (q.Act, q.Reveal, q.Sync, q.Leave, q.Resume, q.StandIn, q.GiveUp)


class Room:
    def __init__(self, code: str, table: Table, limits: Limits, rng: Random) -> None:
        self.code = code
        self.table = table
        self._limits = limits
        self._stage = Stage(code, table, rng)
        self.present = self._stage.present
        self._minds = Minds(self._stage)
        self._play = Play(self._stage, self._minds)
        self._dealer = Dealer(self._stage)
        self._host_grace = Grace()
        self._rematch_grace = Grace()

    @property
    def next_wake(self) -> float:
        """When `wake` must next be called; infinite while the room only waits for people."""
        play = self._stage.time.outside(self._play.due)
        return min(play, self._dealer.grace.ends, self._host_grace.ends, self._rematch_grace.ends)

    @property
    def seeks_an_opponent(self) -> bool:
        table = self.table
        return (
            table.is_quick_match
            and not table.deal
            and len(table.seats) == 1
            and not self.present.isdisjoint(table.people())
        )

    def open(
        self,
        caller: Caller,
        configuration: r.Configured,
        now: float,
        pledge: str | None = None,
        quick_match: bool = False,
    ) -> Outcome:
        self._stage.time.advance(now)
        self._stage.outcome.mail.append(caller.ok(room=self.code, seat=0))
        self._stage.record(configuration)
        if quick_match:
            self._stage.record(r.Matchmade())
        self._stage.record(r.Sat(0, caller.player, caller.name, caller.program))
        self._take_pledge(caller, pledge)
        self._let_in(caller.player)
        return self._settle(now)

    def open_as_it_stands(self, caller: Caller, records: list[r.Record], now: float) -> Outcome:
        """For a table that was set up beforehand, by these records."""
        stage = self._stage
        stage.time.advance(now)
        stage.outcome.records += records
        stage.outcome.members[caller.player] = True
        stage.outcome.mail.append(caller.ok(room=self.code, seat=self.table.people()[caller.player]))
        self._let_in(caller.player)
        return self._settle(now)

    def handle(self, caller: Caller, request: q.RoomRequest, now: float) -> Outcome:
        stage = self._stage
        stage.time.advance(now)
        was_present = caller.player in stage.present
        if not was_present and self.table.is_member(caller.player):
            self._let_in(caller.player)
        try:
            if isinstance(request, q.Act):
                self._play.act(caller, request)
                if was_present and self.table.prompts.open:
                    return self._play_on()
            elif isinstance(request, q.Hint):
                self._minds.hint(caller, request)
            else:
                self._serve(caller, request)
        except Refusal as refusal:
            stage.outcome.mail.append(caller.refused(refusal))
        return self._settle(now)

    def arrive(self, players: Iterable[str], now: float, link: int | None = None) -> Outcome:
        """Members have a connection: `link`, if it is a new one of theirs."""
        self._stage.time.advance(now)
        for player in players:
            if self.table.is_member(player):
                self._let_in(player, link)
        return self._settle(now)

    def depart(self, player: str, now: float) -> Outcome:
        """A member's last connection closed."""
        self._stage.time.advance(now)
        self._stage.dismiss(player)
        self._stage.tell_of(player)
        return self._settle(now)

    def wake(self, now: float) -> Outcome:
        self._stage.time.advance(now)
        return self._settle(now)

    def thought(self, prompt: int, action: Json | None, now: float) -> Outcome:
        """The answer to a `Question`; None if there was no time for it."""
        self._stage.time.advance(now)
        self._minds.take(prompt, action)
        return self._settle(now)

    def abandon(self) -> list[Caller]:
        """The room is being dropped. Returns those who still wait for a reply."""
        return [
            caller
            for each in (self._play, self._dealer, self._minds)
            for caller in each.take_waiting_callers()
        ]

    def _serve(self, caller: Caller, request: q.RoomRequest) -> None:
        stage, table = self._stage, self.table
        if isinstance(request, q.Sync):
            controls.need_member(table, caller)
            state = stage.state_of(caller.player) | {"re": caller.request}
            stage.outcome.mail.append(Mail(state, link=caller.link))
            return
        if isinstance(request, q.Point):
            pointed = {
                "type": "pointed",
                "room": self.code,
                "seat": controls.own_seat(table, caller),
                "at": request.at,
            }
            stage.outcome.mail += [caller.ok(), Mail(pointed, list(self.present))]
            return
        if isinstance(request, q.Start):
            controls.may_start(table, caller)
            self._need_space()
            self._dealer.announce(caller)
            return
        record = self._record_for(caller, request)
        if record and not isinstance(request, _FINISHES_A_GAME):
            self._need_space()
        reply = caller.ok()
        stage.outcome.mail.append(reply)
        if record:
            if isinstance(record, r.Paused) and record.paused:
                self._play.stop()
            stage.record(record)
        if isinstance(record, r.BotAdded):
            reply.message["seat"] = record.seat
        if isinstance(request, q.Join | q.Pledge):
            self._take_pledge(caller, request.pledge)
        if isinstance(request, q.Join | q.Watch):
            reply.message.update(room=self.code, seat=table.people().get(caller.player))
            self._let_in(caller.player, None if record else caller.link)

    def _record_for(self, caller: Caller, request: q.RoomRequest) -> r.Record | None:
        table = self.table
        match request:
            case q.Join():
                return controls.join(table, caller)
            case q.Watch():
                record = controls.watch(table, caller)
                if record and len(self.present.intersection(table.watchers)) >= self._limits.spectators:
                    raise Refusal("too_many_spectators", f"a room has {self._limits.spectators} at most")
                return record
            case q.Leave():
                return controls.leave(table, caller)
            case q.Configure():
                return controls.configure(table, caller, request)
            case q.AddBot():
                return controls.add_bot(table, caller, request)
            case q.Remove():
                return controls.remove(table, caller, request)
            case q.StandIn():
                return controls.stand_in(table, caller, request, self.present)
            case q.Pledge():
                controls.own_seat(table, caller)
                return None
            case q.Reveal():
                return self._dealer.reveal(caller, request.entropy)
            case q.Rematch():
                return controls.rematch(table, caller)
            case q.Pause() | q.Resume():
                return controls.pause(table, caller, isinstance(request, q.Pause))
            case q.GiveUp():
                return controls.give_up(table, caller, request)
            case q.Chat():
                return controls.chat(table, caller, request)
        raise NotImplementedError(type(request).__name__)

    def _need_space(self) -> None:
        if self.table.length >= self._limits.records:
            raise Refusal("room_spent", "this room's journal is full; open a new room")

    def _take_pledge(self, caller: Caller, pledge: str | None) -> None:
        if pledge:
            self._stage.pledges[caller.player] = pledge

    def _let_in(self, player: str, link: int | None = None) -> None:
        stage, seat = self._stage, self.table.people().get(player)
        if seat is not None and self.table.seats[seat].stand_in:
            stage.record(r.Returned(seat))
        if player not in stage.present:
            stage.present.add(player)
            stage.tell_of(player)
        stage.catch_up(player, link)
        self._play.run_or_stop()

    def _settle(self, now: float) -> Outcome:
        """Whatever happened, do all that follows from it."""
        self._stand_in_for_leavers()
        self._pass_host(now)
        self._deal_if_paired()
        self._deal_if_all_are_ready(now)
        self._dealer.deal_when_due(now)
        self._give_up_if_all_agree()
        self._play.run_or_stop()
        return self._play_on()

    def _play_on(self) -> Outcome:
        """All that can follow from a move in mid-game, which changes no seat."""
        self._play.play_what_is_due()
        self._minds.tidy()
        return self._stage.take_outcome()

    def _stand_in_for_leavers(self) -> None:
        if self.table.game.stands_in:
            for seat, occupant in self.table.seats.items():
                if occupant.left and not occupant.stand_in:
                    self._stage.record(r.StoodIn(seat))

    def _connected_seats(self) -> list[int]:
        return sorted(seat for player, seat in self.table.people().items() if player in self.present)

    def _pass_host(self, now: float) -> None:
        """The grace runs only while somebody is there to be kept waiting."""
        host, connected = self.table.host, self._connected_seats()
        away = host is not None and host.id not in self.present
        passes = self._host_grace.is_over(away and bool(connected), now) or host is None
        if passes and (heirs := connected or sorted(self.table.people().values())):
            self._stage.record(r.HostPassed(heirs[0]))

    def _deal_if_paired(self) -> None:
        """Programs alone play at once; a person is given the time to see what happens."""
        table = self.table
        if table.is_quick_match and not table.deal and len(table.seats) == table.max_seats:
            if all(each.program or each.bot for each in table.seats.values()):
                self._stage.record(
                    r.Configured(table.game.name, table.options.model_dump() | {"pace": "instant"})
                )
            self._dealer.announce()

    def _deal_if_all_are_ready(self, now: float) -> None:
        table, connected = self.table, self._connected_seats()
        can_deal = table.status == "over" and not table.is_busy and len(table.seats) in table.game.seats
        agreed = can_deal and bool(connected) and all(table.seats[seat].ready for seat in connected)
        people = (table.seats[seat] for seat in table.people().values())
        awaited = agreed and not all(each.ready or each.stand_in for each in people)
        if self._rematch_grace.is_over(awaited, now) or (agreed and not awaited):
            # The pack may be gone since they asked; the host is told so on trying to start.
            with suppress(Refusal):
                self._dealer.announce()

    def _give_up_if_all_agree(self) -> None:
        """House bots have no say, and neither have those whom they stand in for."""
        table = self.table
        voters = [each for each in table.seats.values() if not (each.bot or each.stand_in or each.left)]
        if (
            voters
            and all(each.gives_up for each in voters)
            and table.status == "playing"
            and not table.paused
        ):
            self._stage.record(r.GaveUp())
