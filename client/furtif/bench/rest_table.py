"""The driver for Furtif: four players of REST, who pick legal actions at random and ask for rematches."""

import secrets
from collections.abc import Sequence
from random import Random
from typing import Any, Self
from urllib.parse import urlencode

import msgpack

from furtif.bench.connections import Connector, LoadConnection
from furtif.bench.counters import Counters, advice_on
from furtif.bench.load_table import EVERY_SEAT, SEATS, LoadTable
from furtif.protocol.codec import MSGPACK
from furtif.protocol.deals import hash_of
from furtif.protocol.limits import MAX_TIMER_SECONDS
from furtif.system.failure import Failure

# The clocks are set, as in a real game, but none runs out. Instant pace draws its quick fights.
_OPTIONS = {"pace": "instant", "timer": MAX_TIMER_SECONDS}
_TYPE_FIRST = msgpack.packb("type")
_rng = Random(0)


def type_of(message: bytes) -> bytes:
    """Without decoding the rest, when the type comes first, as a short string."""
    if message.startswith(_TYPE_FIRST, 1):
        return message[7 : 7 + (message[6] & 0x1F)]
    return str(msgpack.unpackb(message)["type"]).encode()


async def ask(socket: LoadConnection, kind: str, **fields: object) -> dict[str, Any]:
    """Returns the `ok`, or the error that names another node."""
    socket.send(msgpack.packb({"type": kind, "id": 0, **fields}))
    while True:
        message = await socket.receive()
        if type_of(message) == b"ok":
            return dict(msgpack.unpackb(message))
        if type_of(message) == b"error":
            error = msgpack.unpackb(message)
            if "node" in error:
                return dict(error)
            raise Failure(f"the server refuses '{kind}': {error['message']}{advice_on(error['code'])}")


class RestTable(LoadTable):
    """Each seat's last state is kept as it came, and decoded only when the seat acts.

    The seats pledge and reveal entropy for every deal, on the same cues as the SDK.
    """

    def __init__(
        self,
        counters: Counters,
        sockets: Sequence[LoadConnection],
        room: str,
        tokens: list[str],
        unspent: dict[str, str],
        password: str | None,
    ) -> None:
        self.room, self.tokens, self._unspent, self._password = room, tokens, unspent, password
        self._states = [b""] * SEATS
        self._waiting: list[int] = []
        self._actor = self._requests = 0
        self._undealt = EVERY_SEAT
        super().__init__(counters, sockets)

    @classmethod
    async def open(
        cls, connector: Connector, number: int, password: str | None = None, redirect: bool = True
    ) -> Self:
        """Without `redirect`, its sockets stay on the nodes of a cluster that they first reach."""
        sockets = [await connector.connect("/ws", MSGPACK.subprotocol) for _ in range(SEATS)]
        tokens = [
            await _greet(socket, f"Bench {number}-{seat}", password) for seat, socket in enumerate(sockets)
        ]
        unspent: dict[str, str] = {}
        created = await ask(sockets[0], "create", game="rest", options=_OPTIONS, pledge=_pledge(unspent))
        for seat in range(1, SEATS):
            join = {"room": created["room"], "pledge": _pledge(unspent), "redirect": redirect}
            sockets[seat] = await _enter(connector, sockets[seat], tokens[seat], "join", join)
        table = cls(connector.counters, sockets, created["room"], tokens, unspent, password)
        table.pause()
        table._request(0, "start")
        await table.caught_up()
        return table

    async def add_spectator(self, connector: Connector) -> LoadConnection:
        socket = await connector.connect("/ws", MSGPACK.subprotocol, spectator=True)
        token = await _greet(socket, "Bench watcher", self._password)
        socket = await _enter(connector, socket, token, "watch", {"room": self.room, "redirect": True})
        socket.listen(lambda _: None)
        return socket

    def act(self) -> bool:
        self._actor = _rng.choice(self._waiting)
        prompt = msgpack.unpackb(self._states[self._actor])["prompt"]
        action = _rng.choice(prompt["legal"])
        self._request(self._actor, "act", prompt=prompt["id"], action=action)
        return len(self._waiting) == 1 and prompt["kind"] == "move"

    def send(self, seat: int, request: bytes) -> None:
        self.sockets[seat].send(request)

    def on_message(self, seat: int, message: bytes) -> None:
        kind = type_of(message)
        if kind == b"state":
            self._states[seat] = message
            if self._undealt:
                self._see_if_dealt(seat, msgpack.unpackb(message))
            else:
                self.confirm(seat)
        elif kind == b"committed":
            self.confirm(seat)
        elif kind == b"room":
            if not msgpack.unpackb(message)["seats"][seat]["pledged"]:
                self._request(seat, "pledge", pledge=_pledge(self._unspent))
        elif kind == b"deal":
            deal = msgpack.unpackb(message)
            if deal["open"] and (entropy := self._unspent.pop(deal["pledges"][seat], None)):
                self._request(seat, "reveal", entropy=entropy)
        elif kind == b"error":
            self.counters.errors[msgpack.unpackb(message)["code"]] += 1

    def follow_up(self) -> None:
        # Whoever acts is sent a whole state, even when the others only hear of a commit.
        state = msgpack.unpackb(self._states[self._actor])
        self._waiting = state["waiting"]
        if state["result"] is None:
            self.resume()
            return
        self.counters.games += 1
        if not all(state["proof"]["entropy"]):
            self.counters.errors["left_out_of_a_deal"] += 1
        self._undealt = EVERY_SEAT
        for seat in range(SEATS):
            self._request(seat, "rematch")

    def _see_if_dealt(self, seat: int, state: dict[str, Any]) -> None:
        if state["view"] and state["result"] is None:
            self._undealt &= ~(1 << seat)
            if not self._undealt:
                self._waiting = state["waiting"]
                self.resume()

    def _request(self, seat: int, kind: str, **fields: object) -> None:
        self._requests += 1
        self.send(seat, msgpack.packb({"type": kind, "id": self._requests, "room": self.room, **fields}))


async def _greet(socket: LoadConnection, name: str, password: str | None) -> str:
    """Returns the new player's token."""
    return str((await ask(socket, "hello", name=name, bot=True, password=password))["token"])


async def _enter(
    connector: Connector, socket: LoadConnection, token: str, kind: str, fields: dict[str, Any]
) -> LoadConnection:
    """Returns the socket that is in the room: on a cluster, perhaps a new one on the room's node."""
    if node := (await ask(socket, kind, **fields)).get("node"):
        socket.close()
        path = f"/ws?{urlencode({'node': node})}"
        socket = await connector.connect(path, MSGPACK.subprotocol, spectator=kind == "watch")
        await ask(socket, "hello", token=token)
        await ask(socket, kind, **fields | {"redirect": False})
    return socket


def _pledge(unspent: dict[str, str]) -> str:
    entropy = secrets.token_hex(32)
    unspent[pledge := hash_of(entropy)] = entropy
    return pledge
