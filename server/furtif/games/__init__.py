"""The games: pure rules, views and house bots. A new game is a new folder and a line here."""

from collections.abc import Mapping

from furtif.games.interface import Game
from furtif.games.rest import Rest
from furtif.games.royaumes import Royaumes
from furtif.games.royaumes.packs.model import Pack


def games(packs: Mapping[str, Pack] | None = None) -> Mapping[str, Game]:
    """`packs` are offered for 4 Royaumes beside our own."""
    hosted: list[Game] = [Rest(), Royaumes(packs)]
    return {game.name: game for game in hosted}


GAMES = games()
