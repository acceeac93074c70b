"""Adventure packs: their format, and how a file becomes one. The author's guide is docs/packs.md."""

import re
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


def starter() -> str:
    """A pack to start from. Its file has one commented kingdom, which is repeated for the other three."""
    text = shipped("starter").decode()
    kingdom = re.sub(r"(?m)^#.*\n", "", text[text.index("[coeur]") :])
    others = {"trefle": "Trèfle", "carreau": "Carreau", "pique": "Pique"}
    return "\n".join(
        [text, *(kingdom.replace("[coeur", f"[{id}").replace("Cœur", name) for id, name in others.items())]
    )
