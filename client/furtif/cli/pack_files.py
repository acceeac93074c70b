"""Packs on disk."""

import sys
from collections.abc import Sequence
from pathlib import Path

from furtif.games.royaumes.packs.model import Pack
from furtif.games.royaumes.packs.problems import PackError, Problem, folded
from furtif.games.royaumes.packs.reading import MAX_PACK_BYTES, read_pack
from furtif.protocol.royaumes import OWN_PACK
from furtif.system.failure import Failure

MOST_PACKS = 50


def load(path: Path) -> tuple[Pack, list[Problem]]:
    """As `read_pack`."""
    try:
        with path.open("rb") as file:
            return read_pack(file.read(MAX_PACK_BYTES + 1))
    except OSError as error:
        raise PackError([Problem((), f"cannot be read: {error.strerror}")]) from None


def pack_id(path: Path) -> str:
    name = "".join(each for each in folded(path.stem) if each.isalnum() or each == "_")[:56]
    return f"{name}_file" if name in (OWN_PACK, "") else name


def load_one(path: Path | None) -> dict[str, Pack]:
    """The pack of a `--pack` flag, if there is one, by its id."""
    if path is None:
        return {}
    try:
        return {pack_id(path): load(path)[0]}
    except PackError as error:
        raise Failure(_first_of(error.problems, path)) from None


def _first_of(listed: Sequence[Problem], path: Path) -> str:
    more = f" (and {len(listed) - 1} more: run furtif pack check)" if len(listed) > 1 else ""
    return f"{path}: {listed[0]}{more}"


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
                cause = f"a server offers {MOST_PACKS} packs at most, each under a name of its own"
                raise PackError([Problem((), cause)])
            packs[pack_id(path)], flaws = load(path)
            if flaws:
                print(f"furtif: offering a pack with a flaw: {_first_of(flaws, path)}", file=sys.stderr)
        except PackError as error:
            print(f"furtif: leaving out {_first_of(error.problems, path)}", file=sys.stderr)
    return packs
