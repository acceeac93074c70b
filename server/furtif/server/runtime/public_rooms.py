"""The live list of public rooms."""

from itertools import islice

from furtif.protocol.wire import Json
from furtif.server.transport.connection import Connection

MOST_LISTED = 100


class PublicRooms:
    def __init__(self) -> None:
        self._entries: dict[str, Json] = {}
        self.followers: set[Connection] = set()

    def newest(self) -> list[Json]:
        return list(islice(reversed(self._entries.values()), MOST_LISTED))

    def update(self, code: str, entry: Json | None) -> bool:
        """Returns whether that is a change."""
        if self._entries.get(code) == entry:
            return False
        if entry is None:
            del self._entries[code]
        else:
            self._entries[code] = entry
        for connection in self.followers:
            connection.send({"type": "listing", "room": code, "entry": entry})
        return True
