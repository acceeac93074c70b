"""The terminal's registry of games."""

from collections.abc import Callable

from furtif.terminal.games.interface import Board, BoardContext
from furtif.terminal.games.rest.board import RestBoard
from furtif.terminal.games.royaumes.board import RoyaumesBoard

BOARDS: dict[str, Callable[[BoardContext], Board]] = {"rest": RestBoard, "royaumes": RoyaumesBoard}
