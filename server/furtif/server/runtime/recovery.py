"""Rebuilds a room's state from its journal."""

import sys
from collections.abc import Callable, Mapping

from furtif.games.interface import Game
from furtif.protocol.deals import hash_of
from furtif.server.clock import in_turns
from furtif.server.room import records
from furtif.server.room.state import JournalMismatch, RoomState
from furtif.server.store.queries import Store


async def recover(
    games: Mapping[str, Game],
    store: Store,
    code: str,
    on_result: Callable[[RoomState, float], None] | None = None,
) -> RoomState:
    """`on_result` is called as each match ends, with the time at which it did."""
    state = RoomState(games)
    async for entry in in_turns(await store.journal(code)):
        record = records.decode(entry.record)
        digest = record.material if isinstance(record, records.NamesMaterial) else None
        if digest and digest not in state.materials:
            text = await store.material(digest)
            if text is None or hash_of(text) != digest:
                raise JournalMismatch("a match's material is missing or changed")
            state.materials[digest] = sys.intern(text)  # one copy, however many rooms play it
        if entry.number != state.length + 1:
            raise JournalMismatch(f"record {state.length + 1} is missing")
        if state.apply(record) and on_result and state.status == "over":
            on_result(state, entry.unix_time)
    return state
