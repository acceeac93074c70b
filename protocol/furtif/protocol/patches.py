"""A value told as a change to an earlier one. docs/protocol.md specifies the form, under "Light states".

    []                            the earlier value
    [0, a, b]                     a list
    [-3, a, b]                    a list that starts with the earlier one's first three items
    [[7, "move", "x", "y"], a, b] a map of this `type`, or of none, and these keys: shape 7 from now on
    [7, a, b]                     a map of shape 7
    {"y": b}                      the earlier map, with these fields changed

`a` and `b` are patches of what was at the same index or key, and a map's last ones are left out if they
are `[]`. Anything else stands for itself.
"""

from collections.abc import Iterable, Iterator
from itertools import chain, repeat, takewhile
from typing import Any

from ormsgpack import packb

from furtif.protocol.wire import Json

Shape = tuple[str | None, ...]
"""A map's `type`, or None, and then its other keys."""

_LISTS = (list, tuple)
_ABSENT = object()
_WIDE = 16
"""With more keys, naming the fields that changed is shorter than stepping over the others."""


def patch_of(old: Any, new: Any, numbers: dict[Shape, int]) -> Any:
    """`numbers` are those that the reader has been given. New ones are added to it."""
    if old == new and _is_same(old, new):
        return []
    if type(new) is dict:
        return _patch_of_map(old if type(old) is dict else {}, new, numbers)
    if type(new) in _LISTS:
        kept = sum(takewhile(bool, map(_is_same, old, new))) if type(old) in _LISTS else 0
        return [-kept, *map(patch_of, _items_of(old, kept), new[kept:], repeat(numbers))]
    return new


def _patch_of_map(old: Json, new: Json, numbers: dict[Shape, int]) -> Any:
    keys = tuple(new)
    kind = new["type"] if keys[:1] == ("type",) and type(new["type"]) is str else None
    fields = keys if kind is None else keys[1:]
    head: object = numbers.get(shape := (kind, *fields))
    if (head is None or len(keys) > _WIDE) and old and keys == tuple(old):
        parts = ((key, patch_of(old[key], new[key], numbers)) for key in keys)
        return {key: part for key, part in parts if part != []}
    if head is None:
        numbers[shape] = len(numbers) + 1
        head = [numbers[shape], *shape]
    patch = [head, *[patch_of(old.get(key, _ABSENT), new[key], numbers) for key in fields]]
    while patch[-1] == []:
        patch.pop()
    return patch


def _is_same(old: object, new: object) -> bool:
    """`==` alone takes true for 1, and ignores the order of keys."""
    return old is new or (old == new and packb(old) == packb(new))


def _items_of(old: Any, start: int) -> Iterator[Any]:
    return chain(old[start:] if type(old) in _LISTS else (), repeat(_ABSENT))


def patched(old: Any, patch: Any, shapes: dict[int, list[Any]]) -> Any:
    """It shares parts with `old`. `shapes` are those that have been numbered. New ones are added to it."""
    if type(patch) is dict:
        return old | {key: patched(old[key], part, shapes) for key, part in patch.items()}
    if type(patch) is not list:
        return patch
    if not patch:
        return old
    head, *parts = patch
    if type(head) is list:
        shapes[head[0]], head = head[1:], head[0]
    elif head <= 0:
        return [*(old[:-head] if head else ()), *map(patched, _items_of(old, -head), parts, repeat(shapes))]
    kind, *keys = shapes[head]
    earlier, new = old if type(old) is dict else {}, {} if kind is None else {"type": kind}
    for index, key in enumerate(keys):
        new[key] = patched(earlier.get(key), parts[index], shapes) if index < len(parts) else old[key]
    return new


def patches_of(values: Iterable[Json]) -> list[Any]:
    """Each as a patch of the one before."""
    numbers: dict[Shape, int] = {}
    patches, old = [], None
    for value in values:
        patches.append(patch_of(old, value, numbers))
        old = value
    return patches


def values_of(patches: Iterable[Any]) -> list[Json]:
    """Undoes `patches_of`."""
    shapes: dict[int, list[Any]] = {}
    value = None
    return [value := patched(value, patch, shapes) for patch in patches]
