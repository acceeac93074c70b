"""Whether the ladder finds twelve bots' true order: `python -m benchmarks.ladder_order [SEEDS] [GAMES]`.

The lobby, the matchmaker, the rooms, the ratings and SQLite are real. Time is simulated, and so is skill:
each game's loser is drawn from the bots' Elo strengths, and leaves after a move.
"""

import asyncio
import itertools
import json
import statistics
import sys
import tempfile
from collections import Counter
from collections.abc import Sequence
from contextlib import aclosing
from pathlib import Path
from random import Random
from typing import NamedTuple

from websockets import CloseCode

from furtif.protocol.codec import CODECS
from furtif.protocol.requests import parse_request
from furtif.protocol.wire import Json
from furtif.server.app import Core, Settings
from furtif.server.limits import NO_RATE_LIMITS
from furtif.server.lobby.dispatch import Dispatcher
from furtif.server.runtime.ownership import SoleOwner
from furtif.server.store.sqlite.store import SqliteStore
from furtif.server.transport.addresses import AddressUsage
from furtif.server.transport.connection import Connection
from tests.support.clock import ManualClock

TWELVE = [480 * number / 11 for number in range(12)]
"""Evenly spread over the gap between the `easy` and `hard` house bots, of which `hard` wins 94%."""
_STEP = 0.5
_GAME_SECONDS = (1, 15)


class Season(NamedTuple):
    ratings: list[int]
    """In the order of the strengths."""
    provisional: int
    games: list[tuple[int, int]]
    """The two bots of each, in the order in which they ended."""
    waits: list[float]


class _Bot:
    """A connection with no socket. It is its own outbox."""

    def __init__(self, dispatcher: Dispatcher, usage: AddressUsage) -> None:
        self._dispatcher, self._ids = dispatcher, itertools.count()
        self.connection = Connection(CODECS["json"], self, usage)
        self.last: dict[str, Json] = {}
        self.asked_at = 0.0

    def put(self, frame: bytes) -> None:
        message = json.loads(frame)
        assert message["type"] != "error", message
        self.last[message["type"]] = message

    def drop(self, reason: str, code: CloseCode = CloseCode.POLICY_VIOLATION) -> None:
        raise AssertionError(reason)

    async def ask(self, kind: str, **fields: object) -> None:
        request = parse_request({"type": kind, "id": next(self._ids), **fields})
        await self._dispatcher.serve(self.connection, request)


async def season(strengths: Sequence[float], games: int, seed: int) -> Season:
    """Each bot asks for another quick match as soon as its game ends."""
    rng, clock = Random(seed), ManualClock()
    with tempfile.TemporaryDirectory() as folder:
        async with aclosing(await SqliteStore.open(Path(folder))) as store:
            settings = Settings(limits=NO_RATE_LIMITS, clock=clock, rng=Random(seed), commit_pace=0)
            core = Core(store, settings, SoleOwner(store))
            usage = AddressUsage(NO_RATE_LIMITS.address, clock)
            bots = [_Bot(core.dispatcher(core.router), usage) for _ in strengths]
            try:
                return await _play(core, clock, bots, strengths, games, rng)
            finally:
                await core.router.stop()


async def _play(
    core: Core, clock: ManualClock, bots: list[_Bot], strengths: Sequence[float], games: int, rng: Random
) -> Season:
    async def settle() -> None:
        await asyncio.sleep(0)
        await asyncio.gather(*core.quick_matches._tasks)
        await core.services.commits.drain()

    async def queue(bot: _Bot) -> None:
        bot.last.pop("state", None)
        bot.asked_at = clock.now()
        await bot.ask("quick_match")

    for number in rng.sample(range(len(bots)), len(bots)):
        await bots[number].ask("hello", name=f"bot {number}", bot=True)
        await queue(bots[number])
    played: list[tuple[int, int]] = []
    waits: list[float] = []
    ends: dict[str, float] = {}
    while len(played) < games:
        await settle()
        tables: dict[str, list[int]] = {}
        for number, bot in enumerate(bots):
            if bot.last.get("state", {}).get("view"):
                tables.setdefault(bot.last["state"]["room"], []).append(number)
        for room, (one, other) in tables.items():
            if room not in ends:
                ends[room] = clock.now() + rng.uniform(*_GAME_SECONDS)
                waits += [clock.now() - bots[each].asked_at for each in (one, other)]
            elif clock.now() >= ends[room] and len(played) < games:
                one_wins = rng.random() < 1 / (1 + 10 ** ((strengths[other] - strengths[one]) / 400))
                pair = [bots[other], bots[one]] if one_wins else [bots[one], bots[other]]
                for bot, prompt in [(bot, bot.last["state"]["prompt"]) for bot in pair]:
                    await bot.ask("act", room=room, prompt=prompt["id"], action=prompt["legal"][0])
                for bot in pair:
                    await bot.ask("leave", room=room)
                await settle()
                for bot in rng.sample(pair, 2):
                    await queue(bot)
                played.append((one, other))
        clock.advance(_STEP)
    await bots[0].ask("ladder")
    rows = {row["name"]: row for row in bots[0].last["ok"]["ladder"]}
    assert sum(row["games"] for row in rows.values()) == 2 * games
    ratings = [rows[f"bot {number}"]["rating"] for number in range(len(bots))]
    return Season(ratings, sum(row["provisional"] for row in rows.values()), played, waits)


def rank_correlation(ratings: Sequence[int]) -> float:
    """Spearman's, with the order in which they are given. Ties share their rank."""
    ordered = sorted(ratings)
    ranks = [ordered.index(each) + (ordered.count(each) - 1) / 2 for each in ratings]
    return statistics.correlation(ranks, range(len(ratings)))


async def main(seeds: int = 10, games: int = 600) -> None:
    correlations = []
    for seed in range(seeds):
        result = await season(TWELVE, games, seed)
        correlations.append(rank_correlation(result.ratings))
        gap = statistics.mean(abs(one - other) for one, other in result.games)
        print(
            f"seed {seed}: correlation {correlations[-1]:.3f}, {len(Counter(result.games))} of 66 pairings, "
            f"opponents {gap:.1f} places apart (4.3 by chance), {result.provisional} provisional, "
            f"waits of {statistics.mean(result.waits):.1f} s and at most {max(result.waits):.1f} s"
        )
    reached = sum(each >= 0.9 for each in correlations)
    print(
        f"{games} games: median {statistics.median(correlations):.3f}, least {min(correlations):.3f}, "
        f"0.9 or more for {reached} of {seeds} seeds"
    )


if __name__ == "__main__":
    asyncio.run(main(*map(int, sys.argv[1:])))
