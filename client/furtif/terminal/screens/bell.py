from furtif.client import Committed, ConnectionChange, Room, State, Update
from furtif.protocol.wire import TimedOut


class TurnBell:
    """Tells when the bell is due: at a prompt that does not follow straight from the player's own move."""

    def __init__(self, room: Room) -> None:
        self._room = room
        self._is_waiting = room.state.prompt is None
        self._could_take_back = room.state.can_take_back

    def is_due(self, update: Update) -> bool:
        """It must be given each of the room's updates, in order."""
        seat = self._room.seat
        if isinstance(update, Committed) and update.seat == seat:
            self._is_waiting = True
        if isinstance(update, ConnectionChange):
            self._could_take_back = False  # the next state has no events, whatever happened meanwhile
        if not isinstance(update, State):
            return False
        timed_out = any(isinstance(event, TimedOut) and event.seat == seat for event in update.events)
        was_waiting, self._is_waiting = self._is_waiting, update.prompt is None
        took_back, self._could_take_back = self._could_take_back and not update.events, update.can_take_back
        return update.prompt is not None and (was_waiting or timed_out) and not took_back
