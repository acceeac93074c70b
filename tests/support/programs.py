"""Other people's programs, which `scripts/test` installs, as processes of a test."""

import asyncio
import os
import shutil
import signal
import socket
import sys
from contextlib import suppress
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
DEPLOY = ROOT / "deploy"
PATH = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", ""), "/usr/sbin"])
PATIENCE = 30


def program(name):
    """Its path. Without it, the test is skipped."""
    return shutil.which(name, path=PATH) or pytest.skip(f"this test needs {name} on the PATH")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        return taken.getsockname()[1]


class Process:
    """Keeps what it prints, on either stream, in `lines`."""

    @classmethod
    async def start(cls, *command, environment=None):
        """It inherits no variable but the PATH."""
        self = cls()
        self.lines, self._news = [], asyncio.Event()
        self._process = await asyncio.create_subprocess_exec(
            *map(str, command),
            env={"PATH": PATH, **(environment or {})},
            stdin=asyncio.subprocess.DEVNULL,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        self.pid = self._process.pid
        self._reader = asyncio.create_task(self._read())
        return self

    async def __aenter__(self):
        return self

    async def __aexit__(self, *_):
        await self.kill()

    async def _read(self):
        try:
            async for line in self._process.stdout:
                self.lines.append(line.decode().rstrip())
                self._news.set()
        finally:
            self._news.set()

    async def says(self, text, since=0):
        """The first line that holds the text, once it has come."""
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE):
                while True:
                    if found := [line for line in self.lines[since:] if text in line]:
                        return found[0]
                    if self._reader.done():
                        break
                    self._news.clear()
                    await self._news.wait()
        raise AssertionError("\n".join([f"never said {text!r}:", *self.lines]))

    def signal(self, number):
        if self._process.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self._process.pid, number)

    async def ended(self):
        """Its exit code."""
        async with asyncio.timeout(PATIENCE):
            await asyncio.shield(self._reader)
            return await self._process.wait()

    async def stop(self):
        self.signal(signal.SIGTERM)
        return await self.ended()

    async def kill(self):
        self.signal(signal.SIGKILL)
        return await self.ended()
