"""`furtif bench`, from its flags to its report."""

import json
import signal
import sys
from contextlib import nullcontext
from dataclasses import asdict
from functools import partial

from furtif.bench import engine
from furtif.bench.counters import advice_on
from furtif.bench.figures import Load
from furtif.bench.progress import progress_bar
from furtif.bench.report import report
from furtif.bench.rest_table import RestTable
from furtif.bench.servers import Target, family, own_furtif
from furtif.cli.serving import allow_many_sockets
from furtif.client import ConnectionFailed
from furtif.client.address import Address
from furtif.system.failure import Failure

_OTHER_FILES = 50


def bench(load: Load, url: str | None, pid: int | None, password: str | None, as_json: bool) -> None:
    prepare_for(load.connections)
    server = own_furtif() if url is None else nullcontext(_given(url, pid))
    with progress_bar() as bar, server as target:
        figures = engine.run(engine.measure(target, partial(RestTable.open, password=password), load, bar))
    print(json.dumps(asdict(figures), indent=2) if as_json else report(figures))
    if figures.errors:
        advice = max(map(advice_on, figures.errors))
        raise Failure(f"the run had errors: {', '.join(figures.errors)}{advice}")


def prepare_for(connections: int) -> None:
    """Servers that are launched afterwards inherit the limit on open files, and never outlive us."""
    signal.signal(signal.SIGTERM, lambda *_: signal.raise_signal(signal.SIGINT))
    allow_many_sockets()
    if sys.platform != "win32":
        import resource

        most, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
        if 0 <= most < connections + _OTHER_FILES:
            raise Failure(f"{connections:,} connections are too many: `ulimit -n` allows {most:,} open files")


def _given(url: str, pid: int | None) -> Target:
    try:
        return Target(Address.parse(url), () if pid is None else family(pid))
    except ConnectionFailed:
        raise Failure(f"{url!a} is not a server's address, such as http://127.0.0.1:8470") from None
