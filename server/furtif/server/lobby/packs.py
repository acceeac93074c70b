"""Serves the pack editor. Drafts and files are read in another process: one can take seconds."""

import base64
import logging
from collections.abc import Callable, Mapping
from typing import Any, Literal, NamedTuple

from furtif.games.interface import BroughtPack, Game
from furtif.protocol import requests as q
from furtif.protocol.errors import Refusal
from furtif.protocol.limits import MAX_UPLOAD_BYTES
from furtif.protocol.wire import Json
from furtif.server.runtime.fair_pool import FairPool
from furtif.server.transport.connection import Connection
from furtif.system.workers import WorkerDied, lower_priority

log = logging.getLogger(__name__)

READ_WITHIN = 10.0
"""Seconds after which the worker is killed and replaced."""

_Task = Literal["check_pack", "read_pack", "write_pack", "sample_pack", "play_pack"]


class PackJob(NamedTuple):
    game: type[Game]
    task: _Task
    text: str


class Packs:
    """One worker, started when first needed. Addresses share its time evenly."""

    def __init__(self, games: Mapping[str, Game], may_be_brought: bool) -> None:
        self._games = games
        self.may_be_brought = may_be_brought
        self._pool = FairPool(_set_up, 1)

    async def edit(
        self, connection: Connection, request: q.CheckPack | q.ReadPack | q.WritePack | q.SamplePack
    ) -> Json:
        """The fields of the reply, which has none before the last part."""
        text = "" if isinstance(request, q.SamplePack) else whole_text(connection, request)
        return {} if text is None else dict(await self._run(connection, request.game, request.type, text))

    async def bring(self, connection: Connection, game: str, draft: str) -> BroughtPack:
        if not self.may_be_brought:
            raise Refusal("no_brought_packs", "this server plays only the packs that it offers")
        pack: BroughtPack = await self._run(connection, game, "play_pack", draft)
        return pack

    async def aclose(self) -> None:
        await self._pool.aclose()

    async def _run(self, connection: Connection, game: str, task: _Task, text: str) -> Any:
        if not (game in self._games and self._games[game].editor):
            raise Refusal("unknown_game", "this server has no such game with packs")
        usage = connection.usage
        usage.spend(usage.pack_requests, "requests about packs")
        try:
            job = PackJob(type(self._games[game]), task, text)
            answer = await self._pool.submit(usage.address, job, READ_WITHIN)
        except (WorkerDied, OSError) as error:  # a `TimeoutError` too
            log.error("a pack could not be read (%s)", type(error).__name__)
            raise Refusal("bad_pack", "the server could not read it") from None
        if isinstance(answer, Refusal):
            raise answer
        return answer


def whole_text(connection: Connection, request: q.PackParts) -> str | None:
    """None until the last part has come."""
    parts, connection.pack_parts = connection.pack_parts if request.part else [], []
    if request.part != len(parts):
        raise Refusal("bad_pack", "its parts come in order, from part 0")
    parts.append(request.text.encode())
    if sum(map(len, parts)) > MAX_UPLOAD_BYTES:
        raise Refusal("bad_pack", f"its parts have at most {MAX_UPLOAD_BYTES >> 20} MiB in all")
    if request.last:
        return b"".join(parts).decode()
    connection.pack_parts = parts
    return None


def _set_up() -> Callable[[PackJob], Json | BroughtPack | Refusal]:
    lower_priority()
    return work_on


def work_on(job: PackJob) -> Json | BroughtPack | Refusal:
    """What the worker does."""
    editor = job.game.editor
    assert editor
    try:
        match job.task:
            case "check_pack":
                return editor.check(job.text)
            case "read_pack":
                return editor.read(_file_in(job.text))
            case "write_pack":
                return editor.write(job.text)
            case "sample_pack":
                return editor.sample()
            case "play_pack":
                return editor.bring(job.text)
    except Refusal as refusal:
        return refusal


def _file_in(text: str) -> bytes:
    try:
        return base64.b64decode(text, validate=True)
    except ValueError:
        raise Refusal("bad_pack", "a file is sent in base64") from None
