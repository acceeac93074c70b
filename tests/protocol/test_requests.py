"""A request's model is its one description."""

import re
import subprocess
import sys
from pathlib import Path

from furtif.protocol import requests
from furtif.protocol.requests import REPEATABLE, REQUESTS
from furtif.web import site

ROOT = Path(__file__).parents[2]


def test_every_model_of_a_request_can_be_parsed():
    models = [each for each in vars(requests).values() if "type" in getattr(each, "model_fields", ())]
    assert set(models) == set(REQUESTS.values())


def test_the_page_and_the_docs_repeat_what_the_models_say():
    (told,) = re.findall(r'name="repeatable" content="(.*?)"', site()["index.html"].decode())
    (documented,) = re.findall(
        r"safe to send again: (.*?)\.", (ROOT / "docs/protocol.md").read_text("utf-8"), re.S
    )
    assert told.split() == REPEATABLE
    assert set(re.findall(r"`(\w+)`", documented)) == set(REPEATABLE)
    assert "act" in REPEATABLE and "give_up" not in REPEATABLE


def test_a_request_with_no_dispatch_arm_fails_the_type_check(tmp_path):
    source = Path(requests.__file__)
    added = "class Wave(RoomRequest): ...\nclass Motd(Request): ...\n"
    text = source.read_text("utf-8").replace("AnyRoomRequest = (", f"{added}AnyRoomRequest = Wave | (")
    (tmp_path / "requests.py").write_text(
        text.replace("\nAnyRequest = (", "\nAnyRequest = Motd | ("), "utf-8"
    )
    shadow = ["--shadow-file", source.relative_to(ROOT), tmp_path / "requests.py", "--cache-dir", tmp_path]
    command = [
        sys.executable,
        "-m",
        "mypy",
        *shadow,
        "server/furtif/server/lobby",
        "server/furtif/server/room",
    ]
    errors = subprocess.run(command, cwd=ROOT, capture_output=True, encoding="utf-8").stdout
    assert set(
        re.findall(r'(\w+)\.py:\d+: error: .*"assert_never" has incompatible type "(\w+)"', errors)
    ) == {("room", "Wave"), ("dispatch", "Motd")}, errors
