"""The cluster of docker-compose.yml as local processes: PostgreSQL, Mosquitto, nodes and Caddy.

All listen on loopback, on free ports, with passwords made for the run. Nothing is kept afterwards.
"""

import argparse
import asyncio
import os
import secrets
import shutil
import signal
import socket
import sys
import tempfile
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import asyncpg

LOOPBACK = "127.0.0.1"
PATIENCE = 60.0
_DEPLOY = Path(__file__).parents[1] / "deploy"
_DEBIAN = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin")), reverse=True)
_PATH = os.pathsep.join([str(Path(sys.executable).parent), *_DEBIAN, os.environ.get("PATH", ""), "/usr/sbin"])
_NOBODY = 65534


class Missing(Exception):
    """A program is not installed."""


def _find(name: str) -> str:
    if found := shutil.which(name, path=_PATH):
        return found
    raise Missing(f"{name} is not on the PATH; on Debian: apt install postgresql mosquitto caddy")


@dataclass
class Program:
    """It can be stopped, killed or frozen, and started again on the same port."""

    command: Sequence[str]
    port: int
    log: Path
    is_ready: Callable[[], Awaitable[bool]]
    url: str
    environment: Mapping[str, str] = field(default_factory=dict)
    user: int | None = None
    stop_signal: int = signal.SIGTERM
    process: asyncio.subprocess.Process | None = None

    async def start(self) -> None:
        with self.log.open("ab") as log:
            self.process = await asyncio.create_subprocess_exec(
                *self.command,
                env={"PATH": _PATH, **self.environment},
                stdin=asyncio.subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.log.parent,
                user=self.user,
                start_new_session=True,  # Ctrl+C is for us, to stop them in order
            )
        await self.ready()

    async def ready(self) -> None:
        async with asyncio.timeout(PATIENCE):
            while not await self.is_ready():
                if self.process is None or self.process.returncode is not None:
                    raise RuntimeError(f"{self.log.stem} does not start:\n{self.log.read_text()}")
                await asyncio.sleep(0.02)

    async def listens(self) -> bool:
        return await _answers(self.port)

    def signal(self, number: int) -> None:
        if self.process and self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.kill(self.process.pid, number)

    def freeze(self) -> None:
        self.signal(signal.Signals["SIGSTOP"])

    def thaw(self) -> None:
        self.signal(signal.Signals["SIGCONT"])

    async def stop(self, number: int | None = None) -> int | None:
        """Returns its exit code."""
        self.signal(self.stop_signal if number is None else number)
        self.thaw()
        return await self.process.wait() if self.process else None


async def _answers(port: int, path: str | None = None) -> bool:
    with suppress(OSError):
        reader, writer = await asyncio.open_connection(LOOPBACK, port)
        try:
            if path is None:
                return True
            writer.write(f"GET {path} HTTP/1.1\r\nHost: {LOOPBACK}:{port}\r\n\r\n".encode())
            return b" 200 " in await reader.readline()
        finally:
            writer.close()
    return False


async def _takes_queries(url: str) -> bool:
    with suppress(OSError, asyncpg.PostgresError):
        await (await asyncpg.connect(url)).close()
        return True
    return False


class Topology:
    """Starts programs one by one, and stops them in the opposite order."""

    def __init__(self, stack: AsyncExitStack) -> None:
        self._stack = stack
        self.folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="furtif-cluster-")))
        self.folder.chmod(0o711)  # PostgreSQL may run as another user
        self.reader_password = secrets.token_hex(16)

    async def postgres(self) -> Program:
        port, password, home = self._port(), secrets.token_hex(16), self.folder / "postgres"
        home.mkdir(0o700)
        (home / "password").write_text(password)
        user = None
        if sys.platform != "win32" and os.getuid() == 0:  # which it refuses to run as
            os.chown(home, user := _NOBODY, -1)
        options = "-D data -U furtif -E UTF8 --locale=C --auth=scram-sha-256 --pwfile=password --no-sync"
        making = await asyncio.create_subprocess_exec(
            _find("initdb"), *options.split(), cwd=home, user=user, stdout=asyncio.subprocess.DEVNULL
        )
        await making.wait()
        url = f"postgresql://furtif:{password}@{LOOPBACK}:{port}/postgres"
        command = [_find("postgres"), "-D", "data", "-h", LOOPBACK, "-p", str(port), "-k", ""]
        is_ready = partial(_takes_queries, url)
        # On SIGTERM it would wait for its clients to leave.
        return await self._start(
            Program(command, port, home / "postgres.log", is_ready, url, {}, user, signal.SIGINT)
        )

    async def broker(self) -> Program:
        _find("mosquitto")
        port, password = self._port(), secrets.token_hex(16)
        environment = {
            "MQTT_SERVER_PASSWORD": password,
            "MQTT_READER_PASSWORD": self.reader_password,
            "MQTT_LISTENER": f"{port} {LOOPBACK}",
            "TMPDIR": str(self.folder),
        }
        command, url = ["sh", str(_DEPLOY / "mosquitto.sh")], f"mqtt://furtif:{password}@{LOOPBACK}:{port}"
        log = self.folder / "mosquitto.log"
        return await self._start(Program(command, port, log, partial(_answers, port), url, environment))

    async def node(self, postgres: Program, broker: Program, *flags: str) -> Program:
        port = self._port()
        command = [
            sys.executable,
            "-m",
            "furtif.cli",
            "serve",
            "--port",
            str(port),
            "--trusted-proxy",
            LOOPBACK,
        ]
        command += ["--data", str(self.folder / f"node-{port}"), "--node-name", f"{LOOPBACK}:{port}", *flags]
        environment = {"FURTIF_DATABASE": postgres.url, "FURTIF_MQTT": broker.url}
        log, is_ready = self.folder / f"node-{port}.log", partial(_answers, port, "/healthz")
        return await self._start(
            Program(command, port, log, is_ready, f"http://{LOOPBACK}:{port}", environment)
        )

    async def proxy(self, nodes: Sequence[Program]) -> Program:
        port = self._port()
        environment = {
            "DOMAIN": (url := f"http://{LOOPBACK}:{port}"),
            "UPSTREAM": " ".join(f"{LOOPBACK}:{node.port}" for node in nodes),
            "CADDY_OPTIONS": f"default_bind {LOOPBACK}",
            **dict.fromkeys(("HOME", "XDG_DATA_HOME", "XDG_CONFIG_HOME"), str(self.folder)),
        }
        command = [_find("caddy"), "run", "--config", str(_DEPLOY / "Caddyfile")]
        is_ready = partial(_answers, port, "/healthz")
        return await self._start(
            Program(command, port, self.folder / "caddy.log", is_ready, url, environment)
        )

    def _port(self) -> int:
        """Bound but not listening, so that no other program is given it while ours is down."""
        held = self._stack.enter_context(socket.socket())
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind((LOOPBACK, 0))
        return int(held.getsockname()[1])

    async def _start(self, program: Program) -> Program:
        self._stack.push_async_callback(program.stop)
        await program.start()
        return program


@dataclass
class Cluster:
    topology: Topology
    postgres: Program
    broker: Program
    nodes: list[Program]
    proxy: Program

    async def query(self, query: str, *values: object) -> list[Any]:
        connection = await asyncpg.connect(self.postgres.url, server_settings={"search_path": "furtif"})
        try:
            return await connection.fetch(query, *values)
        finally:
            await connection.close()


@asynccontextmanager
async def local_cluster(nodes: int = 2, *flags: str) -> AsyncIterator[Cluster]:
    """The flags go to each node. Raises `Missing`."""
    async with AsyncExitStack() as stack:
        topology = Topology(stack)
        postgres, broker = await topology.postgres(), await topology.broker()
        started = [await topology.node(postgres, broker, *flags) for _ in range(nodes)]
        yield Cluster(topology, postgres, broker, started, await topology.proxy(started))


async def _run(nodes: int, flags: Sequence[str]) -> None:
    stop = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with local_cluster(nodes, *flags) as cluster:
        print(f"The cluster is serving at {cluster.proxy.url}")
        for node in cluster.nodes:
            print(f"  a node, process {node.process and node.process.pid}, is at {node.url}")
        print(
            f"  the feed is at mqtt://reader:{cluster.topology.reader_password}@{LOOPBACK}:{cluster.broker.port}"
        )
        print(
            f"Logs are in {cluster.topology.folder}. Ctrl+C stops it all, and deletes its games.", flush=True
        )
        await stop.wait()


def main() -> None:
    parser = argparse.ArgumentParser(
        "scripts/cluster", description=__doc__, epilog="Other flags go to each node."
    )
    parser.add_argument("--nodes", type=int, default=2, choices=range(1, 9), metavar="1..8")
    arguments, flags = parser.parse_known_args()
    try:
        asyncio.run(_run(arguments.nodes, flags))
    except (Missing, RuntimeError) as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
