"""`python tether.py COMMAND...` runs a command, and kills it and its children once standard input closes.

The system closes that pipe however the server ends, so a tunnel never outlives it, even after `kill -9`.
This runs as a script, at the head of a process group of its own, and imports only the standard library.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress

_PR_SET_PDEATHSIG = 1


def kill_group(leader: int) -> None:
    """Kills a tether, and all that it has started."""
    with suppress(OSError):
        if sys.platform == "win32":
            subprocess.run(["taskkill", "/T", "/F", "/PID", str(leader)], capture_output=True)
        else:
            os.killpg(leader, signal.SIGKILL)


def _dying_with_us() -> Callable[[], object] | None:
    """Linux can also end the command if this process is killed along with the server."""
    if sys.platform == "linux":
        with suppress(ImportError, OSError, AttributeError):
            import ctypes

            prctl = ctypes.CDLL(None).prctl
            return lambda: prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
    return None


def _run(command: list[str]) -> None:
    try:
        program = subprocess.Popen(command, stdin=subprocess.DEVNULL, preexec_fn=_dying_with_us())
    except OSError as error:
        sys.exit(f"cannot run {command[0]}: {error.strerror}")

    def end_with_the_server() -> None:
        os.read(0, 1)
        # Windows's way of killing a group would kill itself if it began with us.
        kill_group(program.pid if sys.platform == "win32" else os.getpid())
        program.kill()

    threading.Thread(target=end_with_the_server, daemon=True).start()
    program.wait()
    if sys.platform != "win32":
        kill_group(os.getpid())


if __name__ == "__main__":
    _run(sys.argv[1:])
