"""No request holds the event loop. Work is counted in records applied, since seconds would not repeat."""

import asyncio
from contextlib import contextmanager
from unittest.mock import patch

from furtif.server.room.state import RoomState
from tests.support.clock import ManualAlarm

MOST_RECORDS = 24
"""In one go: room for a deal, and the moves that a table's instant bots make at once."""


class Turn:
    """What the server has done since it last let other work run."""

    def __init__(self):
        self.records, self.is_ringing = 0, False

    def begin(self):
        self.records = 0


@contextmanager
def short_turns(turn, errors):
    """The caller's own task is the schedule, which is not the server, except while it rings an alarm."""
    schedule, apply, run, ring = (
        asyncio.current_task(),
        RoomState.apply,
        asyncio.Handle._run,
        ManualAlarm.ring,
    )

    def counted_apply(state, record):
        if turn.is_ringing or asyncio.current_task() is not schedule:
            turn.records += 1
            if turn.records > MOST_RECORDS:
                errors.append(AssertionError(f"the event loop was held for over {MOST_RECORDS} records"))
        return apply(state, record)

    def counted_run(handle):
        turn.begin()
        run(handle)

    def counted_ring(alarm):
        turn.begin()
        turn.is_ringing = True
        try:
            ring(alarm)
        finally:
            turn.is_ringing = False

    with (
        patch.object(RoomState, "apply", counted_apply),
        patch.object(asyncio.Handle, "_run", counted_run),
        patch.object(ManualAlarm, "ring", counted_ring),
    ):
        yield
