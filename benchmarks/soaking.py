"""What the soak scripts share: a server of their own, what it uses, and their verdict. For Linux."""

import asyncio
import mmap
import socket
import sys
import tempfile
import time
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path

LOOPBACK = "127.0.0.1"
PATIENCE = 120.0
"""Seconds after which something is stuck, however busy the machine."""
_TICKS_A_SECOND = 100


class Server:
    """`furtif serve`, which can be killed and launched again on the same port and folder."""

    process: asyncio.subprocess.Process

    def __init__(self, folder: Path, port: int, flags: Sequence[str]) -> None:
        self.data, self.port, self.address = folder / "data", port, f"http://{LOOPBACK}:{port}"
        self._log, self._flags = folder / "log", flags

    async def launch(self) -> None:
        arguments = ["serve", "--data", str(self.data), "--port", str(self.port), *self._flags]
        with self._log.open("ab") as log:
            self.process = await asyncio.create_subprocess_exec(
                sys.executable, "-m", "furtif.cli", *arguments, stdout=asyncio.subprocess.DEVNULL, stderr=log
            )

    async def start(self) -> float:
        """Returns the seconds from its launch until it is healthy."""
        began = time.monotonic()
        await self.launch()
        async with asyncio.timeout(PATIENCE):
            while not await self._is_healthy():
                if self.process.returncode is not None:
                    raise RuntimeError(f"the server does not start: {self.complaints()}")
                await asyncio.sleep(0.005)
        return time.monotonic() - began

    async def kill(self) -> None:
        with suppress(ProcessLookupError):
            self.process.kill()
        await self.process.wait()

    def complaints(self) -> list[str]:
        """A server that is well logs nothing."""
        log = self._log.read_text()
        return [f"the server logged:\n{log[:4000]}"] if log else []

    async def _is_healthy(self) -> bool:
        with suppress(OSError):
            reader, writer = await asyncio.open_connection(LOOPBACK, self.port)
            try:
                writer.write(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
                return b" 200 " in await reader.readline()
            finally:
                writer.close()
        return False


@asynccontextmanager
async def own_server(*flags: str) -> AsyncIterator[Server]:
    """Not yet launched."""
    with tempfile.TemporaryDirectory() as folder, socket.socket() as held:
        # Bound but not listening, so that no other program is given the port while the server is down.
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind((LOOPBACK, 0))
        server = Server(Path(folder), held.getsockname()[1], flags)
        try:
            yield server
        finally:
            if hasattr(server, "process"):
                await server.kill()


def resident_mib(pid: int) -> float:
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * mmap.PAGESIZE / (1 << 20)


def cpu_seconds(pid: int) -> float:
    user, system = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:13]
    return (int(user) + int(system)) / _TICKS_A_SECOND


def conclude(faults: Sequence[str]) -> None:
    for fault in faults[:20]:
        print(f"BROKEN: {fault}")
    if faults:
        sys.exit(f"The promise is broken. Faults: {len(faults):,}.")
    print("The promise holds.")
