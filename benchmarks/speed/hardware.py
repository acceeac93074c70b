"""What the figures were taken on."""

import os
import platform
import re
import sqlite3
import sysconfig
import tempfile
from importlib.metadata import version
from pathlib import Path
from statistics import median
from time import perf_counter

import psutil

from benchmarks.speed.node_servers import node_version, pinned

_SYNCS = 50


def stolen_seconds() -> float:
    """How long a virtual machine's cores have waited for its host, which shows in every latency."""
    return float(getattr(psutil.cpu_times(), "steal", 0))


def described(with_node: bool, stolen_share: float) -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    software = [
        platform.system(),
        f"CPython {platform.python_version()}" + (" built with PGO" if _is_optimised() else ""),
        f"SQLite {sqlite3.sqlite_version}",
        *(f"{name} {version(name)}" for name in ("uvloop", "websockets")),
    ]
    if with_node:
        software += [
            f"Node {node_version()}",
            f"boardgame.io {pinned()['boardgame.io']}",
            f"Colyseus {pinned()['@colyseus/core']}",
        ]
    processor = model[1] if model else platform.machine()
    gib = psutil.virtual_memory().total / (1 << 30)
    stolen = f" Its host took {stolen_share:.1%} of a core during the run." if stolen_share else ""
    return (
        f"Hardware: {processor}, {psutil.cpu_count()} cores shared with the load generator, {gib:.0f} GiB. "
        f"The store is on {_file_system()}, where a write and `fsync` take {_sync_ms():.2f} ms.{stolen}\n"
        f"Software: {', '.join(software)}."
    )


def _is_optimised() -> bool:
    return "--enable-optimizations" in (sysconfig.get_config_var("CONFIG_ARGS") or "")


def _file_system() -> str:
    folder = Path(tempfile.gettempdir()).resolve()
    above = [each for each in psutil.disk_partitions(all=True) if folder.is_relative_to(each.mountpoint)]
    return max(reversed(above), key=lambda each: len(each.mountpoint)).fstype if above else "a disk"


def _sync_ms() -> float:
    seconds = []
    with tempfile.TemporaryFile(buffering=0) as file:
        for _ in range(_SYNCS):
            began = perf_counter()
            file.write(bytes(4096))
            os.fsync(file.fileno())
            seconds.append(perf_counter() - began)
    return 1000 * median(seconds)
