"""`furtif bench` as a user runs it. Counts are asserted, and no time is."""

import json
import socket

import pytest

from tests.support.process import furtif, serving

BRIEFLY = ("--tables", 2, "--rate", 200, "--seconds", 1, "--warm-up", 0)


def test_it_plays_whole_games_on_a_server_of_its_own():
    result = furtif("bench", *BRIEFLY, "--spectators", 3, "--json")
    assert (result.returncode, result.stderr) == (0, "")
    figures = json.loads(result.stdout)
    assert (figures["errors"], figures["server_log"]) == ({}, [])
    assert figures["load"] == {"tables": 2, "rate": 200, "seconds": 1, "warm_up": 0, "spectators": 3}
    assert figures["any_action"]["count"] == figures["generator"]["lateness"]["count"] == 200
    assert 0 < figures["reveal"]["count"] < 100
    assert figures["kib_a_connection"] is not None
    assert figures["cpu_share"] is not None


def test_it_measures_a_server_at_a_url(tmp_path):
    with serving(tmp_path, "--no-rate-limits", "--password", "sesame") as (_, address):
        refused = furtif("bench", address, *BRIEFLY)
        result = furtif("bench", address, *BRIEFLY, "--seconds", 0.2, "--password", "sesame")
    assert refused.returncode == 1
    assert refused.stderr.endswith("give it with --password\n")
    assert (result.returncode, result.stderr) == (0, "")
    rows = {line[:25].strip(): line[25:] for line in result.stdout.splitlines()}
    assert rows["load"] == "2 tables, 8 connections, 0.2 s"
    assert (rows["server CPU an action"], rows["errors"]) == ("unknown", "none")


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        ("--tables 0", "--tables takes a number from 1 to 100,000"),
        ("--rate nan", "--rate takes a number"),
        ("--spectators -1", "--spectators takes a number"),
        ("--pid 1", "--pid takes the process id of the server whose URL is given"),
        ("ftp://127.0.0.1 --tables 1", "is not a server's address"),
    ],
)
def test_bad_input_gets_one_line(arguments, complaint):
    result = furtif("bench", *arguments.split())
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert complaint in result.stderr


def test_it_says_when_nobody_listens():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{held.getsockname()[1]}"
        result = furtif("bench", address, *BRIEFLY)
    assert result.returncode == 1
    assert result.stderr.startswith(f"furtif: cannot connect to {address}: ")
