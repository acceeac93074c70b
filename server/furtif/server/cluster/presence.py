"""Every node has a `Connection` for each connection to the cluster, so a room's messages need no routing."""

from collections import defaultdict
from dataclasses import dataclass
from weakref import WeakValueDictionary

from websockets import CloseCode

from furtif.protocol.codec import BY_SUBPROTOCOL
from furtif.protocol.wire import Json
from furtif.server.cluster.messages import Connected, Disconnected, Drop, Looked, Replied, SendFrame
from furtif.server.cluster.peers import Peer, Peers
from furtif.server.lobby.routing import LocalRouter
from furtif.server.runtime.services import Services
from furtif.server.transport.addresses import AddressUsage
from furtif.server.transport.connection import Connection


@dataclass(slots=True)
class _RemoteOutbox:
    peer: Peer
    connection: int

    def put(self, frame: bytes) -> None:
        self.peer.tell(SendFrame(self.connection, frame))

    def drop(self, reason: str, code: CloseCode = CloseCode.POLICY_VIOLATION) -> None:
        self.peer.tell(Drop(self.connection, reason, int(code)))


class RemoteConnection(Connection):
    """Stands for a connection whose socket is on another node."""

    __slots__ = ()
    outbox: _RemoteOutbox

    def send(self, message: Json) -> None:
        if "re" in message:
            room = message.get("room") if message["type"] == "ok" else None
            self.outbox.peer.tell(Replied(self.outbox.connection, message["re"], room))
        super().send(message)


class Presence:
    """Tells the other nodes of this one's connections, and keeps track of theirs."""

    def __init__(self, peers: Peers, local: LocalRouter, services: Services) -> None:
        self._peers, self._local, self._services = peers, local, services
        self.own: dict[int, Connection] = {}
        self._remote: defaultdict[Peer, dict[int, RemoteConnection]] = defaultdict(dict)
        self._usages = WeakValueDictionary[str, AddressUsage]()
        peers.on_meeting.append(self._introduce_all)
        peers.on_parting.append(self._remove_all)
        peers.on(Connected, self._add_remote)
        peers.on(Disconnected, lambda peer, gone: local.disconnect(self._remote[peer].pop(gone.connection)))
        peers.on(Looked, self._look)
        peers.on(SendFrame, self._send_frame)
        peers.on(Drop, self._drop)

    def add(self, connection: Connection) -> None:
        self.own[connection.id] = connection
        self._peers.tell_all(_introduction(connection))
        self._local.connect(connection)

    def remove(self, connection: Connection) -> None:
        del self.own[connection.id]
        self._peers.tell_all(Disconnected(connection.id))
        self._local.disconnect(connection)

    def look(self, connection: Connection) -> None:
        self._peers.tell_all(Looked(connection.id, _listed(connection.looking)))
        self._local.look(connection)

    def remote(self, peer: Peer, connection: int) -> RemoteConnection | None:
        return self._remote.get(peer, {}).get(connection)

    def _introduce_all(self, peer: Peer) -> None:
        for connection in self.own.values():
            peer.tell(_introduction(connection))

    def _add_remote(self, peer: Peer, new: Connected) -> None:
        limits, clock = self._services.limits.address, self._services.clock
        usage = self._usages.setdefault(new.address, AddressUsage(limits, clock, new.address))
        remote = RemoteConnection(BY_SUBPROTOCOL[new.subprotocol], _RemoteOutbox(peer, new.connection), usage)
        remote.player, remote.name, remote.program = new.player, new.name, new.program
        remote.looking = None if new.looking is None else set(new.looking)
        self._remote[peer][new.connection] = remote
        self._local.connect(remote)

    def _look(self, peer: Peer, looked: Looked) -> None:
        remote = self._remote[peer][looked.connection]
        remote.looking = None if looked.looking is None else set(looked.looking)
        self._local.look(remote)

    def _remove_all(self, peer: Peer) -> None:
        for remote in self._remote.pop(peer, {}).values():
            self._local.disconnect(remote)

    def _send_frame(self, _: Peer, message: SendFrame) -> None:
        if connection := self.own.get(message.connection):
            connection.outbox.put(message.frame)

    def _drop(self, _: Peer, message: Drop) -> None:
        if connection := self.own.get(message.connection):
            connection.outbox.drop(message.reason, CloseCode(message.code))


def _introduction(own: Connection) -> Connected:
    identity = own.id, own.player, own.name, own.program
    return Connected(*identity, own.codec.subprotocol, own.usage.address, _listed(own.looking))


def _listed(codes: set[str] | None) -> list[str] | None:
    return None if codes is None else list(codes)
