"""Challenges by name. One lives in memory for a minute, and no room is opened until it is accepted."""

import math
import re
import secrets
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, assert_never

from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal
from furtif.protocol.wire import Json
from furtif.server.clock import Alarm
from furtif.server.lobby.matchmaking import Matchmaking
from furtif.server.lobby.pestering import Pestering
from furtif.server.lobby.quotas import Quotas
from furtif.server.room.effects import Envelope
from furtif.server.room.records import Matchmade
from furtif.server.runtime.loaded_rooms import LoadedRooms
from furtif.server.runtime.services import Services
from furtif.server.store.queries import Store
from furtif.server.store.ratings import is_provisional, prefix_of
from furtif.server.transport.connection import Connection

OPEN_FOR = 60.0
"""Seconds to answer. Once it is accepted, a challenger who reconnects is told the room for as long again."""
_NAMESAKES_LISTED = 5

_Status = Literal["open", "accepted", "declined", "withdrawn", "expired"]


@dataclass(eq=False)
class _Challenge:
    game: str
    challenger: Json
    opponent: Json
    expires: float
    alarm: Alarm = field(init=False)
    id: str = field(default_factory=partial(secrets.token_hex, 8))
    status: _Status = "open"
    room: str | None = None

    @property
    def players(self) -> tuple[str, str]:
        return self.challenger["player"], self.opponent["player"]


class Challenges:
    """A player has at most one open challenge of their own, and one to answer."""

    def __init__(
        self, rooms: LoadedRooms, matchmaking: Matchmaking, quotas: Quotas, store: Store, services: Services
    ) -> None:
        self._rooms, self._matchmaking, self._quotas = rooms, matchmaking, quotas
        self._store, self._delivery, self._clock = store, services.delivery, services.clock
        self._commits = services.commits
        self._by_player = defaultdict[str, list[_Challenge]](list)
        self._pestering = Pestering()

    @property
    def remembers_anybody(self) -> bool:
        return bool(self._by_player) or self._pestering.remembers_anybody(self._clock.now())

    async def serve(self, connection: Connection, request: q.AnyChallengeRequest) -> None:
        match request:
            case q.ChallengePlayer():
                await self._challenge(connection, request)
            case q.AcceptChallenge():
                await self._accept(connection, request)
            case q.DeclineChallenge():
                challenge = self._open_one(connection.player, request.challenge)
                connection.reply(request.id)
                self._close(
                    challenge, "withdrawn" if connection.player == challenge.players[0] else "declined"
                )
            case _:
                assert_never(request)

    def greet(self, connection: Connection) -> None:
        """A new connection is told of its player's challenges, after the reply to its `hello`."""

        def tell() -> None:
            for each in self._by_player.get(connection.player, ()):
                if each.status == "open" or (connection.player == each.players[0] and self._awaits(each)):
                    self._delivery.deliver([Envelope(self._message(each), connection=connection.id)])

        if connection.player in self._by_player:
            self._clock.call_at(self._clock.now(), tell)

    def stop(self) -> None:
        while self._by_player:
            for challenge in self._by_player.popitem()[1]:
                challenge.alarm.cancel()

    async def _challenge(self, connection: Connection, request: q.ChallengePlayer) -> None:
        self._matchmaking.duel_of(request.game)
        self._quotas.need_no_wait(connection)
        self._quotas.need_space_for_a_room(connection)
        connection.usage.spend(connection.usage.expensive_requests, "challenges")
        other = self._find(connection.player, request)
        sides = [await self._side(each, request.game) for each in (connection, other)]
        now, players = self._clock.now(), (connection.player, other.player)
        if own := next((each for each in self._open(players[0]) if each.players[0] == players[0]), None):
            if (own.players, own.game) != (players, request.game):
                raise Refusal("challenge_open", "you have a challenge open; withdraw it first")
            connection.reply(request.id, challenge=own.id)
            connection.send(self._message(own))
            return
        self._pestering.need_no_wait(*players, now)
        if any(each.players[1] == players[1] for each in self._open(players[1])):
            raise Refusal("player_busy", "that player has another challenge to answer; try in a minute")
        challenge = _Challenge(request.game, sides[0], sides[1], now + OPEN_FOR)
        challenge.alarm = self._clock.call_at(challenge.expires, partial(self._close, challenge, "expired"))
        for player in players:
            self._by_player[player].append(challenge)
        connection.reply(request.id, challenge=challenge.id)
        self._tell(challenge)

    async def _accept(self, connection: Connection, request: q.AcceptChallenge) -> None:
        self._quotas.need_no_wait(connection)
        code = await self._rooms.free_code()
        challenge = self._open_one(connection.player, request.challenge)
        if connection.player != challenge.players[1]:
            raise Refusal("no_challenge", "only the player whom you challenged can accept")
        made = Matchmade(challenger=challenge.challenger["name"])
        self._matchmaking.open_duel(connection, request, challenge.game, code, made)
        challenge.status, challenge.room, challenge.expires = "accepted", code, self._clock.now() + OPEN_FOR
        challenge.alarm.cancel()
        challenge.alarm = self._clock.call_at(challenge.expires, partial(self._forget, challenge))
        for player in challenge.players:  # both are about to play
            for other in self._open(player):
                if other.players[0] == player:
                    self._close(other, "withdrawn", counts=False)
        self._pestering.accepted(*challenge.players)
        self._commits.append([], lambda durable: self._announce_room(challenge, durable))

    def _announce_room(self, challenge: _Challenge, durable: bool) -> None:
        """Behind the room's first commit, and so behind the reply."""
        if durable:
            self._tell(challenge)
        else:
            challenge.room = None
            self._close(challenge, "expired", counts=False)

    def _find(self, asker: str, request: q.ChallengePlayer) -> Connection:
        """Among the players who are connected, on any node."""
        if (request.name is None) == (request.player is None):
            raise Refusal("bad_message", "give either 'name' or 'player'")
        if request.name is None:
            found = self._delivery.connections_of(request.player or "")[-1:]
        else:
            found = _called(request.name, list(self._delivery.newest_connections()))
        if not (others := [each for each in found if each.player != asker]):
            raise Refusal("no_player", "no other player of that name is connected")
        if len(others) > 1:
            tagged = ", ".join(f"{each.name} #{each.player[:4]}" for each in others[:_NAMESAKES_LISTED])
            raise Refusal("which_player", f"several players have that name; give one of: {tagged}")
        return others[0]

    async def _side(self, connection: Connection, game: str) -> Json:
        standing = await self._store.standing(prefix_of(game) + connection.player)
        return {
            "player": connection.player,
            "name": connection.name,
            "program": connection.program,
            "rating": standing and standing.rating,
            "provisional": not standing or is_provisional(standing),
        }

    def _open(self, player: str) -> list[_Challenge]:
        return [each for each in self._by_player.get(player, ()) if each.status == "open"]

    def _open_one(self, player: str, id: str) -> _Challenge:
        for challenge in self._open(player):
            if challenge.id == id:
                return challenge
        raise Refusal("no_challenge", "that challenge has been answered or withdrawn, or has expired")

    def _awaits(self, challenge: _Challenge) -> bool:
        """Whether its room still waits for the challenger."""
        runner = self._rooms.loaded.get(challenge.room or "")
        return bool(runner and not runner.room.state.deal and len(runner.room.state.seats) == 1)

    def _close(self, challenge: _Challenge, status: _Status, counts: bool = True) -> None:
        challenge.status = status
        self._forget(challenge)
        if counts:
            self._pestering.unaccepted(*challenge.players, self._clock.now())
        self._tell(challenge)

    def _forget(self, challenge: _Challenge) -> None:
        challenge.alarm.cancel()
        for player in challenge.players:
            if kept := [each for each in self._by_player.pop(player, ()) if each is not challenge]:
                self._by_player[player] = kept

    def _tell(self, challenge: _Challenge) -> None:
        self._delivery.deliver([Envelope(self._message(challenge), challenge.players)])

    def _message(self, challenge: _Challenge) -> Json:
        left = challenge.expires - self._clock.now() if challenge.status == "open" else 0
        return {
            "type": "challenge",
            "challenge": challenge.id,
            "game": challenge.game,
            "challenger": challenge.challenger,
            "opponent": challenge.opponent,
            "status": challenge.status,
            "ms_left": math.ceil(1000 * max(0, left)),
            **({"room": challenge.room} if challenge.room else {}),
        }


def _called(typed: str, connections: list[Connection]) -> list[Connection]:
    """A tag, as in `Ana #9f2c`, starts the player's id. A tagged name may have been cut short."""
    wanted = _folded(typed)
    if (tagged := re.fullmatch(r"(.*?) ?#([0-9a-f]{4})\d*", wanted)) and (
        found := [
            each
            for each in connections
            if each.player.startswith(tagged[2]) and _folded(each.name).startswith(tagged[1])
        ]
    ):
        return found
    bare = _unaccented(wanted)
    alike = [each for each in connections if _unaccented(_folded(each.name)) == bare]
    return [each for each in alike if _folded(each.name) == wanted] or alike


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name.strip()).casefold()


def _unaccented(name: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name))
