"""The sealed choices that their players may still take back."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

MOST_TAKE_BACKS = 10
"""By one seat between two reveals. Each adds to the journal, and sends everybody a state."""


class SealedChoice(NamedTuple):
    """What must be undone in the room, besides the match."""

    prompt: int
    timeouts: int
    """The seat's time-outs in a row, before this choice ended their run."""


@dataclass(slots=True)
class TakeBacks:
    """The choices that players made themselves since the last reveal, and how many each has taken back."""

    choices: dict[int, SealedChoice] = field(default_factory=dict)
    """By seat."""
    _counts: Counter[int] = field(default_factory=Counter)

    def is_spent(self, seat: int) -> bool:
        return self._counts[seat] >= MOST_TAKE_BACKS

    def take(self, seat: int) -> SealedChoice:
        self._counts[seat] += 1
        return self.choices.pop(seat)

    def clear(self) -> None:
        self.choices.clear()
        self._counts.clear()
