import pytest

from furtif.client.games import CLIENT_GAMES
from furtif.games import GAMES
from furtif.protocol.games import GAME_MODELS
from tests.third_game.models import MODELS
from tests.third_game.rules import Dare
from tests.third_game.sdk import DareClient


@pytest.fixture(autouse=True)
def registered(monkeypatch):
    """All that the product is told of Dare: one entry in each registry."""
    monkeypatch.setitem(GAME_MODELS, "dare", MODELS)
    monkeypatch.setitem(GAMES, "dare", Dare())
    monkeypatch.setitem(CLIENT_GAMES, "dare", DareClient)
