"""One lobby and one feed: every node knows all the public rooms, and the first that joined publishes them."""

from dataclasses import replace

from furtif.protocol.wire import Json
from furtif.server.cluster.messages import Listed
from furtif.server.cluster.peers import Peer, Peers
from furtif.server.runtime.public_rooms import FeedSink, PublicRooms


class Listings:
    """The `FeedSink` of this node's rooms."""

    def __init__(self, peers: Peers, public_rooms: PublicRooms) -> None:
        self._peers, self._public_rooms = peers, public_rooms
        self._rooms: dict[str, tuple[Peer, Listed]] = {}
        """With the node that holds each."""
        self._feed: FeedSink | None = None
        peers.on_meeting.append(self._tell_of_ours)
        peers.on_parting.append(self._remove_all)
        peers.on(Listed, self._take)

    def follow(self, code: str, entry: Json | None, scene: Json | None, finished: bool) -> None:
        self._peers.tell_all(listed := Listed(code, entry, scene, finished))
        self._take(self._peers.itself, listed)

    def publish_to(self, feed: FeedSink) -> None:
        self._feed = feed
        for _, listed in self._rooms.values():
            feed.follow(listed.code, listed.entry, listed.scene, False)

    def _take(self, holder: Peer, new: Listed) -> None:
        last_holder, last = self._rooms.get(new.code, (None, new))
        if new.entry:
            scene = new.scene | {"events": []} if new.scene else last.scene
            self._rooms[new.code] = holder, replace(new, scene=scene, finished=False)
        elif last_holder is holder:
            del self._rooms[new.code]
        else:
            return  # its next holder has listed it already
        self._public_rooms.update(new.code, new.entry)
        if self._feed and self._peers.leases.are_good:
            self._feed.follow(new.code, new.entry, new.scene, new.finished)

    def _tell_of_ours(self, peer: Peer) -> None:
        for holder, listed in self._rooms.values():
            if holder is self._peers.itself:
                peer.tell(listed)

    def _remove_all(self, peer: Peer) -> None:
        for code in [code for code, (holder, _) in self._rooms.items() if holder is peer]:
            self._take(peer, Listed(code, None, None, False))
