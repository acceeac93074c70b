"""Names for entrants: short, safe to show, and no two alike."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from disarm import skeleton_key

from furtif.bots.arena.series import Entrant
from furtif.bots.loading import BotFile
from furtif.bots.program import Program
from furtif.protocol.limits import MAX_NAME
from furtif.protocol.text import is_blank

_SAYS_NOTHING = {"bot", "mybot", "main", "index", "player", "agent"}


def as_typed(entrant: Entrant) -> str:
    if isinstance(entrant, BotFile):
        return f"{entrant.path}:{entrant.pick}" if entrant.pick else str(entrant.path)
    return f"exec:{entrant}" if isinstance(entrant, Program) else entrant


def distinct_names(entrants: Sequence[Entrant]) -> list[str]:
    """Each takes its next longer name while another looks the same. Those that run out are numbered."""
    paths = {each.path for each in entrants if not isinstance(each, str)}
    choices = {each: [_showable(name) for name in _choices(each, paths)] for each in entrants}
    while True:
        taken = Counter(_look(names[0]) for names in choices.values())
        clashing = [names for names in choices.values() if taken[_look(names[0])] > 1 and names[1:]]
        if not clashing:
            return _numbered([choices[each][0] for each in entrants])
        for names in clashing:
            del names[0]


def _choices(entrant: Entrant, paths: set[Path]) -> list[str]:
    """Best first. `paths` are those of all the entrants."""
    if isinstance(entrant, str):
        return [entrant]
    path, pick = entrant.path, f":{entrant.pick}" if isinstance(entrant, BotFile) and entrant.pick else ""
    folders = [part for part in path.parent.parts if part not in (path.anchor, "..")]
    ends = ["/".join(folders[start:]) for start in reversed(range(len(folders)))]
    names = [path.stem, *(f"{end}/{path.stem}" for end in ends), path.name]
    is_usual = sum(each.stem == path.stem for each in paths) > max(1, len(paths) / 2)
    has_own_folder = sum(each.parent == path.parent for each in paths) == 1
    if has_own_folder and (is_usual or path.stem.lower() in _SAYS_NOTHING):
        names = ends + names
    with_arguments = [" ".join([path.name, *entrant.words[2:]])] if isinstance(entrant, Program) else []
    return [name + pick for name in names] + with_arguments


def _showable(name: str) -> str:
    composed = unicodedata.normalize("NFC", " ".join(name.split()))  # macOS may store é as two characters
    shown = "".join(each if each.isprintable() else "?" for each in composed)
    if len(shown) > MAX_NAME:  # a student's name may be at either end
        shown = f"{shown[: MAX_NAME // 2]}…{shown[1 - MAX_NAME // 2 :]}"
    return "?" if is_blank(shown) else shown


def _look(name: str) -> str:
    """The same for names that a reader could mistake for each other."""
    return skeleton_key(name.casefold(), digit_policy="tr39")


def _numbered(names: list[str]) -> list[str]:
    taken, numbered = Counter(map(_look, names)), []
    repeated = {look for look, count in taken.items() if count > 1}
    for name in names:
        tags = (f" #{number}" for number in range(1, len(names) + 1))
        tagged = (name[: MAX_NAME - len(tag)] + tag for tag in tags)
        numbered.append(
            next(each for each in tagged if not taken[_look(each)]) if _look(name) in repeated else name
        )
        taken[_look(numbered[-1])] += 1
    return numbered
