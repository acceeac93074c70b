"""The events of the game in each of a bot's rooms, with none missing."""

from dataclasses import dataclass, field

from furtif.client import ConnectionChange, Event, Left, Refused, Result, Room, RoomInfo, State, Update
from furtif.protocol.wire import Json


@dataclass(eq=False)
class GameEvents:
    """One game's events: those that were pushed, and from the server's story those that were not."""

    key: tuple[str, int]
    """The room's game, and how many it had finished."""
    steps: list[tuple[int, list[Json]]] = field(default_factory=list)
    """Each with its `seq`."""
    may_have_a_gap: bool = True

    async def up_to(self, room: Room, seq: int) -> list[Json]:
        while self.may_have_a_gap:
            self.may_have_a_gap, known = False, len(self.steps)
            try:
                story = [(step.seq, _dumped(step.events)) for step in await room.story()]
            except Refused:  # an older server has no story
                break
            last = story[-1][0] if story else 0
            self.steps = story + [step for step in self.steps[known:] if step[0] > last]
        return [event for number, events in self.steps if number <= seq for event in events]


class EventsByRoom:
    """Follows a client's updates, and starts afresh for each game."""

    def __init__(self) -> None:
        self._games: dict[str, GameEvents] = {}

    def of(self, room: Room) -> GameEvents:
        return self._current(room.info)

    def take(self, update: Update) -> None:
        match update:
            case RoomInfo():
                self._current(update)
            case State(result=None) if update.events and update.room in self._games:
                self._games[update.room].steps.append((update.seq, _dumped(update.events)))
            case State(result=Result()) if update.room in self._games:
                # A lesson is not counted among the finished games, so the key may stay as it is.
                self._games[update.room] = GameEvents(self._games[update.room].key)
            case Left():
                self._games.pop(update.room, None)
            case ConnectionChange(status="online"):
                for game in self._games.values():
                    game.may_have_a_gap = True

    def _current(self, info: RoomInfo) -> GameEvents:
        game, key = self._games.get(info.room), (info.game, info.games)
        if game is None or game.key != key:
            game = self._games[info.room] = GameEvents(key)
        return game


def _dumped(events: list[Event]) -> list[Json]:
    """Time-outs are left out: a local game has none, and not all of them are pushed as events."""
    return [event.model_dump(exclude_unset=True) for event in events if event.type != "timeout"]
