"""Every node has a link for each connection to the cluster, so a room's mail needs no routing."""

from collections import Counter
from collections.abc import Iterable, Iterator

from websockets import CloseCode

from furtif.protocol.codec import BY_SUBPROTOCOL
from furtif.protocol.wire import Json
from furtif.server.cluster.peers import Peer, Peers
from furtif.server.lobby.dispatch import Lobby
from furtif.server.room.effects import Envelope
from furtif.server.runtime.delivery import Delivery
from furtif.server.transport.addresses import AddressUsage
from furtif.server.transport.connection import Connection


class _Relay:
    """The outbox of a connection that is on another node."""

    __slots__ = ("connection", "peer")

    def __init__(self, peer: Peer, connection: int) -> None:
        self.peer, self.connection = peer, connection

    def put(self, frame: bytes) -> None:
        self.peer.tell("frame", self.connection, frame)

    def drop(self, reason: str, code: CloseCode = CloseCode.POLICY_VIOLATION) -> None:
        self.peer.tell("drop", self.connection, reason, int(code))


class Guest(Connection):
    __slots__ = ()
    outbox: _Relay

    def send(self, message: Json) -> None:
        if "re" in message:
            room = message.get("room") if message["type"] == "ok" else None
            self.outbox.peer.tell("replied", self.outbox.connection, message["re"], room)
        super().send(message)


class ClusterPost(Delivery):
    def __init__(self, peers: Peers) -> None:
        super().__init__()
        self._peers = peers
        self.own: dict[int, Connection] = {}
        peers.on_meeting.append(self._introduce_all)
        peers.hears |= {"frame": self._take_frame, "drop": self._drop}

    def __len__(self) -> int:
        return len(self.own)

    def add(self, connection: Connection, player: str) -> None:
        super().add(connection, player)
        if not isinstance(connection, Guest):
            self.own[connection.id] = connection
            self._peers.tell_all(*_introduction(connection))

    def remove(self, connection: Connection, player: str) -> None:
        super().remove(connection, player)
        if self.own.pop(connection.id, None):
            self._peers.tell_all("unlinked", connection.id)

    def players(self) -> Iterator[str]:
        return (connection.player for connection in self.own.values() if connection.player)

    def deliver(self, envelopes: Iterable[Envelope]) -> None:
        """A node that was frozen learns it here at the latest, before it shows anything."""
        if self._peers.leases.are_good:
            super().deliver(envelopes)

    def _introduce_all(self, peer: Peer) -> None:
        for connection in self.own.values():
            peer.tell(*_introduction(connection))

    def _take_frame(self, _: Peer, connection: int, frame: bytes) -> None:
        if connection in self.own:
            self.own[connection].outbox.put(frame)

    def _drop(self, _: Peer, connection: int, reason: str, code: int) -> None:
        if connection in self.own:
            self.own[connection].outbox.drop(reason, CloseCode(code))


def _introduction(connection: Connection) -> tuple[object, ...]:
    return (
        "linked",
        connection.id,
        connection.player,
        connection.name,
        connection.program,
        connection.codec.subprotocol,
        connection.usage.address,
    )


class Guests:
    def __init__(self, lobby: Lobby, peers: Peers) -> None:
        self._lobby = lobby
        self._by_peer: dict[Peer, dict[int, Guest]] = {}
        self._sources: dict[str, AddressUsage] = {}
        self._uses = Counter[str]()
        peers.on_parting.append(self._remove_all)
        peers.hears |= {"linked": self._add, "unlinked": self._remove}

    def get(self, peer: Peer, connection: int) -> Guest | None:
        return self._by_peer.get(peer, {}).get(connection)

    def _add(
        self,
        peer: Peer,
        connection: int,
        player: str,
        name: str,
        program: bool,
        codec: str,
        address: str,
        *_: object,
    ) -> None:
        lobby = self._lobby
        if address not in self._sources:
            self._sources[address] = AddressUsage(lobby.limits.address, lobby.services.clock, address)
        self._uses[address] += 1
        guest = Guest(BY_SUBPROTOCOL[codec], _Relay(peer, connection), self._sources[address])
        self._by_peer.setdefault(peer, {})[connection] = guest
        lobby.connect(guest, player, name, program)

    def _remove(self, peer: Peer, connection: int) -> None:
        guest = self._by_peer[peer].pop(connection)
        self._lobby.disconnect(guest)
        self._uses[address := guest.usage.address] -= 1
        if not self._uses[address]:
            del self._uses[address], self._sources[address]

    def _remove_all(self, peer: Peer) -> None:
        for connection in list(self._by_peer.get(peer, ())):
            self._remove(peer, connection)
        self._by_peer.pop(peer, None)
