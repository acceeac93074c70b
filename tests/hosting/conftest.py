import json
import os
import shutil
import subprocess

import pytest

from tests.support.mosquitto import PASSWORDS
from tests.support.programs import PATH, ROOT


def _compose():
    """Debian 12's docker-compose is version 1, which cannot read the file and has another greeting."""
    for name, *words in (["docker-compose"], ["docker", "compose"]):
        if path := shutil.which(name, path=PATH):
            greeting = subprocess.run([path, *words, "version"], capture_output=True).stdout
            if greeting.startswith(b"Docker Compose"):
                return [path, *words]
    pytest.skip("this test needs Docker Compose 2.20 or later on the PATH")


@pytest.fixture
def config(tmp_path):
    """Compose's own reading of the file, which needs no engine, with `deploy/env.example` filled in."""
    command = [*_compose(), "--env-file", tmp_path / ".env"]

    def config(*more_files, file=ROOT / "docker-compose.yml", profile=None, **changes):
        values = {"DOMAIN": "cards.example.org", **PASSWORDS, **changes}
        lines = (ROOT / "deploy/env.example").read_text("utf-8").splitlines()
        (tmp_path / ".env").write_text("".join(f"{line}{values.get(line[:-1], '')}\n" for line in lines))
        profiles = ["--profile", profile] if profile else []
        files = [f"--file={each}" for each in (file, *more_files)]
        run = subprocess.run(
            [*command, *files, *profiles, "config", "--format", "json"],
            env={"PATH": PATH, "HOME": os.environ.get("HOME", "")},
            capture_output=True,
            encoding="utf-8",
        )
        if run.returncode:
            raise ValueError(run.stderr)
        return json.loads(run.stdout)

    return config
