"""The server's registry of games. Each game is a folder of pure rules, views and house bots."""

from collections.abc import Mapping

from furtif.games.interface import Game
from furtif.games.rest import Rest
from furtif.games.royaumes import Royaumes
from furtif.games.royaumes.packs.model import Pack


def games(packs: Mapping[str, Pack] | None = None) -> Mapping[str, Game]:
    """`packs` are offered for 4 Royaumes beside our own."""
    return {game.name: game for game in [Rest(), Royaumes(packs)]}


GAMES = games()
