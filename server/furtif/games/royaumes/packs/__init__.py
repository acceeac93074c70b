"""Adventure packs: their format, and how a file becomes one. The author's guide is docs/packs.md."""

from functools import cache
from importlib.resources import files

from furtif.games.royaumes.packs.model import Pack
from furtif.games.royaumes.packs.reading import read_pack
from furtif.protocol.royaumes import OWN_PACK


def shipped(name: str) -> bytes:
    return (files(__name__) / f"{name}.toml").read_bytes()


@cache
def own_pack() -> Pack:
    return read_pack(shipped(OWN_PACK))[0]


def starter(language: str = "en") -> str:
    """A short, commented pack to start from."""
    return shipped("starter_fr" if language == "fr" else "starter").decode()
