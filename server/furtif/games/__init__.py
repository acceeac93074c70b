"""The games: pure rules, views and house bots. A new game is a new folder and a line here."""

from collections.abc import Mapping

from furtif.games.interface import Game
from furtif.games.rest import Rest

GAMES: Mapping[str, Game] = {game.name: game for game in [Rest()]}
