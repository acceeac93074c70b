"""The ladder, as a websocket and HTTP show it."""

from collections.abc import Mapping
from dataclasses import dataclass

from furtif.games.interface import Game
from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal
from furtif.protocol.wire import Entrants, Json
from furtif.server.room.names import all_told_apart
from furtif.server.runtime.services import Services
from furtif.server.store.queries import Store
from furtif.server.store.ratings import is_provisional, prefix_of
from furtif.server.transport.addresses import AddressUsage
from furtif.server.transport.connection import Connection

ROWS = 50


@dataclass
class Ladder:
    _games: Mapping[str, Game]
    _store: Store
    _services: Services

    async def serve(self, connection: Connection, request: q.Ladder) -> None:
        if request.follow:  # before the read, or a game that ends meanwhile would be missed
            self._services.ladder_followers.add(connection)
        rows = await self.rows(connection.usage, request.game, request.only, connection.player)
        online = [row["player"] for row in rows if self._services.delivery.is_online(row["player"])]
        connection.reply(request.id, ladder=rows, online=online)

    def need_one_for(self, game: str) -> None:
        rated = [name for name, each in self._games.items() if "rated" in each.options.model_fields]
        if game not in rated:
            raise Refusal("unknown_game", f"this server has a ladder for: {', '.join(rated)}")

    async def rows(
        self, usage: AddressUsage, game: str, only: Entrants | None, asker: str = ""
    ) -> list[Json]:
        usage.spend(usage.expensive_requests, "requests for the ladder")
        rows = await self._store.ladder(ROWS, asker, prefix_of(game), only)
        names = all_told_apart([(who.name, who.id) if who else (each.entrant, None) for _, each, who in rows])
        return [
            {
                "rank": rank,
                "player": player and player.id,
                "name": name,
                "program": not player or player.program,
                "rating": standing.rating,
                "change": standing.change,
                "games": standing.games,
                "wins": standing.wins,
                "provisional": is_provisional(standing),
            }
            for name, (rank, standing, player) in zip(names, rows, strict=True)
        ]
