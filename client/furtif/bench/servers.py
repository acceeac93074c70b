"""The server under load: where it is, and what its process uses."""

import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import psutil

from furtif.client.address import Address
from furtif.system.failure import Failure


class Usage(NamedTuple):
    cpu_seconds: float
    """User and system, of all its threads."""
    resident_bytes: int


@dataclass(frozen=True)
class Target:
    """The server that is measured."""

    address: Address
    processes: Sequence[psutil.Process] = ()
    """None of a server that runs elsewhere."""
    log: Path | None = None

    def usage(self) -> Usage | None:
        try:
            each = [(sum(one.cpu_times()[:2]), one.memory_info().rss) for one in self.processes]
        except psutil.Error:
            return None
        return Usage(sum(cpu for cpu, _ in each), sum(rss for _, rss in each)) if each else None

    def logged(self) -> list[str]:
        """A server that is well logs nothing."""
        return self.log.read_text("utf-8", "replace").splitlines() if self.log else []


def process_tree(pid: int) -> list[psutil.Process]:
    """With its children: on Windows, a virtual environment's Python only launches the real one."""
    try:
        process = psutil.Process(pid)
        return [process, *process.children(recursive=True)]
    except (psutil.Error, OverflowError):
        raise Failure(f"there is no process {pid} to measure") from None


@contextmanager
def launched(command: Sequence[str], environment: Mapping[str, str] | None = None) -> Iterator[Target]:
    """A server whose first line of output ends with its address."""
    # Settings meant for the user's real server, such as FURTIF_LAN, are not for this one.
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("FURTIF_")}
    with tempfile.TemporaryDirectory(prefix="furtif-bench-") as folder:
        log = Path(folder, "log")
        with (
            log.open("wb") as errors,
            subprocess.Popen(
                command,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=errors,
                env=inherited | dict(environment or {}),
            ) as process,
        ):
            try:
                assert process.stdout
                if not (words := process.stdout.readline().decode().split()):
                    said = log.read_text("utf-8", "replace").strip().splitlines() or ["it says nothing"]
                    raise Failure(f"the server does not start: {said[-1]}")
                yield Target(Address.parse(words[-1]), process_tree(process.pid), log)
            finally:
                process.kill()


@contextmanager
def own_furtif(environment: Mapping[str, str] | None = None) -> Iterator[Target]:
    with tempfile.TemporaryDirectory(prefix="furtif-bench-", ignore_cleanup_errors=True) as data:
        flags = ["--host", "127.0.0.1", "--port", "0", "--data", data, "--no-rate-limits"]
        with launched([sys.executable, "-m", "furtif.cli", "serve", *flags], environment) as target:
            yield target
