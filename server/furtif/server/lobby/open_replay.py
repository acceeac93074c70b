"""A replay that is being watched."""

from collections.abc import Mapping
from itertools import chain, islice

from furtif.games import replaying
from furtif.games.interface import Event, Game, Match
from furtif.protocol.patches import patches_of
from furtif.protocol.wire import Json
from furtif.server.clock import in_turns
from furtif.server.lobby.verifier import VerifiedReplay

FRAMES_AT_ONCE = 20


class OpenReplay:
    """A verified replay, with a copy of its match at each page's start: no page is played from the deal."""

    def __init__(self, games: Mapping[str, Game], verified: VerifiedReplay) -> None:
        self._games = games
        self.replay, self.file = verified
        self._bookmarks: list[tuple[Match, list[Event]]] = []
        """As far as anybody has watched."""

    async def page(self, seat: int | None, start: int) -> list[object]:
        """The frames from that step on, as patches."""
        replay, bookmarks, frames = self.replay, self._bookmarks, list[Json]()
        if not bookmarks:
            bookmarks.append(next(replaying.steps(self._games, replay)))
        nearest = min(start // FRAMES_AT_ONCE, len(bookmarks) - 1)
        first, end = nearest * FRAMES_AT_ONCE, start + FRAMES_AT_ONCE
        later = replaying.steps_after(self._games, replay, first, bookmarks[nearest][0].copy())
        steps = enumerate(chain([bookmarks[nearest]], islice(later, end - first)), first)
        async for number, (match, events) in in_turns(steps):
            if number == len(bookmarks) * FRAMES_AT_ONCE:
                bookmarks.append((match.copy(), events))
            if start <= number < end:
                frames.append(replaying.frame(match, events, seat, len(replay.seats)))
        return patches_of(frames)
