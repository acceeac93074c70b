"""What every worker process guarantees."""

import operator
import os
import socket
import subprocess
from contextlib import closing
from functools import partial

import pytest

from furtif.system.workers import WorkerDied, WorkerPool
from tests.bots.samples import written
from tests.support.process import FURTIF

CALLING = partial(partial, operator.call)
"""The setup of a worker whose jobs are functions to call."""


@pytest.fixture
def pool():
    with closing(WorkerPool(CALLING, 1)) as pool:
        yield pool


def test_a_worker_that_dies_says_how_and_is_replaced(pool):
    first = pool.submit(os.getpid).result()
    with pytest.raises(WorkerDied, match="exit status 7"):
        pool.submit(partial(os._exit, 7)).result()
    assert pool.submit(os.getpid).result() != first


def test_a_file_in_the_current_folder_shadows_no_module(pool, tmp_path, monkeypatch):
    for name in ("pickle", "colorsys"):
        (tmp_path / f"{name}.py").write_text("1 / 0")
    monkeypatch.chdir(tmp_path)
    monkeypatch.syspath_prepend(tmp_path)  # as `python -m` does
    assert pool.submit(partial(exec, "import colorsys")).result() is None


def test_the_terminals_ctrl_c_does_not_reach_a_worker(pool):
    assert pool.submit(os.getpgrp).result() != os.getpgrp()


def test_what_a_job_reads_or_prints_is_kept_off_the_pipes(pool, capfd):
    assert pool.submit(partial(os.read, 0, 1)).result() == b""
    assert pool.submit(partial(os.write, 1, b"noise")).result() == 5
    assert capfd.readouterr() == ("", "noise")


def test_nothing_outlives_a_parent_that_is_killed(tmp_path):
    """Not even a worker's own worker, stuck in C code."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        call = f"socket.create_connection({listener.getsockname()})"
        written(tmp_path, f"import socket\ndef choose(view, prompt):\n line = {call}\n 9 ** 9 ** 9")
        command = [*FURTIF, "arena", "mine.py", "easy", "--jobs", "1", "--time-limit", "200"]
        with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE) as arena:
            with listener.accept()[0] as line:
                arena.kill()
                assert line.recv(1) == b""
            assert arena.stderr.read() == b""  # it ends when the last process that holds it does
