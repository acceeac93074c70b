"""One lobby and one feed: every node knows all the public rooms, and the eldest publishes them."""

from typing import NamedTuple

from furtif.protocol.wire import Json
from furtif.server.cluster.peers import Peer, Peers
from furtif.server.runtime.public_rooms import PublicRooms
from furtif.server.runtime.services import FeedSink


class _Listed(NamedTuple):
    holder: Peer
    entry: Json
    scene: Json | None


class Listings:
    """The audience of this node's rooms."""

    def __init__(self, peers: Peers, public_rooms: PublicRooms) -> None:
        self._peers, self._public_rooms = peers, public_rooms
        self._rooms: dict[str, _Listed] = {}
        self._feed: FeedSink | None = None
        peers.on_meeting.append(self._tell_of_ours)
        peers.on_parting.append(self._take_off)
        peers.hears["listed"] = self._take

    def follow(self, code: str, entry: Json | None, scene: Json | None, finished: bool) -> None:
        self._peers.tell_all("listed", code, entry, scene, finished)
        self._take(self._peers.itself, code, entry, scene, finished)

    def publish_to(self, feed: FeedSink) -> None:
        self._feed = feed
        for code, listed in self._rooms.items():
            feed.follow(code, listed.entry, listed.scene and listed.scene | {"events": []}, False)

    def _take(self, holder: Peer, code: str, entry: Json | None, scene: Json | None, finished: bool) -> None:
        known = self._rooms.get(code)
        if entry:
            self._rooms[code] = _Listed(holder, entry, scene or (known.scene if known else None))
        elif known and known.holder is holder:
            del self._rooms[code]
        else:
            return  # its next holder has listed it already
        self._public_rooms.update(code, entry)
        if self._feed and self._peers.leases.are_good:
            self._feed.follow(code, entry, scene, finished)

    def _tell_of_ours(self, peer: Peer) -> None:
        for code, (holder, entry, scene) in self._rooms.items():
            if holder is self._peers.itself:
                peer.tell("listed", code, entry, scene and scene | {"events": []}, False)

    def _take_off(self, peer: Peer) -> None:
        for code in [code for code, listed in self._rooms.items() if listed.holder is peer]:
            self._take(peer, code, None, None, False)
