"""Who is connected, and the delivery of mail. A player is a token, and may have several links."""

from collections.abc import Iterable

from furtif.protocol.codec import Codec
from furtif.server.room.effects import Mail
from furtif.server.transport.connection import Link


class Post:
    def __init__(self) -> None:
        self._links: dict[int, Link] = {}
        self._by_player: dict[str, list[Link]] = {}

    def add(self, link: Link, player: str) -> None:
        self._links[link.id] = link
        self._by_player.setdefault(player, []).append(link)

    def remove(self, link: Link, player: str) -> None:
        del self._links[link.id]
        self._by_player[player].remove(link)
        if not self._by_player[player]:
            del self._by_player[player]

    def __len__(self) -> int:
        return len(self._links)

    def links_of(self, player: str) -> list[Link]:
        return list(self._by_player.get(player, ()))

    def is_online(self, player: str) -> bool:
        return player in self._by_player

    def deliver(self, mail: Iterable[Mail]) -> None:
        for message, players, only in mail:
            if only is not None:
                if only in self._links:
                    self._links[only].send(message)
                continue
            frames: dict[Codec, bytes] = {}
            for player in players:
                for link in self._by_player.get(player, ()):
                    if (codec := link.codec) not in frames:
                        frames[codec] = codec.encode(message)
                    link.outbox.put(frames[codec])
