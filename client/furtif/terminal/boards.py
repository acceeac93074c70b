"""Each game's board."""

from collections.abc import Callable

from furtif.terminal.board import Board, Seating
from furtif.terminal.rest.board import RestBoard
from furtif.terminal.royaumes.board import RoyaumesBoard

BOARDS: dict[str, Callable[[Seating], Board]] = {"rest": RestBoard, "royaumes": RoyaumesBoard}
