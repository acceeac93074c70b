"""Notices that an entrant was edited, so that a tournament does not mix the games of two versions."""

import hashlib
import os
import re
from contextlib import suppress
from pathlib import Path

from furtif.bots.arena.series import Entrant
from furtif.bots.program import Program

_IMPORT_LINE = re.compile(r"^.*\b(?:import|require|from)\b.*$", re.MULTILINE)
_LONGEST_SOURCE = 1 << 20
_SOURCES = (".py", ".js", ".mjs", ".cjs", ".ts")


def fingerprint(entrant: Entrant) -> str:
    """A hash of the files that its command names, and of the source beside them that they import.

    Other files are left out, since a bot may write in them as it plays.
    """
    if isinstance(entrant, str):
        return ""
    words = entrant.words if isinstance(entrant, Program) else [str(entrant.path)]
    files, digest = list(map(Path, filter(os.path.isfile, words))), hashlib.sha256()
    for path in files:  # the list grows meanwhile
        with suppress(OSError), path.open("rb") as file:  # loading it tells what is wrong
            digest.update(hashlib.file_digest(file, "sha256").digest())
            files += [each for each in _imported_by(path) if each not in files]
    return digest.hexdigest()


def _imported_by(path: Path) -> list[Path]:
    """The modules and packages in its folder whose names stand on one of its import lines."""
    if path.suffix not in _SOURCES or path.stat().st_size > _LONGEST_SOURCE:
        return []
    lines = _IMPORT_LINE.findall(path.read_text("utf-8", errors="replace"))
    words = set(re.findall(r"[\w-]+", " ".join(lines)))
    named = [each for each in path.parent.iterdir() if each.stem in words]
    found = [file for each in named for file in (each.rglob("*") if each.is_dir() else [each])]
    return sorted(file for file in found if file.suffix in _SOURCES and file.is_file())
