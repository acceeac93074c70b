"""Seats those who ask for a quick match, as `Pairing` advises.

A player waits in a room of their own, where they can take a house bot instead. While there is an opponent
whom it is too early to settle for, a program's request waits unanswered instead: that spares a room, and
two rooms can be merged only if a client follows `left.to`.
"""

import asyncio
import math
from collections import defaultdict, deque
from dataclasses import dataclass
from functools import partial
from itertools import islice

from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal
from furtif.server.clock import Alarm
from furtif.server.lobby.matchmaking import Matchmaking
from furtif.server.lobby.pairing import ENOUGH_CHOICE, Pairing
from furtif.server.lobby.quotas import Quotas
from furtif.server.room.effects import Caller, error_message
from furtif.server.room.records import Matchmade
from furtif.server.runtime.loaded_rooms import LoadedRooms
from furtif.server.runtime.ownership import NodeStopped
from furtif.server.runtime.refusals import store_failed
from furtif.server.runtime.runner import Runner
from furtif.server.runtime.services import Services
from furtif.server.store.interface import StoreError
from furtif.server.store.queries import Store
from furtif.server.store.ratings import NEW, prefix_of
from furtif.server.transport.connection import Connection

LOOK_AGAIN_AFTER = 0.25
BACK_WITHIN = 3.0
"""Seconds after a game for which its players are expected to ask for another."""
_TABLES_WATCHED = 32


@dataclass(eq=False)
class _Unanswered:
    connection: Connection
    request: q.QuickMatch


@dataclass
class _Table:
    """A match that was made here, whose players may soon ask again."""

    code: str
    players: tuple[str, str]
    seen_over_at: float = math.inf


_Seeker = _Unanswered | Runner


class QuickMatches:
    def __init__(
        self, rooms: LoadedRooms, matchmaking: Matchmaking, quotas: Quotas, store: Store, services: Services
    ) -> None:
        self._rooms, self._matchmaking, self._quotas = rooms, matchmaking, quotas
        self._store, self._services, self._clock = store, services, services.clock
        self._pairings = defaultdict[str, Pairing](Pairing)
        self._tables = defaultdict[str, deque[_Table]](partial(deque, maxlen=_TABLES_WATCHED))
        """By game, as `_pairings` is."""
        self._unanswered: list[_Unanswered] = []
        self._alarm: Alarm | None = None
        self._tasks: set[asyncio.Task[None]] = set()

    @property
    def remembers_anybody(self) -> bool:
        return any(each.remembers_anybody(self._clock.now()) for each in self._pairings.values())

    async def ask(self, connection: Connection, request: q.QuickMatch) -> None:
        """Nothing is awaited between looking for an opponent and waiting, so two never miss each other."""
        self._matchmaking.duel_of(request.game)
        self._need_a_place(connection)
        standing = await self._store.standing(prefix_of(request.game) + connection.player) or NEW
        code = await self._rooms.free_code()
        self._pairings[request.game].asked(connection.player, standing.mu, self._clock.now())
        self._unanswered.append(_Unanswered(connection, request))
        self._settle([code])

    def pair_at_once(self, connection: Connection, request: q.QuickMatch) -> bool:
        """For a node that does not make the matches, where one waits all the same after a takeover."""
        self._need_a_place(connection)
        asker = _Unanswered(connection, request)
        for player, runner in self._seeking_rooms(request.game).items():
            if player != connection.player and _can_join(asker, connection.player, runner):
                self._seat(asker, runner)
                return True
        return False

    def pair_if_waiting(self, runner: Runner) -> None:
        """A player who comes back to their quick match is paired with one who opened another meanwhile."""
        if runner.room.code in self._services.seekers:
            self._settle([])

    def stop(self) -> None:
        self._unanswered.clear()
        for pending in (self._alarm, *self._tasks):
            if pending:
                pending.cancel()

    def _need_a_place(self, connection: Connection) -> None:
        self._quotas.need_no_wait(connection)
        self._quotas.need_space_for_a_room(connection)

    def _settle(self, codes: list[str]) -> None:
        """Do all that is due. `codes` has one for a new room, or none: what needs more is done next."""
        connections_of = self._services.delivery.connections_of
        self._unanswered = [
            each for each in self._unanswered if each.connection in connections_of(each.connection.player)
        ]
        delay = math.inf
        games = {each.request.game for each in self._unanswered}
        games |= {self._rooms.loaded[code].room.state.game.name for code in self._services.seekers}
        for game in games:
            while (wait := self._take_a_step(game, codes)) is None:
                pass
            delay = min(delay, wait)
        if self._alarm:
            self._alarm.cancel()
        self._alarm = self._clock.call_at(self._clock.now() + delay, self._ring) if delay < math.inf else None

    def _take_a_step(self, game: str, codes: list[str]) -> float | None:
        """Make one pair, or answer one request. If there is neither to do, returns when to look again."""
        rooms, asking = self._seeking_rooms(game), self._asking(game)
        seekers: dict[str, _Seeker] = {**rooms, **asking}
        waiting = list(islice(seekers, 2 * ENOUGH_CHOICE))

        def can_meet(one: str, other: str) -> bool:
            first, second = seekers[one], seekers[other]
            return one != other and (_can_join(first, one, second) or _can_join(second, other, first))

        coming = partial(self._coming, game, seekers)
        if pair := self._pairings[game].choose(waiting, coming, can_meet, self._clock.now()):
            host, guest = pair if _can_join(seekers[pair[1]], pair[1], seekers[pair[0]]) else pair[::-1]
            table: _Seeker | None = seekers[host]
            if isinstance(table, _Unanswered):
                if not (codes or host in rooms):
                    return 0
                table = self._answer_alone(table, rooms.get(host), codes)
            if table and _can_join(seekers[guest], guest, table):
                self._pairings[game].met(host, guest)
                self._tables[game].append(_Table(table.room.code, pair))
                self._seat(seekers[guest], table)
            return None
        for player, asker in asking.items():
            is_shown_waiting = asker.request.movable and not asker.connection.program
            if player in rooms or is_shown_waiting or not any(can_meet(player, each) for each in waiting):
                if not (codes or player in rooms):
                    return 0
                self._answer_alone(asker, rooms.get(player), codes)
                return None
        is_pairable = any(can_meet(one, other) for one in waiting for other in waiting)
        return LOOK_AGAIN_AFTER if is_pairable else math.inf

    def _seeking_rooms(self, game: str) -> dict[str, Runner]:
        """By the player who waits there."""
        runners = (self._rooms.loaded[code] for code in self._services.seekers)
        return {
            next(iter(each.room.state.people())): each
            for each in runners
            if each.room.state.game.name == game
        }

    def _asking(self, game: str) -> dict[str, _Unanswered]:
        """Each player's first request. Another is taken after it, as if it had come then."""
        asking: dict[str, _Unanswered] = {}
        for each in self._unanswered:
            if each.request.game == game:
                asking.setdefault(each.connection.player, each)
        return asking

    def _coming(self, game: str, seekers: dict[str, _Seeker], player: str) -> set[str]:
        """Those whose match is on, or just over. A program does not wait for the end of a person's."""
        coming, now, is_in_a_hurry = set[str](), self._clock.now(), _is_a_program(seekers[player])
        for table in self._tables[game]:
            state = runner.room.state if (runner := self._rooms.loaded.get(table.code)) else None
            if not (state and state.is_paired and (state.is_busy or not state.deal)):
                table.seen_over_at = min(table.seen_over_at, now)
            is_slow = is_in_a_hurry and state and state.options.pace != "instant"
            if state and not is_slow and now < table.seen_over_at + BACK_WITHIN:
                coming.update(filter(self._services.delivery.is_online, table.players))
        return coming - seekers.keys()

    def _answer_alone(self, asker: _Unanswered, own: Runner | None, codes: list[str]) -> Runner | None:
        """With the room where they already wait, or a new one. Returns it, unless they are refused one."""
        self._unanswered.remove(asker)
        connection, request = asker.connection, asker.request
        if own:
            join = q.Join(id=request.id, type="join", room=own.room.code, pledge=request.pledge)
            caller = connection.caller(request.id)
            self._matchmaking.run(own, connection, caller, partial(own.room.handle, caller, join))
            return own
        try:
            made = Matchmade(request.movable)
            return self._matchmaking.open_duel(connection, request, request.game, codes.pop(), made)
        except Refusal as refusal:
            connection.send(error_message(refusal, request.id))
            return None

    def _seat(self, guest: _Seeker, table: Runner) -> None:
        if isinstance(guest, Runner):
            self._move(guest, table)
            return
        self._unanswered = [each for each in self._unanswered if each is not guest]
        caller = guest.connection.caller(guest.request.id)
        pairing = partial(table.room.pair, caller, guest.request.pledge)
        self._matchmaking.run(table, guest.connection, caller, pairing)

    def _move(self, source: Runner, target: Runner) -> None:
        old, new = source.room, target.room
        (own,) = old.state.seats.values()
        for connection in self._services.delivery.connections_of(own.id):
            if old.code in (connection.looking or ()):
                connection.look_at(new.code)
        caller = Caller(own.id, own.name, connection=0, request=0, program=own.program)
        pledge = old.pledge_of(own.id)
        source.run(partial(old.move_out, own.id, new.code))
        target.run(partial(new.move_in, caller, pledge))
        self._rooms.attend(own.id, new)

    def _ring(self) -> None:
        self._alarm = None
        if not self._unanswered:
            self._settle([])
            return
        task = asyncio.create_task(self._settle_with_a_code())
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def _settle_with_a_code(self) -> None:
        try:
            self._settle([await self._rooms.free_code()])
        except StoreError:
            refused, self._unanswered = self._unanswered, []
            for each in refused:
                each.connection.send(error_message(store_failed(), each.request.id))
        except NodeStopped:
            pass  # each asker's own node sees to the reply


def _can_join(guest: _Seeker, player: str, host: _Seeker) -> bool:
    """A request can go to any room, or to the one that another request opens. A room must be movable."""
    if isinstance(host, _Unanswered):
        return isinstance(guest, _Unanswered)
    can_move = isinstance(guest, _Unanswered) or guest.room.state.is_movable
    return can_move and player not in host.room.state.banned


def _is_a_program(seeker: _Seeker) -> bool:
    if isinstance(seeker, _Unanswered):
        return seeker.connection.program
    return all(each.program for each in seeker.room.state.seats.values())
