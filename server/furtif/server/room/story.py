"""The events of the current match, kept so that a client can be told them again."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from operator import itemgetter

import ormsgpack

from furtif.games.interface import Event
from furtif.protocol.wire import Json

STEPS_A_PAGE = 100


@dataclass
class Story:
    """Each step is packed, since as objects the events would take more memory than the rest of a room."""

    _game: str
    _steps: list[tuple[int, int | None, bytes]] = field(default_factory=list)

    def add(self, seq: int, events: Sequence[Event], stand_in: int | None) -> None:
        if events or stand_in is not None:
            packed = ormsgpack.packb([(each.public, each.secret, each.witnesses) for each in events])
            self._steps.append((seq, stand_in, packed))

    def page(self, seat: int | None, after: int) -> Json:
        """The steps that follow that `seq`, as the seat saw them."""
        first = bisect_right(self._steps, after, key=itemgetter(0))
        steps = [
            {
                "seq": seq,
                "game": self._game,
                "events": [Event(*each).seen_by(seat) for each in ormsgpack.unpackb(packed)],
                "stand_in": stand_in,
            }
            for seq, stand_in, packed in self._steps[first : first + STEPS_A_PAGE]
        ]
        return {"story": steps, "more": first + STEPS_A_PAGE < len(self._steps)}
