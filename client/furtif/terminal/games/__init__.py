"""Each game's board."""

from collections.abc import Callable

from furtif.terminal.games.interface import Board, Seating
from furtif.terminal.games.rest.board import RestBoard
from furtif.terminal.games.royaumes.board import RoyaumesBoard

BOARDS: dict[str, Callable[[Seating], Board]] = {"rest": RestBoard, "royaumes": RoyaumesBoard}
