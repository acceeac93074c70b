"""Fills a store with copies of games that are really played.

It notes what a server writes through the store's interface, and writes that again under other names,
so it knows nothing of the database's tables.
"""

from collections.abc import AsyncIterator, Callable, Iterator, Sequence
from contextlib import aclosing, asynccontextmanager, closing
from itertools import islice, product
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple, cast

from furtif.bench.connections import Connector
from furtif.bench.counters import Counters
from furtif.bench.rest_table import RestTable
from furtif.client import connect
from furtif.client.address import Address
from furtif.protocol.deals import hash_of
from furtif.protocol.invitations import CODE_ALPHABET, CODE_LENGTH
from furtif.server.app import Settings, running
from furtif.server.limits import NO_RATE_LIMITS
from furtif.server.store.interface import Change, Player, StoredReplay
from furtif.server.store.queries import Store
from furtif.server.store.sqlite.store import SqliteStore

_LIVE_ACTIONS = 30
"""About half of a game of four."""
_GAMES_A_COMMIT = 1000


class StoredGame(NamedTuple):
    room: str
    tokens: list[str]
    """By seat."""


class Filled(NamedTuple):
    finished: list[StoredGame]
    live: list[StoredGame]


class _RecordingStore:
    """A store that remembers what is written to it."""

    def __init__(self, store: Store) -> None:
        self.changes: list[Change] = []
        self._store = store

    def __getattr__(self, name: str) -> object:
        return getattr(self._store, name)

    async def write(self, changes: Sequence[Change]) -> None:
        await self._store.write(changes)
        self.changes += changes


class _Original:
    def __init__(self, game: StoredGame, changes: list[Change]) -> None:
        self._game = game
        self._keys = [each.id for each in changes if isinstance(each, Player)]
        self._keys += [each.digest for each in changes if isinstance(each, StoredReplay)]
        names = self._names_of(game)
        self._changes = [(change, list(_mentions(change, names))) for change in changes]

    def copy(self, room: str, into: list[Change]) -> StoredGame:
        game = StoredGame(room, [f"{room}{token[len(room) :]}" for token in self._game.tokens])
        old, new = self._names_of(self._game), self._names_of(game)
        for change, mentions in self._changes:
            fields: list[Any] = list(change)
            for field, name in mentions:
                fields[field] = fields[field].replace(old[name], new[name])
            into.append(type(change)(*fields))
        return game

    def _names_of(self, game: StoredGame) -> list[str]:
        """All that must differ from one copy to the next."""
        keys = self._keys
        if game is not self._game:
            keys = [hash_of(game.room + key)[: len(key)] for key in keys]
        return [game.room, *map(hash_of, game.tokens), *keys]


def _mentions(change: Change, names: list[str]) -> Iterator[tuple[int, int]]:
    for field, value in enumerate(change):
        if isinstance(value, str):
            yield from ((field, number) for number, name in enumerate(names) if name in value)


async def fill(
    data: Path, finished: int, live: int = 0, show: Callable[[float], None] = lambda share: None
) -> Filled:
    """The finished games are duels with a house bot. The live ones have four seats, and are half played."""
    rooms = map("".join, product(sorted(CODE_ALPHABET), repeat=CODE_LENGTH))
    filled = Filled([], [])
    async with aclosing(await SqliteStore.open(data)) as store:
        for play, count, games in (
            (_finished_game, finished, filled.finished),
            (_live_game, live, filled.live),
        ):
            original = await play()
            while len(games) < count:
                changes: list[Change] = []
                batch = islice(rooms, min(_GAMES_A_COMMIT, count - len(games)))
                games.extend(original.copy(room, changes) for room in batch)
                await store.write(changes)
                show(sum(map(len, filled)) / (finished + live))
    return filled


async def _finished_game() -> _Original:
    rng = Random(1)
    async with _noted_server() as (address, changes), connect(address, "Ana") as client:
        room = await client.create("rest", pace="instant")
        await room.add_bot()
        await room.start()
        await room.play(lambda _, prompt: rng.choice(prompt.legal))
        assert client.token
        return _Original(StoredGame(room.code, [client.token]), changes)


async def _live_game() -> _Original:
    async with _noted_server() as (address, changes):
        with closing(Connector(Address.parse(address), Counters())) as connector:
            table = await RestTable.open(connector, 0)
            await table.play(_LIVE_ACTIONS)
            return _Original(StoredGame(table.room, table.tokens), changes)


@asynccontextmanager
async def _noted_server() -> AsyncIterator[tuple[str, list[Change]]]:
    with TemporaryDirectory() as folder:
        notes = _RecordingStore(await SqliteStore.open(Path(folder)))
        async with running(
            cast(SqliteStore, notes), Settings(limits=NO_RATE_LIMITS, rng=Random(1))
        ) as server:
            yield server.address, notes.changes
