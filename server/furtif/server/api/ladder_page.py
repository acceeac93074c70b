"""`/ladder.json`: the ladder for a spreadsheet, a projector or `furtif ladder`, with no player needed."""

import json
from http import HTTPStatus
from urllib.parse import parse_qsl

from pydantic import ValidationError
from websockets import Request, Response

from furtif.protocol import requests as q
from furtif.protocol.errors import first_problem
from furtif.server.lobby.ladder import Ladder
from furtif.server.transport.addresses import AddressUsage
from furtif.server.transport.static_files import json_file, plain


async def ladder_page(ladder: Ladder, usage: AddressUsage, request: Request, query: str) -> Response:
    given = {name: value for name, value in parse_qsl(query) if name in ("game", "only")}
    try:
        asked = q.Ladder.model_validate({"type": "ladder", "id": 0, **given})
    except ValidationError as error:
        return plain(request, HTTPStatus.BAD_REQUEST, first_problem(error))
    ladder.need_one_for(asked.game)
    page = {
        "game": asked.game,
        "only": asked.only,
        "ladder": await ladder.rows(usage, asked.game, asked.only),
    }
    return json_file(request, json.dumps(page, ensure_ascii=False))
