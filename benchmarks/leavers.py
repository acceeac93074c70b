"""The clients of `abandoned.py`. Each `Phase` brings a new room to one phase, and stops there."""

import itertools
import json
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import cache
from random import Random

from websockets.asyncio.client import ClientConnection, connect

from furtif.games import GAMES
from furtif.games.interface import Step
from furtif.games.rest import Rest
from furtif.games.rest.match import RestMatch
from furtif.protocol.deals import hash_of
from furtif.protocol.options import RoomOptions
from furtif.protocol.wire import Json


@cache
def racing_start() -> tuple[str, tuple[Json, ...]]:
    """A seed for a duel, and two first moves that lead to a race."""
    game = GAMES["rest"]
    for seed in map(str, itertools.count()):
        dealt, _ = game.deal(2, game.options(), seed, game.rules_version)
        for moves in itertools.product(dealt.decisions[0].legal, dealt.decisions[1].legal):
            match = dealt.copy()
            for seat, move in enumerate(moves):
                match.apply(seat, move)
            if any(decision.race for decision in match.decisions.values()):
                return seed, moves
    raise AssertionError


class StagedRest(Rest):
    """Its duels at live pace are all dealt so that they can come to a race at once."""

    def deal(
        self, seats: int, options: RoomOptions, seed: str, rules_version: int, material: str = ""
    ) -> tuple[RestMatch, Step]:
        staged = seats == 2 and options.pace == "live"
        return super().deal(seats, options, racing_start()[0] if staged else seed, rules_version, material)


@dataclass
class Guest:
    """A bare websocket client. The SDK would reveal its entropy, and come back when cut off."""

    socket: ClientConnection
    scene: "Scene"

    async def send(self, kind: str, **fields: object) -> None:
        await self.socket.send(json.dumps({"type": kind, "id": 1, "room": self.scene.room, **fields}))

    async def hear(self, key: str) -> Json:
        """The next message that has that key."""
        while key not in (message := json.loads(await self.socket.recv())):
            pass
        if message["type"] == "error":
            raise RuntimeError(f"refused: {message['code']}")
        return dict(message)

    async def ask(self, kind: str, **fields: object) -> Json:
        await self.send(kind, **fields)
        return await self.hear("re")

    async def act(self, action: Json | None = None) -> bool:
        """Returns whether there was anything to decide."""
        if prompt := (await self.ask("sync"))["prompt"]:
            await self.ask(
                "act", prompt=prompt["id"], action=action or self.scene.rng.choice(prompt["legal"])
            )
        return bool(prompt)


@dataclass
class Scene:
    """One room, and the clients in it."""

    url: str
    game: str
    rng: Random
    room: str = ""
    guests: list[Guest] = field(default_factory=list)

    async def enter(self, kind: str, **fields: object) -> Guest:
        guest = Guest(await connect(self.url, proxy=None, ping_interval=None, max_queue=None), self)
        self.guests.append(guest)
        await guest.ask("hello", name=f"Guest {len(self.guests)}")
        self.room = (await guest.ask(kind, **fields))["room"]
        return guest

    async def host(self, **options: object) -> Guest:
        return await self.enter("create", game=self.game, options={"public": True, "timer": 30, **options})

    async def abandon(self, politely: bool) -> None:
        for guest in self.guests:
            if politely:
                await guest.send("leave")
                await guest.hear("why")
                await guest.socket.close()
            else:
                guest.socket.transport.abort()
                await guest.socket.wait_closed()


async def waiting(scene: Scene) -> None:
    host = await scene.host()
    await host.ask("lobby")
    await host.ask("chat", text="anybody?")


async def dealing(scene: Scene) -> None:
    host = await scene.host()
    await scene.enter("join", pledge=hash_of("never revealed"))
    await host.send("start")
    assert (await host.hear("commitment"))["open"]


async def playing(scene: Scene) -> None:
    host = await scene.host()
    await scene.enter("join")
    await host.ask("start")
    await host.act()


async def racing(scene: Scene) -> None:
    host, other = await scene.host(), await scene.enter("join")
    await host.ask("start")
    for guest, move in zip((host, other), racing_start()[1], strict=True):
        await guest.act(move)
    prompt = (await other.ask("sync"))["prompt"]
    assert prompt["race"]
    await other.send("act", prompt=prompt["id"], action=prompt["legal"][0])
    await other.ask("ping")  # the tap is now held, and is owed a reply


async def paused(scene: Scene) -> None:
    await playing(scene)
    await scene.guests[1].ask("pause")


async def over(scene: Scene) -> None:
    host = await scene.host(pace="instant")
    await host.ask("add_bot", level="normal")
    await host.ask("start")
    while not (await host.ask("sync"))["result"]:
        await (host.act() if scene.game == "rest" else host.ask("give_up"))


async def watched(scene: Scene) -> None:
    await playing(scene)
    await scene.enter("watch")


async def bots_only(scene: Scene) -> None:
    host = await scene.host()
    await host.ask("add_bot")
    await host.ask("start")
    await scene.enter("watch")
    await host.ask("leave")
    await scene.guests.pop(0).socket.close()


Phase = Callable[[Scene], Awaitable[None]]

PHASES: list[tuple[str, Phase]] = [
    ("rest", racing),
    *itertools.product(GAMES, (waiting, dealing, playing, paused, over, watched, bots_only)),
]
