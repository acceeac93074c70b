"""The SDK's registry of games. A game that is not here is played with the defaults of `ClientGame`."""

from furtif.client.games.interface import ClientGame
from furtif.client.games.rest import Rest
from furtif.client.games.royaumes import Royaumes

CLIENT_GAMES: dict[str, type[ClientGame]] = {"rest": Rest, "royaumes": Royaumes}
