"""Keeps a tunnel open: starts its program, checks its link, and starts again when it fails."""

import asyncio
import logging
import shutil
import time
from collections.abc import Callable
from pathlib import Path

from furtif.protocol.wire import TunnelStatus
from furtif.server.tunnel import program
from furtif.server.tunnel.carrier import Carrier, TunnelFailed
from furtif.server.tunnel.cloudflared import Cloudflared
from furtif.server.tunnel.link_check import check_link
from furtif.server.tunnel.localhost_run import LocalhostRun
from furtif.server.tunnel.settings import Cause, Report, TunnelSettings

log = logging.getLogger(__name__)

CARRIERS: tuple[type[Carrier], ...] = (Cloudflared, LocalhostRun)
"""The preferred one first."""
FAILED_CHECKS = 3
"""In a row, before anything is made of them."""
_MOST_DOUBLINGS = 4


class Tunnel:
    """The tunnel to one loopback port. `publish` is given its status and its link whenever they change."""

    def __init__(
        self, settings: TunnelSettings, port: int, publish: Callable[[TunnelStatus, str | None], None]
    ) -> None:
        self.port = port
        self._settings, self._timings, self._publish = settings, settings.timings, publish
        self._report = settings.report
        self._task: asyncio.Task[None] | None = None
        self._program, self._service = "", ""
        self._last_link = ""
        self._open_since: float | None = None
        self._told: set[Cause] = set()
        """Since the last link. A retry that fails in the same way is not reported again."""
        publish("opening", None)

    def start(self) -> None:
        self._task = asyncio.create_task(self._keep_open())

    async def aclose(self) -> None:
        task, self._task = self._task, None
        if task:
            task.cancel()
            await asyncio.wait([task])

    async def _keep_open(self) -> None:
        timings, failures = self._timings, 0
        while True:
            try:
                await self._run_once()
            except* TunnelFailed as group:
                failure = next(each for each in group.exceptions if isinstance(each, TunnelFailed))
            except* Exception:
                log.exception("the tunnel is closed by a bug")
                failure = TunnelFailed("failed")
            if self._task is None:  # before Python 3.13, a failure can take the place of the cancellation
                return
            self._publish("down", None)
            if failure.cause not in self._told:
                self._told.add(failure.cause)
                self._report(Report(failure.cause, self._program, self._service, detail=failure.detail))
            if self._open_since is not None and time.monotonic() - self._open_since > timings.steady_after:
                failures = 0
            self._open_since = None
            is_refusal = failure.cause in ("refused", "busy", "wrong_key")
            first_wait = timings.first_retry_if_refused if is_refusal else timings.first_retry
            await asyncio.sleep(first_wait * 2 ** min(failures, _MOST_DOUBLINGS))
            failures += 1

    async def _run_once(self) -> None:
        """Ends by raising `TunnelFailed`."""
        path, carrier = self._find_program()
        folder = self._settings.folder
        try:
            folder.mkdir(0o700, parents=True, exist_ok=True)
            command = [path, *carrier.prepare(folder, self.port)]
            with program.running(command, folder, carrier.take_line, carrier.take_end):
                await self._follow(carrier)
        except OSError as error:
            raise TunnelFailed("failed", str(error)) from None

    def _find_program(self) -> tuple[str, Carrier]:
        """At each try, so that one that is installed meanwhile is found."""
        allowed = [each for each in CARRIERS if self._settings.via in (None, each.PROGRAM)]
        for kind in allowed:
            if path := shutil.which(kind.PROGRAM):
                is_new = self._service != kind.SERVICE
                self._program, self._service = kind.PROGRAM, kind.SERVICE
                if is_new:
                    self._told.clear()
                    self._report(Report("opening", self._program, self._service))
                return str(Path(path).absolute()), kind(self._timings)
        self._program, self._service = " or ".join(each.PROGRAM for each in allowed), ""
        raise TunnelFailed("no_program")

    async def _follow(self, carrier: Carrier) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(carrier.watch())
            try:
                async with asyncio.timeout(self._timings.open_within):
                    await carrier.link_after("")
            except TimeoutError:
                carrier.take_end()
            link = await carrier.link_after("")
            self._open_since = time.monotonic()
            while True:
                self._take_link(link)
                checking = tasks.create_task(self._keep_checking(link))
                await asyncio.sleep(self._timings.poll)  # however fast the service changes the name
                link = await carrier.link_after(link)
                checking.cancel()

    def _take_link(self, link: str) -> None:
        has_moved = self._last_link not in ("", link)
        self._last_link = link
        self._told.clear()
        self._publish("open", link)
        self._report(Report("moved" if has_moved else "opened", self._program, self._service, link))

    async def _keep_checking(self, link: str) -> None:
        """A link that never worked from here is left open, since it may work from elsewhere."""
        timings, told, has_worked, failures = self._timings, "", False, 0
        while True:
            check = await check_link(link, timings.answer_within)
            failures = 0 if check.what == "checked" else failures + 1
            has_worked = has_worked or not failures
            if failures >= FAILED_CHECKS and has_worked and check.has_no_tunnel:
                raise TunnelFailed("died")
            is_sure = not 0 < failures < FAILED_CHECKS
            if is_sure and check.what != told:
                told = check.what
                self._report(Report(check.what, self._program, self._service, link, check.detail))
            await asyncio.sleep(timings.check_every if is_sure else timings.check_again)
