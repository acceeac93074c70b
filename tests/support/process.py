"""The `furtif` command as a process of its own."""

import subprocess
import sys
from contextlib import contextmanager

FURTIF = [sys.executable, "-m", "furtif.cli"]


def furtif(*arguments, **settings):
    command = [*FURTIF, *map(str, arguments)]
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=60, **settings)


@contextmanager
def serving(data, *arguments, port=0):
    """Gives the process and its address, once it is ready."""
    command = [*FURTIF, "serve", "--data", str(data), "--port", str(port), *arguments]
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8"
    ) as process:
        try:
            line = process.stdout.readline()
            assert line.startswith("Furtif is serving at "), process.stderr.read()
            yield process, line.split()[-1]
        finally:
            process.kill()
