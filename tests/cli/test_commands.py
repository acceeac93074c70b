"""The command, as a process."""

import json
import socket
import subprocess
import sys
from pathlib import Path

import jsonschema
import pytest
import segno

from furtif.cli import serving as serve_command
from tests.support.peer import finish
from tests.support.process import furtif, serving


def one_line(result):
    assert result.returncode == 1
    assert result.stdout == ""
    (line,) = result.stderr.splitlines()
    return line


@pytest.fixture
def silent_port():
    """Ours, and not listening."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def test_the_server_binds_loopback_and_stops_cleanly(tmp_path):
    with serving(tmp_path) as (process, address):
        assert address.startswith("http://127.0.0.1:")
        process.terminate()
        assert "add --lan" in process.stdout.read()
        assert (process.wait(), process.stderr.read()) == (0, "")


def test_a_port_in_use_and_a_folder_in_use_each_get_one_line(tmp_path):
    with serving(tmp_path / "first") as (_, address):
        port = address.rpartition(":")[2]
        assert f"port {port} is already in use" in one_line(
            furtif("serve", "--port", port, "--data", tmp_path)
        )
        assert "another Furtif server" in one_line(furtif("serve", "--port", 0, "--data", tmp_path / "first"))


@pytest.mark.parametrize("command", [["serve", "--port", "0"], ["play"]])
@pytest.mark.parametrize("folder", ["file", "file/under"])
def test_a_data_folder_that_cannot_be_written_gets_one_line(tmp_path, command, folder):
    (tmp_path / "file").touch()
    assert f"cannot use the data folder {tmp_path / folder}" in one_line(
        furtif(*command, "--data", tmp_path / folder)
    )


def test_a_file_that_is_no_database_gets_one_line(tmp_path):
    (tmp_path / "furtif.db").write_text("a shopping list, and a long one" * 10)
    assert "not a database" in one_line(furtif("serve", "--port", 0, "--data", tmp_path))


@pytest.mark.parametrize(("language", "cause"), [("en", "nothing answers there"), ("fr", "rien ne répond")])
def test_an_unreachable_address_gets_one_line(tmp_path, silent_port, language, cause):
    line = one_line(furtif("play", f"127.0.0.1:{silent_port}", "--lang", language, "--data", tmp_path))
    assert f"127.0.0.1:{silent_port}" in line
    assert cause in line


def test_what_play_cannot_use_gets_one_line(tmp_path):
    def play(*arguments):
        return one_line(
            furtif("play", *arguments, "--lang", "en", "--data", tmp_path, stdin=subprocess.DEVNULL)
        )

    assert "not a server's address" in play("host:port")
    assert "1 to 32 characters" in play("--name", "x" * 33)
    assert "invitation link" in play("--watch")
    assert "a room's code" in play("K7QMXW")
    assert "for --game royaumes" in play("--game", "rest", "--hero", "mia")
    assert "cannot be read" in play("--pack", tmp_path / "none.toml")
    assert "needs a terminal" in play()
    with serving(tmp_path) as (_, address):
        assert "No room has that code" in play(f"{address}/?room=K7QMXW")


def test_on_a_lan_the_address_to_share_comes_with_its_qr_code(capsys, tmp_path):
    shared = ["http://192.168.1.20:8470", "http://172.17.0.1:8470"]
    segno.make_qr(shared[0]).terminal(compact=True, border=2)
    code = capsys.readouterr().out
    serve_command.print_addresses("http://127.0.0.1:8470", shared, "0.0.0.0", tmp_path)
    printed = capsys.readouterr().out
    assert f"Share this address: {shared[0]}" in printed
    assert shared[1] in printed
    assert printed.endswith(code)


async def test_the_schema_holds_for_all_that_a_game_sends(site):
    schema = json.loads(furtif("schema").stdout)
    jsonschema.Draft202012Validator.check_schema(schema)
    validator = jsonschema.Draft202012Validator(schema)
    (ana,) = await site.table(1, bots=1)
    await finish(ana, rng=site.rng)
    for message in [*ana.inbox, {"type": "hello", "id": 1, "name": "Ana"}]:
        validator.validate(message)
    assert not validator.is_valid({"type": "join", "id": 1})
    assert not validator.is_valid(ana.all("state")[-1] | {"seq": "12"})


def test_the_example_bot_is_15_lines_and_plays_a_game(tmp_path):
    example = Path(__file__).parents[2] / "examples" / "bot.py"
    assert len([line for line in example.read_text().splitlines() if line]) <= 15
    with serving(tmp_path) as (_, address):
        played = subprocess.run(
            [sys.executable, example, address], capture_output=True, text=True, timeout=60
        )
    assert (played.stdout.strip() in ("won", "lost"), played.stderr) == (True, "")
