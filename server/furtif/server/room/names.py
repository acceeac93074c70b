"""Tells apart names that look alike, with a tag from the player's id: `Ana` and `Ana #9f2c`."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import count

from disarm import skeleton_key

from furtif.protocol.limits import MAX_NAME
from furtif.protocol.text import BLANKS, is_blank


def looks_taken(name: str, others: Iterable[str]) -> bool:
    looks = _looks(name)
    return any(looks & _looks(other) for other in others)


def told_apart(name: str, player: str, others: Iterable[str]) -> str:
    """The name, tagged if it looks like one of the others. So is a blank one, which a store may hold."""
    others, shown = list(others), "" if is_blank(name) else name
    if shown and not looks_taken(shown, others):
        return shown
    # Somebody may have typed the tagged name itself.
    tags = (f" #{player[:4]}{attempt or ''}" for attempt in count())
    tagged = ((shown[: MAX_NAME - len(tag)].rstrip() + tag).lstrip() for tag in tags)
    return next(each for each in tagged if not looks_taken(each, others))


def all_told_apart(shown: Sequence[tuple[str, str | None]]) -> list[str]:
    """For a list whose order changes, all the names that look alike are tagged, but those with no player."""
    typed = [name for name, _ in shown]
    names, counts = list(typed), Counter(look for name in typed for look in _looks(name))
    for index, (name, player) in enumerate(shown):
        if player and (is_blank(name) or any(counts[look] > 1 for look in _looks(name))):
            names[index] = told_apart(name, player, [*typed[:index], *typed[index + 1 :], *names[:index]])
    return names


@lru_cache(maxsize=4096)
def _looks(name: str) -> frozenset[str]:
    """Its skeletons (Unicode TR39). As typed, `Ian` matches `lan`; in lower case, it matches `ian`."""
    forms = name, name.casefold(), "".join(each for each in name if each not in BLANKS)
    return frozenset(skeleton_key(form, digit_policy="tr39") for form in forms)
