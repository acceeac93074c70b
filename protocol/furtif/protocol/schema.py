"""The whole protocol as one JSON Schema."""

from typing import get_args

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from furtif.protocol.errors import ErrorCode
from furtif.protocol.games import GAME_MODELS
from furtif.protocol.messages import MESSAGES
from furtif.protocol.requests import REQUESTS
from furtif.protocol.wire import Json


def schema() -> Json:
    groups: dict[str, list[type[BaseModel]]] = {
        "Request": list(REQUESTS.values()),
        "Message": list(MESSAGES.values()),
    }
    models = [*REQUESTS.values(), *MESSAGES.values(), *(game.options for game in GAME_MODELS.values())]
    references, document = models_json_schema([(model, "validation") for model in models])
    definitions = document["$defs"]
    for name, group in groups.items():
        definitions[name] = {"oneOf": [references[model, "validation"] for model in group]}
    definitions["Error"]["properties"]["code"]["examples"] = list(get_args(ErrorCode))
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Furtif protocol v1",
        "description": "One frame: a client's Request, or a server's Message.",
        "anyOf": [{"$ref": f"#/$defs/{name}"} for name in groups],
        "$defs": definitions,
    }
