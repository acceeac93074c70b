"""Reads and verifies replay files in another process: a file of 1 MiB can take seconds."""

import logging
import pickle
from collections.abc import Callable, Mapping
from typing import NamedTuple

from furtif.games import replaying
from furtif.games.interface import Game
from furtif.protocol.errors import Refusal
from furtif.protocol.replay import BadReplay, Replay, read_replay, write_replay
from furtif.server.clock import in_turns
from furtif.server.runtime.fair_pool import FairPool
from furtif.system.workers import WorkerDied, lower_priority

log = logging.getLogger(__name__)

VERIFY_WITHIN = 60.0
"""Seconds after which the worker is killed and replaced."""
_INPUTS_A_PIECE = 25


class VerifiedReplay(NamedTuple):
    replay: Replay
    file: str
    """With its pack."""


class _Job(NamedTuple):
    games: Mapping[str, type[Game]]
    data: bytes
    material: str


class _Pieces(NamedTuple):
    """Unpickling holds the interpreter's lock, so a long replay comes back a piece at a time."""

    without_inputs: Replay
    pickled_inputs: list[bytes]
    file: str


class Verifier:
    """One worker, started when first needed. Addresses share its time evenly."""

    def __init__(self, games: Mapping[str, Game]) -> None:
        self._games = {name: type(game) for name, game in games.items()}
        self._pool = FairPool(_set_up, 1)

    async def verified(self, address: str, data: bytes, material: str = "") -> VerifiedReplay:
        """`material` is for a file that names a pack and does not hold it. Raises `Refusal`."""
        try:
            answer = await self._pool.submit(address, _Job(self._games, data, material), VERIFY_WITHIN)
        except (WorkerDied, OSError) as error:  # a `TimeoutError` too
            log.error("a replay could not be verified (%s)", type(error).__name__)
            answer = "the server could not verify it"
        if isinstance(answer, str):
            raise Refusal("bad_replay", answer)
        inputs = [each async for piece in in_turns(answer.pickled_inputs) for each in pickle.loads(piece)]
        return VerifiedReplay(answer.without_inputs.model_copy(update={"inputs": inputs}), answer.file)

    async def aclose(self) -> None:
        await self._pool.aclose()


def _set_up() -> Callable[[_Job], _Pieces | str]:
    lower_priority()
    return verify_file


def verify_file(job: _Job) -> _Pieces | str:
    """What the worker does. A string says why the file is refused."""
    try:
        replay = read_replay(job.data)
        replay = replay.model_copy(update={"material_text": replay.material_text or job.material})
        replaying.verify({name: game() for name, game in job.games.items()}, replay)
    except BadReplay as error:
        return str(error)
    starts = range(0, len(replay.inputs), _INPUTS_A_PIECE)
    return _Pieces(
        replay.model_copy(update={"inputs": []}),
        [pickle.dumps(replay.inputs[start : start + _INPUTS_A_PIECE]) for start in starts],
        write_replay(replay.model_dump(exclude={"material_text"}), replay.material_text),
    )
