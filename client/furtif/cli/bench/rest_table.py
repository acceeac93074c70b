"""The driver for Furtif: four players of REST, who pick legal actions at random and ask for rematches."""

from collections.abc import Sequence
from random import Random
from typing import Any, Self

import msgpack

from furtif.cli.bench.sockets import Dialer, Socket
from furtif.cli.bench.table import SEATS, Table
from furtif.cli.bench.tally import Tally
from furtif.cli.failure import Failure
from furtif.protocol.codec import MSGPACK
from furtif.protocol.limits import MAX_TIMER_SECONDS

# The clocks are set, as in a real game, but none runs out. Instant pace draws its quick fights.
_OPTIONS = {"pace": "instant", "timer": MAX_TIMER_SECONDS}
_TYPE_FIRST = msgpack.packb("type")
_LIMITS = ("rate_limited", "too_many_connections", "too_many_rooms", "too_many_spectators")
_rng = Random(0)


def type_of(message: bytes) -> bytes:
    """Without decoding the rest, when the type comes first, as a short string."""
    if message.startswith(_TYPE_FIRST, 1):
        return message[7 : 7 + (message[6] & 0x1F)]
    return str(msgpack.unpackb(message)["type"]).encode()


async def ask(socket: Socket, kind: str, **fields: object) -> dict[str, Any]:
    socket.send(msgpack.packb({"type": kind, "id": 0, **fields}))
    while True:
        message = await socket.receive()
        if type_of(message) == b"ok":
            return dict(msgpack.unpackb(message))
        if type_of(message) == b"error":
            error = msgpack.unpackb(message)
            advice = "; run it with --no-rate-limits" if error["code"] in _LIMITS else ""
            raise Failure(f"the server refuses '{kind}': {error['message']}{advice}")


async def dealt_state(socket: Socket) -> bytes:
    while True:
        message = await socket.receive()
        if type_of(message) == b"state" and msgpack.unpackb(message)["view"]:
            return message


class RestTable(Table):
    """Each seat's last state is kept as it came, and decoded only when the seat acts."""

    def __init__(
        self, tally: Tally, sockets: Sequence[Socket], room: str, tokens: list[str], states: list[bytes]
    ) -> None:
        self.room, self.tokens, self._states = room, tokens, states
        self._waiting: list[int] = msgpack.unpackb(states[0])["waiting"]
        self._actor = self._requests = self._undealt = 0
        super().__init__(tally, sockets)

    @classmethod
    async def open(cls, dialer: Dialer, number: int) -> Self:
        sockets = [await dialer.dial("/ws", MSGPACK.subprotocol) for _ in range(SEATS)]
        tokens = [
            (await ask(socket, "hello", name=f"Bench {number}-{seat}", bot=True))["token"]
            for seat, socket in enumerate(sockets)
        ]
        room = (await ask(sockets[0], "create", game="rest", options=_OPTIONS))["room"]
        for socket in sockets[1:]:
            await ask(socket, "join", room=room)
        await ask(sockets[0], "start", room=room)
        return cls(dialer.tally, sockets, room, tokens, [await dealt_state(socket) for socket in sockets])

    async def add_spectator(self, dialer: Dialer) -> Socket:
        socket = await dialer.dial("/ws", MSGPACK.subprotocol, spectator=True)
        await ask(socket, "hello", name="Bench watcher", bot=True)
        await ask(socket, "watch", room=self.room)
        socket.listen(lambda _: None)
        return socket

    def act(self) -> bool:
        self._actor = _rng.choice(self._waiting)
        prompt = msgpack.unpackb(self._states[self._actor])["prompt"]
        action = _rng.choice(prompt["legal"])
        self.send(self._actor, self._request("act", prompt=prompt["id"], action=action))
        return len(self._waiting) == 1 and prompt["kind"] == "move"

    def send(self, seat: int, request: bytes) -> None:
        self.sockets[seat].send(request)

    def hear(self, seat: int, message: bytes) -> None:
        kind = type_of(message)
        if kind == b"state":
            self._states[seat] = message
            if self._undealt:
                self._dealt()
            else:
                self.told(seat)
        elif kind == b"committed":
            self.told(seat)
        elif kind == b"error":
            self.tally.errors[msgpack.unpackb(message)["code"]] += 1

    def follow_up(self) -> None:
        # Whoever acts is sent a whole state, even when the others only hear of a commit.
        state = msgpack.unpackb(self._states[self._actor])
        self._waiting = state["waiting"]
        if state["result"] is None:
            self.go_on()
            return
        self.tally.games += 1
        self._undealt = SEATS
        for socket in self.sockets:
            socket.send(self._request("rematch"))

    def _dealt(self) -> None:
        self._undealt -= 1
        if not self._undealt:
            self.follow_up()

    def _request(self, kind: str, **fields: object) -> bytes:
        self._requests += 1
        return msgpack.packb({"type": kind, "id": self._requests, "room": self.room, **fields})
