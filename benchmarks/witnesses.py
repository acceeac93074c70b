"""Players who remember all that they were told, to be held against the replays afterwards."""

import asyncio
import json
from collections import Counter
from collections.abc import Iterator
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from random import Random

from furtif.client import Check, Client, Committed, ConnectionFailed, Refused, Room, State, Update, connect
from furtif.client.address import Address
from furtif.client.replays import download
from furtif.games import GAMES, replaying
from furtif.games.interface import view_of
from furtif.protocol.replay import BadReplay, Input, Replay, read_replay
from furtif.protocol.wire import Json

LINEUPS = (("rest", 2, 0), ("royaumes", 2, 0), ("rest", 3, 1), ("royaumes", 1, 0), ("rest", 1, 1))
"""The game, its people, and its house bots."""


def fingerprint(view: Json) -> int:
    return hash(json.dumps(view, sort_keys=True))


@dataclass
class GameLog:
    """What one client was told of one game, each thing with its `seq`."""

    acknowledged: list[tuple[int, Json]] = field(default_factory=list)
    views: set[tuple[int, int]] = field(default_factory=set)
    commits: set[tuple[int, int]] = field(default_factory=set)
    last_seq: int = 0
    digest: str = ""
    check: Check | None = None


class Witness:
    """Plays at random, and logs what it is told."""

    def __init__(self, client: Client, room: Room, rng: Random) -> None:
        self.room, self._rng = room, rng
        self.games: list[GameLog] = []
        self.rollbacks: list[str] = []
        self._now, self._seq = GameLog(), 0
        client.listen(self._note)

    async def play(self, think: float, acted: asyncio.Event) -> None:
        room = self.room
        while True:
            await room.until(lambda: room.prompt or self._has_ended())
            if not (prompt := room.prompt):
                break
            await asyncio.sleep(self._rng.uniform(0, 2 * think))
            action = self._rng.choice(prompt.legal)
            seq = await room.act(action, prompt)
            self._now.acknowledged.append((seq, action.model_dump(exclude_unset=True)))
            acted.set()
        assert room.state.proof
        game, self._now = self._now, GameLog()
        game.last_seq, game.digest, game.check = room.state.seq, room.state.proof.digest, room.check
        self.games.append(game)

    async def ask_for_a_rematch(self) -> None:
        while True:
            try:
                return await self.room.rematch()
            except ConnectionFailed as failure:
                if failure.cause != "lost":
                    raise
            except Refused as refusal:
                if refusal.code == "in_progress":  # the request whose reply was lost did count
                    return None
                if refusal.code != "store_failed":
                    raise
                await asyncio.sleep(0.1)

    def _has_ended(self) -> bool:
        return self.room.state.proof is not None and self._is_of_this_game(self.room.state.seq)

    def _is_of_this_game(self, seq: int) -> bool:
        return not self.games or seq > self.games[-1].last_seq

    def _note(self, update: Update) -> None:
        if not isinstance(update, State | Committed):
            return
        if update.seq < self._seq:
            self.rollbacks.append(f"room {update.room} went back from seq {self._seq} to {update.seq}")
        self._seq = update.seq
        game = self._now if self._is_of_this_game(update.seq) else self.games[-1]
        if isinstance(update, Committed):
            game.commits.add((update.seq, update.seat))
        elif update.view:
            game.views.add((update.seq, fingerprint(update.view.model_dump(exclude_unset=True))))


@dataclass
class WitnessedRoom:
    """The witnesses in one room, who play game after game."""

    players: list[Witness]
    acted: asyncio.Event = field(default_factory=asyncio.Event)

    async def play(self, think: float, enough: asyncio.Event) -> None:
        while True:
            await asyncio.gather(*(player.play(think, self.acted) for player in self.players))
            if enough.is_set():
                return
            await asyncio.gather(*(player.ask_for_a_rematch() for player in self.players))


async def seat(
    stack: AsyncExitStack, address: str, lineup: tuple[str, int, int], rng: Random
) -> WitnessedRoom:
    game, people, bots = lineup
    clients = [await stack.enter_async_context(connect(address, f"Player {n}")) for n in range(people)]
    rooms = [await clients[0].create(game, pace="instant", timer=0)]
    rooms += [await client.join(rooms[0].code) for client in clients[1:]]
    for _ in range(bots):
        await rooms[0].add_bot()
    players = [Witness(*pair, Random(rng.random())) for pair in zip(clients, rooms, strict=True)]
    await rooms[0].start()
    return WitnessedRoom(players)


def contradictions(replay: Replay, seat: int, log: GameLog) -> Iterator[str]:
    """Between the deal and the end only inputs move `seq`, which therefore names each of them."""
    dealt_at = log.last_seq - len(replay.inputs)
    inputs = dict(enumerate(replay.inputs, dealt_at + 1))
    steps = enumerate(replaying.steps(GAMES, replay), dealt_at)
    views = {(seq, fingerprint(view_of(match, seat))) for seq, (match, _) in steps}
    told = [(seq, Input(seat=seat, action=action, by="player")) for seq, action in log.acknowledged]
    if told != [(seq, each) for seq, each in inputs.items() if each.seat == seat]:
        yield "its inputs in the replay are not the actions that were acknowledged"
    if log.views - views:
        yield "it was shown a view that the replay does not have"
    if any(seq not in inputs or inputs[seq].seat != other for seq, other in log.commits):
        yield "it was shown a commit that the replay does not have"
    if log.digest != replay.digest:
        yield "it was given another digest than the replay's"
    if not log.check or log.check.verdict not in ("fair", "partial"):
        yield f"its check of the deal gave {log.check}"


def audit(address: str, table: WitnessedRoom) -> Iterator[str]:
    for player in table.players:
        yield from player.rollbacks
    for number, logs in enumerate(zip(*(player.games for player in table.players), strict=True), 1):
        where = f"room {table.players[0].room.code}, game {number}"
        try:
            replay = read_replay(download(Address.parse(address), logs[0].digest))
            replaying.verify(GAMES, replay)
        except (Refused, BadReplay) as error:
            yield f"{where}: {error}"
            continue
        for seat, log in enumerate(logs):
            yield from (f"{where}, seat {seat}: {each}" for each in contradictions(replay, seat, log))


def report(tables: list[WitnessedRoom], moments: Counter[str], title: str = "kills") -> None:
    logs = [game for table in tables for player in table.players for game in player.games]
    games = Counter(table.players[0].room.info.game for table in tables for _ in table.players[0].games)
    verdicts = Counter(str(each.check and each.check.verdict) for each in logs)
    for heading, counts in ((title, moments), ("games finished", games), ("checks of deals", verdicts)):
        print(f"{heading}: {', '.join(f'{count:,} {name}' for name, count in counts.most_common())}")
    print(f"acknowledged actions: {sum(len(each.acknowledged) for each in logs):,}")
    print(f"views and commits shown: {sum(len(each.views) + len(each.commits) for each in logs):,}")
