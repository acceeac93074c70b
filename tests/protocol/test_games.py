"""The registries agree with each other, and each game's description with itself."""

import pickle
from typing import get_args

import pytest
from pydantic import TypeAdapter

from furtif.client import Action, Event, Prompt, View
from furtif.client.games import CLIENT_GAMES
from furtif.games import GAMES
from furtif.games.interface import prompt_of
from furtif.protocol.games import GAME_MODELS
from furtif.protocol.messages import parse_field
from furtif.terminal.games import BOARDS


def test_every_registry_has_every_game():
    assert list(GAME_MODELS) == list(GAMES) == list(CLIENT_GAMES) == list(BOARDS)
    assert [game.options for game in GAMES.values()] == [models.options for models in GAME_MODELS.values()]


@pytest.mark.parametrize("models", GAME_MODELS.values(), ids=GAME_MODELS)
def test_the_public_types_cover_the_game(models):
    covered = TypeAdapter(tuple[Action, Event, View]).json_schema()["$defs"]
    for model in (*get_args(models.action), *get_args(models.event), models.view):
        assert model.__name__ in covered
    assert issubclass(Prompt, models.prompt_fields)


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_every_choice_is_valid_and_the_default_is_one(game):
    for name, values in game.offer()["choices"].items():
        assert getattr(game.options(), name) in values
        for value in values:
            assert getattr(game.options.model_validate({name: value}), name) == value


@pytest.mark.parametrize("game", GAMES.values(), ids=GAMES)
def test_a_prompt_is_the_same_whether_or_not_its_game_is_known(game):
    match, _ = game.deal(2, game.options(), "seed", 1, game.material(game.options()))
    fields = prompt_of(match, min(match.decisions)) | {"id": 1, "ms_left": None, "starts_in": 0}
    prompt = parse_field(game.name, "prompt", fields)
    assert prompt == Prompt.model_validate(fields) == pickle.loads(pickle.dumps(prompt))
