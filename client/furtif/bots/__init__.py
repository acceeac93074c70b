"""Loads bot files, and has them play: in a local arena, or on a server. docs/bots.md is the guide.

`imagine` and `World` are public. They load the games' rules, so they are imported on first use.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from furtif.bots.forward_model import World, imagine

__all__ = ["World", "imagine"]


def __getattr__(name: str) -> object:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from furtif.bots import forward_model

    return getattr(forward_model, name)
