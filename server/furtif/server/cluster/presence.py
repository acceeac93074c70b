"""Every node has a link for each connection to the cluster, so a room's mail needs no routing."""

from collections import Counter
from collections.abc import Iterable, Iterator

from websockets import CloseCode

from furtif.protocol.codec import BY_SUBPROTOCOL
from furtif.protocol.wire import Json
from furtif.server.cluster.peers import Peer, Peers
from furtif.server.lobby.dispatch import Lobby
from furtif.server.room.effects import Mail
from furtif.server.runtime.delivery import Post
from furtif.server.transport.addresses import Source
from furtif.server.transport.connection import Link


class _Relay:
    """The outbox of a connection that is on another node."""

    __slots__ = ("link", "peer")

    def __init__(self, peer: Peer, link: int) -> None:
        self.peer, self.link = peer, link

    def put(self, frame: bytes) -> None:
        self.peer.tell("frame", self.link, frame)

    def drop(self, reason: str, code: CloseCode = CloseCode.POLICY_VIOLATION) -> None:
        self.peer.tell("drop", self.link, reason, int(code))


class Guest(Link):
    __slots__ = ()
    outbox: _Relay

    def send(self, message: Json) -> None:
        if "re" in message:
            room = message.get("room") if message["type"] == "ok" else None
            self.outbox.peer.tell("replied", self.outbox.link, message["re"], room)
        super().send(message)


class ClusterPost(Post):
    def __init__(self, peers: Peers) -> None:
        super().__init__()
        self._peers = peers
        self.own: dict[int, Link] = {}
        peers.on_meeting.append(self._introduce_all)
        peers.hears |= {"frame": self._take_frame, "drop": self._drop}

    def __len__(self) -> int:
        return len(self.own)

    def add(self, link: Link, player: str) -> None:
        super().add(link, player)
        if not isinstance(link, Guest):
            self.own[link.id] = link
            self._peers.tell_all(*_introduction(link))

    def remove(self, link: Link, player: str) -> None:
        super().remove(link, player)
        if self.own.pop(link.id, None):
            self._peers.tell_all("unlinked", link.id)

    def players(self) -> Iterator[str]:
        return (link.player for link in self.own.values() if link.player)

    def deliver(self, mail: Iterable[Mail]) -> None:
        """A node that was frozen learns it here at the latest, before it shows anything."""
        if self._peers.leases.are_good:
            super().deliver(mail)

    def _introduce_all(self, peer: Peer) -> None:
        for link in self.own.values():
            peer.tell(*_introduction(link))

    def _take_frame(self, _: Peer, link: int, frame: bytes) -> None:
        if link in self.own:
            self.own[link].outbox.put(frame)

    def _drop(self, _: Peer, link: int, reason: str, code: int) -> None:
        if link in self.own:
            self.own[link].outbox.drop(reason, CloseCode(code))


def _introduction(link: Link) -> tuple[object, ...]:
    return (
        "linked",
        link.id,
        link.player,
        link.name,
        link.program,
        link.codec.subprotocol,
        link.source.address,
    )


class Guests:
    def __init__(self, lobby: Lobby, peers: Peers) -> None:
        self._lobby = lobby
        self._by_peer: dict[Peer, dict[int, Guest]] = {}
        self._sources: dict[str, Source] = {}
        self._uses = Counter[str]()
        peers.on_parting.append(self._remove_all)
        peers.hears |= {"linked": self._add, "unlinked": self._remove}

    def get(self, peer: Peer, link: int) -> Guest | None:
        return self._by_peer.get(peer, {}).get(link)

    def _add(
        self,
        peer: Peer,
        link: int,
        player: str,
        name: str,
        program: bool,
        codec: str,
        address: str,
        *_: object,
    ) -> None:
        lobby = self._lobby
        if address not in self._sources:
            self._sources[address] = Source(lobby.limits.address, lobby.services.clock, address)
        self._uses[address] += 1
        guest = Guest(BY_SUBPROTOCOL[codec], _Relay(peer, link), self._sources[address])
        self._by_peer.setdefault(peer, {})[link] = guest
        lobby.connect(guest, player, name, program)

    def _remove(self, peer: Peer, link: int) -> None:
        guest = self._by_peer[peer].pop(link)
        self._lobby.disconnect(guest)
        self._uses[address := guest.source.address] -= 1
        if not self._uses[address]:
            del self._uses[address], self._sources[address]

    def _remove_all(self, peer: Peer) -> None:
        for link in list(self._by_peer.get(peer, ())):
            self._remove(peer, link)
        self._by_peer.pop(peer, None)
