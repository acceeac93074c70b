"""Packs on disk."""

import sys
from collections.abc import Sequence
from pathlib import Path

from furtif.games.royaumes.packs.model import Pack
from furtif.games.royaumes.packs.problems import PackError, Problem, problem
from furtif.games.royaumes.packs.reading import MAX_PACK_BYTES, read_pack
from furtif.games.royaumes.packs.spelling import folded
from furtif.protocol.royaumes import OWN_PACK
from furtif.system.failure import Failure
from furtif.texts import Texts

MOST_PACKS = 50


def load(path: Path) -> tuple[Pack, list[Problem]]:
    """As `read_pack`."""
    try:
        with path.open("rb") as file:
            return read_pack(file.read(MAX_PACK_BYTES + 1))
    except OSError as error:
        raise PackError([problem((), "unreadable", why=str(error.strerror))]) from None


def pack_id(path: Path) -> str:
    stem = path.stem.replace("'", "").replace("’", "")
    name = "".join(each for each in folded(stem) if each.isalnum() or each == "_")[:56]
    return f"{name}_file" if name in (OWN_PACK, "") else name


def load_one(path: Path | None, language: str = "en") -> dict[str, Pack]:
    """The pack of a `--pack` flag, if there is one, by its id."""
    if path is None:
        return {}
    try:
        return {pack_id(path): load(path)[0]}
    except PackError as error:
        raise Failure(_first_of(error.problems, path, language)) from None


def _first_of(listed: Sequence[Problem], path: Path, language: str = "en") -> str:
    more = f" ({Texts(language)('pack.more', count=len(listed) - 1)})" if len(listed) > 1 else ""
    return f"{path}: {listed[0].told(language)}{more}"


def load_folder(folder: Path) -> dict[str, Pack]:
    """A pack that cannot be played is left out with a line, and stops nothing."""
    try:
        paths = sorted(path for path in folder.iterdir() if path.suffix.lower() == ".toml")
    except OSError as error:
        raise Failure(f"cannot read the packs folder {folder}: {error.strerror}") from None
    packs: dict[str, Pack] = {}
    for path in (path for path in paths if not path.name.startswith(".")):
        try:
            if pack_id(path) in packs or len(packs) == MOST_PACKS:
                raise PackError([problem((), "too_many_packs", most=MOST_PACKS)])
            packs[pack_id(path)], problems = load(path)
            if flaws := [each for each in problems if each.severity == "flaw"]:
                print(f"furtif: offering a pack with a flaw: {_first_of(flaws, path)}", file=sys.stderr)
        except PackError as error:
            print(f"furtif: leaving out {_first_of(error.problems, path)}", file=sys.stderr)
    return packs
