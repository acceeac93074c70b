"""A cache that is bounded by the size of its values, not by their number."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Generic, TypeVar

K = TypeVar("K")
V = TypeVar("V")


class SizedCache(Generic[K, V]):
    """It drops what was used longest ago, and always keeps its newest value."""

    def __init__(self, most: int, size_of: Callable[[V], int]) -> None:
        self._free, self._size_of = most, size_of
        self._values = OrderedDict[K, V]()

    def get(self, key: K) -> V | None:
        if key in self._values:
            self._values.move_to_end(key)
        return self._values.get(key)

    def add(self, key: K, value: V) -> V:
        """The key must not be there yet."""
        self._values[key] = value
        self._free -= self._size_of(value)
        while self._free < 0 and len(self._values) > 1:
            self._free += self._size_of(self._values.popitem(last=False)[1])
        return value
