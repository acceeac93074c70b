"""What an operator does with `furtif serve` and `furtif admin`."""

import asyncio
import json
import socket

import pytest
import typer

from furtif.cli import admin as admin_command
from furtif.cli import serving_flags
from furtif.cli.commands import app
from furtif.client import Broadcast, Refused, connect
from furtif.server.ops.admin import admin_port
from furtif.system.failure import Failure
from tests.support.pages import get
from tests.support.peer import finish
from tests.support.process import furtif, serving


@pytest.fixture
async def admin(site):
    async with admin_port(site.server.admin, site.folder):
        yield lambda *request: asyncio.to_thread(admin_command.ask, site.folder, *request)


async def test_rooms_are_listed_and_one_is_closed_for_good(site, admin):
    (ana, bob), (other,) = await site.table(2), await site.table(1, bots=1)
    assert [(row["room"], row["status"], row["connected"]) for row in await admin("rooms")] == [
        (ana.room, "playing", 2),
        (other.room, "playing", 1),
    ]
    await admin("close", ana.room.lower())
    await bob.sees("left", why="closed")
    assert await ana.code("sync") == "no_room"
    with pytest.raises(Failure, match="no room"):
        await admin("close", ana.room)
    assert (await finish(other, rng=site.rng))["result"]


async def test_a_banned_player_is_dropped_unseated_and_kept_out_until_pardoned(site, admin):
    ana, bob = await site.table(2, rated=True)
    for each in (ana, bob):  # until both have moved, the game would be called off
        await each.act()
    await admin("ban", "Bob", False)
    await bob.socket.wait_closed()
    assert bob.socket.close_reason == "barred by the operator"
    assert (await finish(ana, rng=site.rng))["result"]
    assert [row["name"] for row in (await ana.ok("ladder"))["ladder"]] == ["Ana"]
    assert await (await site.stranger()).code("hello", token=bob.token) == "barred"
    await admin("unban", bob.player)
    await site.again(bob)
    await admin("ban", bob.player, True)
    await site.restart()
    assert await (await site.stranger()).code("hello", name="Not Bob") == "barred"


async def test_the_operator_gives_a_player_their_games_back_at_a_new_address(site, admin):
    (ana,) = await site.table(1, bots=1)
    (row,) = await admin("code", "Ana")
    assert list((await site.client(None, code=row["code"])).rooms) == [ana.room]
    await site.player("Ana")
    for who, cause in [("Ana", "2 players"), ("An", "no player")]:
        with pytest.raises(Failure, match=cause):
            await admin("code", who)


async def test_a_line_reaches_every_connection_as_it_was_typed(site, admin, capsys):
    async def say(*words):
        await asyncio.to_thread(admin_command.say, list(words), site.folder)
        return capsys.readouterr().out

    assert await say("Anybody?") == "Nobody is connected.\n"
    ana, bob = await site.table(2)
    peers = [ana, bob, await site.again(ana), await site.watcher(ana), await site.player("Cleo", "msgpack")]
    stranger, heard = await site.stranger(), asyncio.Queue()
    (await site.client("Dan")).listen(heard.put_nowait)
    for text, cause in [("x" * 161, "160"), ("x" * 99_999, "160"), ("a\nb", "control"), (" ", "blank")]:
        with pytest.raises(Failure, match=cause):
            await say(text)
    with pytest.raises(Failure, match="control"):
        await admin("say", "\x1b[2J")

    assert await say("<b>Arrêt</b>", "[red]à 22 h") == "Sent to 5 players.\n"
    message = {"type": "broadcast", "text": "<b>Arrêt</b> [red]à 22 h"}
    for peer in peers:
        await peer.sees("broadcast")
        await peer.ok("ping")
        assert peer.all("broadcast") == [message]
    assert await heard.get() == Broadcast(**message)
    await stranger.ok("hello", name="Eve")
    assert stranger.all("broadcast") == []


async def test_nothing_is_answered_without_the_key(site, admin):
    path = site.folder / "operator.json"
    assert path.stat().st_mode & 0o077 == 0
    path.write_text(json.dumps(json.loads(path.read_text()) | {"key": "0" * 64}))
    with pytest.raises(Failure, match="no server answers"):
        await admin("rooms")


async def test_a_server_set_up_by_variables_has_metrics_and_a_log_with_no_secret(tmp_path, monkeypatch):
    flags = {
        "PASSWORD": "open sesame",
        "METRICS": "0",
        "LOG_LEVEL": "info",
        "LOG_FORMAT": "json",
        "PUBLIC_URL": "https://cards.example/t/",
    }
    for name, value in flags.items():
        monkeypatch.setenv(f"FURTIF_{name}", value)
    with serving(tmp_path) as (process, address):
        metrics = next(line for line in process.stdout if line.startswith("Metrics")).split()[-1]
        with pytest.raises(Refused, match="bad_password"):
            await connect(address, "Eve").__aenter__()
        async with connect(address, "[red]Zoé", password="open sesame") as client:
            room = await client.create(pace="instant")
            await room.add_bot("easy")
            await room.start()
            hand = room.state.view.hand
            for command in ("rooms", "players"):
                assert "[red]Zoé" in furtif("admin", command, "--data", tmp_path).stdout
            assert furtif("admin", "say", "Back", "soon", "--data", tmp_path).stdout == "Sent to 1 player.\n"
            await room.play(lambda _, prompt: prompt.legal[0])
            exported = (await get(metrics))[1].splitlines()
        assert client.invitation(room).startswith("https://cards.example/t/?room=")
        assert (await get(f"{address}/metrics"))[0] == 404
        process.terminate()
        log = process.stderr.read()
    assert metrics.startswith("http://127.0.0.1:")
    assert {
        "furtif_connections 1.0",
        "furtif_games_finished_total 1.0",
        'furtif_refusals_total{code="bad_password"} 1.0',
    } <= set(exported)
    lines = [json.loads(line) for line in log.splitlines()]
    assert [(line["message"], line.get("room")) for line in lines] == [
        ("player connected", None),
        ("game started", room.code),
        ("game finished", room.code),
    ]
    assert not any(
        secret in log for secret in (client.token, "sesame", room.state.proof.seed, *map(json.dumps, hand))
    )
    done = furtif("admin", "rooms", "--data", tmp_path)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1)


def test_every_flag_of_serve_has_its_variable():
    flags = typer.main.get_command(app).commands["serve"].params
    assert len(flags) > 10
    assert [flag.envvar for flag in flags] == [f"FURTIF_{flag.name.upper()}" for flag in flags]


@pytest.mark.parametrize(
    ("given", "read"),
    [
        (" HTTPS://Cards.Example:443/Table/ ", "https://cards.example/Table"),
        ("http://[2001:db8::1]:8470", "http://[2001:db8::1]:8470"),
        ("https://cartes.zoé.example", "https://cartes.xn--zo-cja.example"),
    ],
)
def test_a_public_url_is_read_as_a_browser_would_write_it(given, read):
    assert serving_flags.proxy_settings(given, [], []).public_url == read


@pytest.mark.parametrize(
    "url",
    [
        "cards.example",
        "ftp://a",
        "https://",
        "https://me:hunter2@a",
        "https://me:hunter2",
        "https://a/?hunter2",
        "https://a/../b",
        "https://a b",
        "http://0.0.0.0",
        "https://[a",
        "https://a:99999",
    ],
)
def test_a_public_url_that_makes_no_sense_gets_one_line_with_no_password(url):
    with pytest.raises(Failure, match=r"^--public-url .*$") as failure:
        serving_flags.proxy_settings(url, [], [])
    assert "hunter2" not in str(failure.value)


@pytest.mark.parametrize(
    "flag", ["--trusted-proxy=caddy", "--keep-days=nan", "--password= ", "--metrics=x", "--metrics={taken}"]
)
def test_a_flag_that_cannot_be_used_gets_one_line(tmp_path, flag):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        flag = flag.format(taken=taken.getsockname()[1])
        done = furtif("serve", "--port=0", "--data", tmp_path, flag)
    assert (done.returncode, len(done.stderr.splitlines())) == (1, 1), done.stderr
