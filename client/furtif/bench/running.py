"""Measures a Furtif server: one that is given, or one launched for the run."""

import signal
from contextlib import nullcontext
from functools import partial

from furtif.bench import engine
from furtif.bench.figures import Figures, Load
from furtif.bench.progress import progress_bar
from furtif.bench.rest_table import RestTable
from furtif.bench.servers import Target, own_furtif, process_tree
from furtif.client import ConnectionFailed
from furtif.client.address import Address
from furtif.system.failure import Failure
from furtif.system.network import allow_many_sockets

_OTHER_FILES = 50


def measure_furtif(load: Load, url: str | None, pid: int | None, password: str | None) -> Figures:
    prepare_for(load.connections)
    server = own_furtif() if url is None else nullcontext(_given(url, pid))
    with progress_bar() as bar, server as target:
        return engine.run(engine.measure(target, partial(RestTable.open, password=password), load, bar))


def prepare_for(connections: int) -> None:
    """Servers that are launched afterwards inherit the limit on open files, and never outlive us."""
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    if (most := allow_many_sockets()) and most < connections + _OTHER_FILES:
        raise Failure(f"{connections:,} connections are too many: `ulimit -n` allows {most:,} open files")


def _given(url: str, pid: int | None) -> Target:
    try:
        return Target(Address.parse(url), () if pid is None else process_tree(pid))
    except ConnectionFailed:
        raise Failure(f"{url!a} is not a server's address, such as http://127.0.0.1:8470") from None
