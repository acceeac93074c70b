"""How a bot plays a game on a server, however it came to be in the room."""

import asyncio
import secrets
import sys
from concurrent.futures import Executor
from contextlib import AbstractAsyncContextManager, aclosing, suppress
from functools import partial

from furtif.bots.notes import Note, Notebook, SeatNotes
from furtif.bots.online.events import EventsByRoom, GameEvents
from furtif.bots.online.joining import RoomSource
from furtif.bots.players import Player
from furtif.bots.run_log import RunLog
from furtif.client import (
    Broadcast,
    Client,
    ConnectionChange,
    Left,
    Prompt,
    Refused,
    Room,
    State,
    Update,
    View,
)
from furtif.games.interface import Observation
from furtif.protocol.invitations import read_digest
from furtif.protocol.wire import Json

OVERTIME = 10.0
"""How long past its clock a bot may think before it is taken to hang. Being slow does not cost its state."""
_PUT_OUT = {
    "removed": "the host removed it from room {}",
    "closed": "room {} was closed",
    "broken": "room {} stopped on a server error",
}


class OnlinePlayer:
    """Plays a bot's games on a server, and keeps each game's events for it."""

    def __init__(
        self,
        bot: Player,
        thread: Executor,
        time_limit: float | None,
        log: RunLog | None = None,
        notebook: Notebook | None = None,
    ) -> None:
        self._bot, self._thread, self._time_limit = bot, thread, time_limit
        self._log, self._notebook = log or RunLog(), notebook
        self._notes: list[Note] = []
        """Of the game that the bot is in. They go to the notebook, and never to the server."""
        self._digests: dict[str, str] = {}
        """By room, that of the game which has just ended. The room's state may be the next game's already."""
        self._events = EventsByRoom()
        self._begun: GameEvents | None = None
        """The game that the bot is in."""
        self._heard: list[Json] = []
        """The events that it was last given."""
        self._left: Left | None = None

    async def play(
        self, connecting: AbstractAsyncContextManager[Client], rooms: RoomSource, games: int | None
    ) -> None:
        async with connecting as client:
            client.listen(self._on_update)
            try:
                await self._play_each(client, rooms, games)
            except Refused as refusal:
                if refusal.code in ("not_in_room", "no_room") and self._left and self._left.why in _PUT_OUT:
                    raise Refused(refusal.code, _PUT_OUT[self._left.why].format(self._left.room)) from None
                raise

    async def _play_each(self, client: Client, rooms: RoomSource, games: int | None) -> None:
        async with aclosing(rooms(client)) as deals:
            async for room in deals:
                seat, is_rated = room.seat, room.is_rated
                result = await room.play(partial(self._answer, room))
                if result.called_off:
                    self._log.called_off(result.called_off)
                    self._give_the_replay(client, room, seat)
                    continue
                won, others = seat in result.winners, len(room.info.lineup) - len(result.winners)
                by_forfeit = len(result.forfeits) == others > 0 if won else seat in result.forfeits
                self._log.result(won, by_forfeit)
                if is_rated:
                    with suppress(Refused):  # a server too busy to show its ladder still deals games
                        self._log.standing(await client.ladder(room.info.game), client.player)
                self._give_the_replay(client, room, seat)
                if self._log.games == games:
                    return

    def _give_the_replay(self, client: Client, room: Room, seat: int | None) -> None:
        notes, self._notes = self._notes, []
        digest = read_digest(self._digests.pop(room.code, ""))  # it will name a file
        if self._notebook and digest and seat is not None:
            self._notebook.keep(digest, SeatNotes(seat, notes))
            self._log.replay(client.replay_link(digest), any(note.fault for note in notes))

    async def _answer(self, room: Room, view: View, prompt: Prompt) -> Json:
        game = self._events.of(room)
        events = await game.up_to(room, room.state.seq)
        # After a backup is restored, what the bot remembers may never have happened.
        if game is not self._begun or events[: len(self._heard)] != self._heard:
            self._bot.begin(secrets.randbits(64))
            self._notes = [note for note in self._notes if game is self._begun and note.heard < len(events)]
        self._begun, self._heard = game, events
        as_sent = view.model_dump(exclude_unset=True), prompt.model_dump(exclude_unset=True)
        observation = Observation(*as_sent, events[:], room.info.options)
        clock = None if room.seconds_left is None else room.starts_in + room.seconds_left
        within = self._time_limit or (None if clock is None else clock + OVERTIME)
        loop = asyncio.get_running_loop()
        answer = await loop.run_in_executor(self._thread, self._bot.answer, observation, within)
        if self._notebook and answer.note:
            self._notes.append(answer.note)
        if answer.fault:
            self._log.fault(answer.fault)
        elif clock is not None and answer.seconds and answer.seconds > clock:
            print(f"It thought for {answer.seconds:.1f} s, with {clock:.1f} s on its clock.", file=sys.stderr)
        return answer.action

    def _on_update(self, update: Update) -> None:
        self._events.take(update)
        match update:
            case State() if update.result and update.proof:
                self._digests[update.room] = update.proof.digest
            case Left():
                self._left = update
            case Broadcast():
                print(f"The server's operator says: {update.text!r}", file=sys.stderr)
            case ConnectionChange(status="offline"):
                print("The connection is lost; trying again.", file=sys.stderr)
            case ConnectionChange(status="online"):
                print("Connected again.", file=sys.stderr)
