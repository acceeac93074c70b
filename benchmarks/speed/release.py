"""The last release's server, run from the repository's history on this interpreter."""

import io
import os
import subprocess
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from furtif.bench.servers import Target, own_furtif
from furtif.system.failure import Failure

COMMIT = "ab6c0d7"
_FOLDERS = ("protocol", "server", "client")


@contextmanager
def own_release(commit: str) -> Iterator[Target]:
    command = ["git", "-C", str(Path(__file__).parents[2]), "archive", commit, *_FOLDERS]
    try:
        archive = subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        raise Failure(f"git cannot read the release, {commit}: this needs a clone with its history") from None
    with tempfile.TemporaryDirectory(prefix="furtif-release-") as folder:
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(folder, filter="data")
        with own_furtif({"PYTHONPATH": os.pathsep.join(f"{folder}/{each}" for each in _FOLDERS)}) as target:
            yield target
