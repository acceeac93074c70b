"""Dare on the wire. Its `move` and `moved` have the same `type` as REST's, and its `move` a `card` too."""

from typing import Literal

from furtif.protocol.options import GameModels, RoomOptions
from furtif.protocol.wire import Outgoing


class DareOptions(RoomOptions):
    hand: int = 2
    rated: bool = False

    choices = RoomOptions.choices | {"hand": [2, 3]}


class Stake(Outgoing):
    type: Literal["stake"] = "stake"
    coins: int


class DareMove(Outgoing):
    type: Literal["move"] = "move"
    card: str
    doubled: bool


class Gain(Outgoing):
    points: int


class DarePromptFields(Outgoing):
    gains: list[Gain]


class DareMoved(Outgoing):
    type: Literal["moved"]
    seat: int
    card: str


class DareView(Outgoing):
    game: Literal["dare"]
    staked: list[int]
    hand: list[str]


MODELS = GameModels(DareOptions, Stake | DareMove, DareMoved, DareView, DarePromptFields)
