"""The protocol's registry of games. No other shared module of the protocol imports a game."""

from typing import Annotated

from furtif.protocol import drafts, rest, royaumes
from furtif.protocol.events import RoomEvent
from furtif.protocol.options import GameModels
from furtif.protocol.wire import BY_GAME, BY_TYPE, KNOWN_FIRST, Unknown, UnknownView

GAME_MODELS: dict[str, GameModels] = {"rest": rest.MODELS, "royaumes": royaumes.MODELS}
DEFAULT_GAME = "rest"

# The same games as types: for annotations, for the JSON Schema, and for parsing when the game is not known.
Action = Annotated[Annotated[rest.RestAction | royaumes.RoyaumesAction, BY_TYPE] | Unknown, KNOWN_FIRST]
Event = Annotated[
    Annotated[rest.RestEvent | royaumes.RoyaumesEvent | RoomEvent, BY_TYPE] | Unknown, KNOWN_FIRST
]
View = Annotated[Annotated[rest.RestView | royaumes.RoyaumesView, BY_GAME] | UnknownView, KNOWN_FIRST]
PackOffer = royaumes.PackOffer
PackPreview = drafts.PackPreview
PackProblem = drafts.PackProblem


class PromptFields(rest.RestPromptFields, royaumes.RoyaumesPromptFields):
    """The fields that games add to a prompt."""
