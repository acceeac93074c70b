"""The live list of public rooms, for the lobby and the feed."""

from itertools import islice
from typing import NamedTuple, Protocol

from furtif.protocol.codec import CODECS
from furtif.protocol.wire import Json
from furtif.server.room import messages
from furtif.server.room.effects import RoomEffects
from furtif.server.room.room import Room
from furtif.server.transport.connection import Connection

MOST_LISTED = 100


class FeedSink(Protocol):
    """Something outside the server that follows its public rooms. It is told only of what is durable."""

    def follow(self, code: str, entry: Json | None, scene: Json | None, finished: bool) -> None:
        """Takes a `Snapshot`'s fields. It never waits or fails."""


class Snapshot(NamedTuple):
    """A room from outside, at one moment. All is empty for a room that is not listed."""

    entry: Json | None = None
    """Its line in the lobby."""
    scene: Json | None = None
    """What a spectator sees, if that is news for the feed."""
    finished: bool = False
    """Whether the scene's game has just ended."""


UNLISTED = Snapshot()


class PublicRooms:
    def __init__(self, feed: FeedSink | None = None) -> None:
        self.feed = feed
        self.followers: set[Connection] = set()
        self._entries: dict[str, Json] = {}

    def newest(self) -> list[Json]:
        return list(islice(reversed(self._entries.values()), MOST_LISTED))

    def snapshot(self, room: Room, effects: RoomEffects, last: Snapshot) -> Snapshot:
        """Taken at once, since the room may have moved on by the time that its effects are durable."""
        if not (entry := messages.listing(room.code, room.state, room.present)):
            return UNLISTED
        is_news = self.feed and (effects.records or entry != last.entry)
        scene = messages.scene(room.code, room.state, effects.events) if is_news else None
        return Snapshot(entry, scene, bool(effects.replay))

    def publish(self, code: str, snapshot: Snapshot) -> None:
        if (self.update(code, snapshot.entry) or snapshot.scene) and self.feed:
            self.feed.follow(code, *snapshot)

    def update(self, code: str, entry: Json | None) -> bool:
        """Tell the lobby alone. Returns whether that is a change."""
        if self._entries.get(code) == entry:
            return False
        if entry is None:
            del self._entries[code]
        else:
            self._entries[code] = entry
        if self.followers:
            listing = {"type": "listing", "room": code, "entry": entry}
            frames = {codec: codec.encode(listing) for codec in CODECS.values()}
            for connection in self.followers:
                connection.outbox.put(frames[connection.codec])
        return True
