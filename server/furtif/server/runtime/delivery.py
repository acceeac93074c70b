"""Who is connected, and the sending of a room's messages. A player may have several connections."""

from collections.abc import Iterable, Iterator

from furtif.protocol.codec import Codec
from furtif.server.room.effects import Envelope
from furtif.server.runtime.ownership import Ownership
from furtif.server.transport.connection import Connection


class Delivery:
    def __init__(self, ownership: Ownership) -> None:
        self._ownership = ownership
        self._connections: dict[int, Connection] = {}
        self._by_player: dict[str, list[Connection]] = {}

    def add(self, connection: Connection) -> None:
        self._connections[connection.id] = connection
        self._by_player.setdefault(connection.player, []).append(connection)

    def remove(self, connection: Connection) -> None:
        player = self._connections.pop(connection.id).player
        self._by_player[player].remove(connection)
        if not self._by_player[player]:
            del self._by_player[player]

    def __len__(self) -> int:
        return len(self._connections)

    def __iter__(self) -> Iterator[Connection]:
        return iter(list(self._connections.values()))

    def players(self) -> list[str]:
        """In a cluster, those of every node."""
        return list(self._by_player)

    def connections_of(self, player: str) -> list[Connection]:
        return list(self._by_player.get(player, ()))

    def newest_connections(self) -> Iterator[Connection]:
        """One for each player."""
        return (connections[-1] for connections in self._by_player.values())

    def is_online(self, player: str) -> bool:
        return player in self._by_player

    def is_away(self, player: str, code: str) -> bool:
        """Whether none of a player's connections looks at a room."""
        for connection in self._by_player.get(player, ()):
            if connection.looking is None or code in connection.looking:
                return False
        return True

    def deliver(self, envelopes: Iterable[Envelope]) -> None:
        if not self._ownership.is_valid:  # a node that was frozen must show nothing stale
            return
        for message, players, only in envelopes:
            if only is not None:
                if only in self._connections:
                    self._connections[only].send(message)
                continue
            frames: dict[Codec, bytes] = {}
            for player in players:
                for connection in self._by_player.get(player, ()):
                    if (codec := connection.codec) not in frames:
                        frames[codec] = codec.encode(message)
                    connection.outbox.put(frames[codec])
