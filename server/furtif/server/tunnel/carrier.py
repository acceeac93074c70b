"""What the tunnel services have in common. All that their programs print is untrusted text."""

import asyncio
import re
from abc import ABC, abstractmethod
from collections import deque
from pathlib import Path
from typing import ClassVar

from furtif.server.tunnel.settings import Cause, Timings, Via

MAX_DETAIL = 160
_HOST_NAME = re.compile(r"(?=.{,253}\Z)([a-z0-9]([a-z0-9-]{,61}[a-z0-9])?\.)+[a-z]{2,63}")
_LONGEST_KEPT, _LINES_KEPT = 1000, 10


class TunnelFailed(Exception):
    def __init__(self, cause: Cause, detail: str = "") -> None:
        super().__init__(cause)
        self.cause, self.detail = cause, quoted(detail)


def quoted(text: str) -> str:
    """One short line of plain ASCII, with nothing that could be taken for the link to share."""
    text = re.sub(r"\x1b\[[0-9;?]*[a-zA-Z]", "", text[:_LONGEST_KEPT])
    text = " ".join(re.sub(r"\w*:/+", "", re.sub("[^ -~]", " ", text)).split())
    return text if len(text) <= MAX_DETAIL else f"{text[: MAX_DETAIL - 3]}..."


class Carrier(ABC):
    """One run of a tunnel service's program: how to start it, and what its output means."""

    PROGRAM: ClassVar[Via]
    SERVICE: ClassVar[str]
    SYMPTOMS: ClassVar[dict[Cause, str]]
    """Patterns for the last lines of a program that opened no tunnel. The first that is found wins."""

    def __init__(self, timings: Timings) -> None:
        self._timings = timings
        self._last_lines = deque[str](maxlen=_LINES_KEPT)
        self._link = ""
        self._failure: TunnelFailed | None = None
        self._has_news = asyncio.Event()

    @abstractmethod
    def prepare(self, folder: Path, port: int) -> list[str]:
        """Writes its files in the folder where it will run, and returns its arguments."""

    @abstractmethod
    def _read(self, line: str) -> None: ...

    async def watch(self) -> None:  # noqa: B027
        """Runs beside the program, for a service whose output does not tell all."""

    def take_line(self, line: str) -> None:
        if line := line.strip():
            self._last_lines.append(line[:_LONGEST_KEPT])
            self._read(line)

    def take_end(self) -> None:
        """The program has ended, or has taken too long to open a tunnel."""
        lines = list(reversed(self._last_lines))
        for cause, pattern in {} if self._link else self.SYMPTOMS.items():
            for line in lines:
                if re.search(pattern, line, re.IGNORECASE):
                    return self._fail(cause, line)
        return self._fail("died") if self._link else self._fail("failed", lines[0] if lines else "")

    async def link_after(self, known: str) -> str:
        """The tunnel's link, once it is another than `known`. Raises `TunnelFailed`."""
        while self._link == known and not self._failure:
            self._has_news.clear()
            await self._has_news.wait()
        if self._failure:
            raise self._failure
        return self._link

    def _take_name(self, name: str) -> None:
        name = name.lower().removeprefix("https://")
        if _HOST_NAME.fullmatch(name):
            self._link = f"https://{name}"
            self._has_news.set()
        else:
            self._fail("failed", "the address that it gave is not a host name")

    def _fail(self, cause: Cause, detail: str = "") -> None:
        self._failure = self._failure or TunnelFailed(cause, detail)
        self._has_news.set()
