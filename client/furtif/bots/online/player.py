"""How a file's bot plays a game on a server, however it came to be in the room."""

import asyncio
import secrets
import sys
from collections import defaultdict
from concurrent.futures import Executor
from contextlib import AbstractAsyncContextManager, aclosing, suppress
from functools import partial

from furtif.bots.online.joining import RoomSource
from furtif.bots.players import Player
from furtif.bots.run_log import RunLog
from furtif.client import Client, ConnectionChange, Left, Prompt, Refused, Room, RoomInfo, State, Update, View
from furtif.games.interface import Observation
from furtif.protocol.wire import Json

OVERTIME = 10.0
"""How long past its clock a bot may think before it is taken to hang. Being slow does not cost its state."""


class OnlinePlayer:
    """Plays a bot's games on a server, and keeps each game's events for it."""

    def __init__(self, bot: Player, thread: Executor, time_limit: float | None) -> None:
        self._bot, self._thread, self._time_limit = bot, thread, time_limit
        self._log = RunLog()
        self._games: dict[str, tuple[str, int]] = {}
        """By room: its game, and how many it has dealt."""
        self._events: defaultdict[str, list[Json]] = defaultdict(list)
        """By room: those of its current game."""
        self._begun: list[Json] | None = None
        """The events of the game that the bot is in."""

    async def play(
        self, connecting: AbstractAsyncContextManager[Client], rooms: RoomSource, games: int | None
    ) -> None:
        async with connecting as client, aclosing(rooms(client)) as deals:
            client.listen(self._on_update)
            async for room in deals:
                result = await room.play(partial(self._answer, room))
                self._log.result(room.seat in result.winners)
                if room.info.options.get("rated"):
                    with suppress(Refused):  # a server too busy to show its ladder still deals games
                        self._log.standing(await client.ladder(room.info.game), client.player)
                if self._log.games == games:
                    return

    async def _answer(self, room: Room, view: View, prompt: Prompt) -> Json:
        events = self._events[room.code]
        if events is not self._begun:
            self._begun = events
            self._bot.begin(secrets.randbits(64))
        observation = Observation(view.model_dump(), prompt.model_dump(), events[:], room.info.options)
        clock = None if room.seconds_left is None else room.starts_in + room.seconds_left
        within = self._time_limit or (None if clock is None else clock + OVERTIME)
        loop = asyncio.get_running_loop()
        answer = await loop.run_in_executor(self._thread, self._bot.answer, observation, within)
        if answer.fault:
            self._log.fault(answer.fault)
        elif clock is not None and answer.seconds and answer.seconds > clock:
            print(f"It thought for {answer.seconds:.1f} s, with {clock:.1f} s on its clock.", file=sys.stderr)
        return answer.action

    def _on_update(self, update: Update) -> None:
        match update:
            case RoomInfo() if self._games.get(update.room) != (update.game, update.games):
                self._games[update.room], self._events[update.room] = (update.game, update.games), []
            case State(result=None):
                # Time-outs are left out: a local game has none, and not all of them are told as events.
                told = (event.model_dump() for event in update.events if event.type != "timeout")
                self._events[update.room] += told
            case Left():
                self._games.pop(update.room, None)
                self._events.pop(update.room, None)
            case ConnectionChange(status="offline"):
                print("The connection is lost; trying again.", file=sys.stderr)
            case ConnectionChange(status="online"):
                print("Connected again.", file=sys.stderr)
