"""Randomness that any language can reproduce: SHA-256 in counter mode, and an unbiased shuffle.

Journals depend on every bit of this file's output, so it can never change.
"""

import hashlib
import struct
from dataclasses import dataclass
from typing import Self, TypeVar

T = TypeVar("T")

_WORDS = struct.Struct(">8I")
_WORD_RANGE = 1 << 32


@dataclass(slots=True)
class Stream:
    """Block `i` is SHA-256 of `"{seed}:{purpose}:{i}"`, read as eight big-endian 32-bit words."""

    seed: str
    purpose: str
    used: int = 0
    _block: tuple[int, ...] = ()

    def copy(self) -> Self:
        return type(self)(self.seed, self.purpose, self.used, self._block)

    def word(self) -> int:
        block, index = divmod(self.used, 8)
        if index == 0:
            digest = hashlib.sha256(f"{self.seed}:{self.purpose}:{block}".encode()).digest()
            self._block = _WORDS.unpack(digest)
        self.used += 1
        return self._block[index]

    def below(self, bound: int) -> int:
        """A number in `range(bound)`. Words past the last whole multiple would favour low ones."""
        limit = _WORD_RANGE - _WORD_RANGE % bound
        while (word := self.word()) >= limit:
            pass
        return word % bound

    def shuffle(self, items: list[T]) -> None:
        """Fisher-Yates, from the last item down."""
        for last in range(len(items) - 1, 0, -1):
            other = self.below(last + 1)
            items[last], items[other] = items[other], items[last]
