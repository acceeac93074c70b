import json
import os
import shutil
import subprocess

import pytest

from tests.support.mosquitto import PASSWORDS
from tests.support.programs import PATH, ROOT, program


def _compose():
    docker = None if shutil.which("docker-compose", path=PATH) else shutil.which("docker")
    if docker and subprocess.run([docker, "compose", "version"], capture_output=True).returncode == 0:
        return [docker, "compose"]
    return [program("docker-compose")]


@pytest.fixture
def config(tmp_path):
    """Compose's own reading of the file, which needs no engine, with `deploy/env.example` filled in."""
    command = [*_compose(), "--env-file", tmp_path / ".env", "--file", ROOT / "docker-compose.yml"]

    def config(*more_files, profile=None, **changes):
        values = {"DOMAIN": "cards.example.org", **PASSWORDS, **changes}
        lines = (ROOT / "deploy/env.example").read_text("utf-8").splitlines()
        (tmp_path / ".env").write_text("".join(f"{line}{values.get(line[:-1], '')}\n" for line in lines))
        profiles = ["--profile", profile] if profile else []
        run = subprocess.run(
            [*command, *(f"--file={each}" for each in more_files), *profiles, "config", "--format", "json"],
            env={"PATH": PATH, "HOME": os.environ.get("HOME", "")},
            capture_output=True,
            encoding="utf-8",
        )
        if run.returncode:
            raise ValueError(run.stderr)
        return json.loads(run.stdout)

    return config
