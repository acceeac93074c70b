"""The `hard` house bot."""

from collections.abc import Callable, Sequence
from random import Random

from furtif.games.rest import bot
from furtif.protocol.wire import Json


def choose(
    view: Json,
    prompt: Json,
    events: Sequence[Json],
    options: Json,
    rng: Random,
    out_of_time: Callable[[], bool],
) -> Json:
    return bot.choose(view, prompt["kind"], prompt["legal"], rng)
