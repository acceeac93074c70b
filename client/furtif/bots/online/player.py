"""How a file's bot plays a game on a server, however it came to be in the room."""

import asyncio
import secrets
import sys
from collections import defaultdict
from concurrent.futures import Executor
from dataclasses import dataclass, field

from furtif.bots.players import Player
from furtif.bots.run_log import Commentary
from furtif.client import Client, ConnectionChange, Left, Prompt, Result, Room, RoomInfo, State, Update, View
from furtif.games.interface import Observation
from furtif.protocol.wire import Json

OVERTIME = 10.0
"""How long past its clock a bot may think before it is taken to hang. Being slow does not cost its state."""


@dataclass(slots=True)
class _Memory:
    """Of one room."""

    game: tuple[str, int] | None = None
    events: list[Json] = field(default_factory=list)


class Pilot:
    """Make it before entering a room, so that it hears the deal."""

    def __init__(self, client: Client, bot: Player, thread: Executor, time_limit: float | None) -> None:
        self.commentary = Commentary()
        self._bot, self._thread, self._time_limit = bot, thread, time_limit
        self._memories: defaultdict[str, _Memory] = defaultdict(_Memory)
        self._begun: list[Json] | None = None
        """The events of the game that the bot is in."""
        client.listen(self._hear)

    async def play(self, room: Room) -> Result:
        """One game, to its end."""

        async def strategy(view: View, prompt: Prompt) -> Json:
            return await self._answer(room, view, prompt)

        result = await room.play(strategy)
        self.commentary.result(room.seat in result.winners)
        return result

    async def _answer(self, room: Room, view: View, prompt: Prompt) -> Json:
        events = self._memories[room.code].events
        if events is not self._begun:
            self._begun = events
            self._bot.begin(secrets.randbits(64))
        observation = Observation(view.model_dump(), prompt.model_dump(), events[:], room.info.options)
        clock = None if room.seconds_left is None else room.starts_in + room.seconds_left
        within = self._time_limit or (None if clock is None else clock + OVERTIME)
        loop = asyncio.get_running_loop()
        answer = await loop.run_in_executor(self._thread, self._bot.answer, observation, within)
        if answer.fault:
            self.commentary.fault(answer.fault)
        elif clock is not None and answer.seconds and answer.seconds > clock:
            print(f"It thought for {answer.seconds:.1f} s, with {clock:.1f} s on its clock.", file=sys.stderr)
        return answer.action

    def _hear(self, update: Update) -> None:
        match update:
            case RoomInfo() if self._memories[update.room].game != (update.game, update.games):
                self._memories[update.room] = _Memory((update.game, update.games))
            case State(result=None):
                # Time-outs are left out: a local game has none, and not all of them are told as events.
                told = (event.model_dump() for event in update.events if event.type != "timeout")
                self._memories[update.room].events += told
            case Left():
                self._memories.pop(update.room, None)
            case ConnectionChange(status="offline"):
                print("The connection is lost; trying again.", file=sys.stderr)
            case ConnectionChange(status="online"):
                print("Connected again.", file=sys.stderr)
