"""Who is connected, and the delivery of mail. A player is a token, and may have several links."""

from collections.abc import Iterable

from furtif.protocol.codec import Codec
from furtif.server.room.effects import Envelope
from furtif.server.transport.connection import Connection


class Delivery:
    def __init__(self) -> None:
        self._connections: dict[int, Connection] = {}
        self._by_player: dict[str, list[Connection]] = {}

    def add(self, connection: Connection, player: str) -> None:
        self._connections[connection.id] = connection
        self._by_player.setdefault(player, []).append(connection)

    def remove(self, connection: Connection, player: str) -> None:
        del self._connections[connection.id]
        self._by_player[player].remove(connection)
        if not self._by_player[player]:
            del self._by_player[player]

    def __len__(self) -> int:
        return len(self._connections)

    def connections_of(self, player: str) -> list[Connection]:
        return list(self._by_player.get(player, ()))

    def is_online(self, player: str) -> bool:
        return player in self._by_player

    def deliver(self, envelopes: Iterable[Envelope]) -> None:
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
