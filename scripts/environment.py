"""Bring `.venv` up to date with one of the pinned lists, using only the standard library."""

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def run(*command: str | Path) -> bool:
    try:
        return subprocess.run(command, stdout=sys.stderr, cwd=ROOT).returncode == 0
    except OSError:
        return False


def main(purpose: str) -> None:
    pins = ROOT / "requirements" / f"{purpose}.txt"
    # The checkout's place is part of the stamp, since a virtual environment cannot be moved.
    wanted = hashlib.sha256(pins.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT))
    stamp = VENV / f"{purpose}.stamp"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == wanted.hexdigest():
        return
    print("Installing Furtif into .venv (only this once)...", file=sys.stderr)
    has_pip = run(PYTHON, "-c", "import importlib.util as u, sys; sys.exit(not u.find_spec('pip'))")
    if not has_pip and not run(sys.executable, "-m", "venv", "--clear", VENV):
        sys.exit("Cannot make a virtual environment. On Debian or Ubuntu: sudo apt install python3-venv")
    install = (PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check")
    if not (run(*install, "-r", pins) and run(*install, "--no-deps", "--no-build-isolation", "-e", ".")):
        sys.exit("The install failed; pip's message is above.")
    stamp.write_text(wanted.hexdigest())


if __name__ == "__main__":
    main(sys.argv[1])
