"""Installs and launches the baselines that run on Node."""

import json
import shutil
import subprocess
from contextlib import AbstractContextManager
from pathlib import Path

from furtif.bench.servers import Target, launched
from furtif.system.failure import Failure

_FOLDER = Path(__file__).with_name("node")


def pinned() -> dict[str, str]:
    return dict(json.loads((_FOLDER / "package.json").read_bytes())["dependencies"])


def install() -> None:
    """The folder's `.npmrc` leaves out peer dependencies, and with them Colyseus's `@pm2/io` monitoring."""
    _program("node")
    if any(_installed(name) != version for name, version in pinned().items()):
        command = [_program("npm"), "install", "--ignore-scripts"]
        done = subprocess.run(command, cwd=_FOLDER, capture_output=True, text=True)
        if done.returncode:
            raise Failure(f"`npm install` fails in {_FOLDER}:\n{done.stderr.strip()}")


def node_version() -> str:
    return subprocess.check_output([_program("node"), "--version"], text=True).strip().removeprefix("v")


def own_node_server(script: str) -> AbstractContextManager[Target]:
    return launched([_program("node"), str(_FOLDER / script)], {"NODE_ENV": "production"})


def _installed(name: str) -> str | None:
    manifest = _FOLDER / "node_modules" / name / "package.json"
    return json.loads(manifest.read_bytes())["version"] if manifest.exists() else None


def _program(name: str) -> str:
    if not (path := shutil.which(name)):
        raise Failure(f"boardgame.io and Colyseus need {name}: install Node 20 or later, or pass --no-node")
    return path
