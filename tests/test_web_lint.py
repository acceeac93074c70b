"""New JavaScript and CSS come under Biome by default, with the project's own biome.jsonc."""

import re
import shutil
import subprocess

import pytest

from tests.support.programs import ROOT, program

STATIC = "client/furtif/web/static"
EXEMPT = re.findall(r'"!(.*)"', (ROOT / "biome.jsonc").read_text("utf-8"))


@pytest.fixture
def check(tmp_path):
    """Runs the command of scripts/lint in a project that has only the given files."""
    (line,) = re.findall(r"^node_modules/.bin/biome [^#\n]*", (ROOT / "scripts/lint").read_text(), re.M)
    biome, *arguments = line.split()

    def check(files):
        for name in ("biome.jsonc", ".gitignore"):
            shutil.copy(ROOT / name, tmp_path)
        for name, text in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_text(text)
        command = [program(ROOT / biome), *arguments, "--colors=off"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8")

    return check


def line_of(columns):
    return f'console.log("a", "{"b" * (columns - 21)}");\n'


@pytest.mark.parametrize(
    ("name", "text", "complaint"),
    [
        (f"{STATIC}/new.js", "export const same = (a, b) => a == b;\n", "noDoubleEquals"),
        (f"{STATIC}/ui/new.js", "const unused = 1;\n", "noUnusedVariables"),
        (f"{STATIC}/new.js", line_of(111), "format"),
        (f"{STATIC}/new.css", "a {\n  colr: red;\n}\n", "noUnknownProperty"),
        (f"{STATIC}/new.css", "a{color:red}\n", "format"),
        ("tests/web/new.mjs", "debugger;\n", "noDebugger"),
    ],
)
def test_a_bad_new_file_fails(check, name, text, complaint):
    result = check({name: text})
    assert result.returncode == 1
    assert complaint in result.stderr


def test_good_new_files_pass_beside_bad_exempt_ones(check):
    good = {f"{STATIC}/new.js": line_of(110), f"{STATIC}/new.css": "a {\n  color: red;\n}\n"}
    result = check(good | dict.fromkeys(EXEMPT, "}{"))
    assert result.returncode == 0, result.stderr


def test_each_exemption_names_one_file_that_exists():
    assert [name for name in EXEMPT if not (ROOT / name).is_file()] == []
