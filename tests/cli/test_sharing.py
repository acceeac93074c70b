"""`furtif serve --share` as its user runs it, and the recipe for a tunnel of one's own."""

import io
import json
import re
import shlex
import signal
from typing import get_args

import psutil
import pytest
import segno
from typer.testing import CliRunner

from furtif.cli import sharing
from furtif.cli.commands import app
from furtif.client import connect
from furtif.server.tunnel.fetching import fetch
from furtif.server.tunnel.settings import Cause, Report
from furtif.texts import Texts
from tests.support.caddy import caddy
from tests.support.process import FURTIF
from tests.support.programs import PATIENCE, ROOT, Process, free_port, program
from tests.support.sshd import sshd


async def test_it_prints_the_link_and_its_code_exposes_only_the_game_and_stops_cleanly(tunnels, tmp_path):
    (tunnels.bin / "cloudflared").unlink()
    server = await tunnels.serve(tmp_path / "data", "--share", "--metrics", "0")
    await server.says("The link works")
    link, drawn = tunnels.link, io.StringIO()
    segno.make_qr(link).terminal(drawn, compact=True, border=2)
    assert (await server.says("with ssh")).endswith("localhost.run carries its traffic, and could read it.")
    assert f"Share this link: {link}" in server.lines
    assert "\n".join(map(str.rstrip, drawn.getvalue().splitlines())) in "\n".join(server.lines)

    forwards = [each for each in tunnels.run.arguments if "127.0.0.1" in each]
    admin = json.loads((tmp_path / "data/operator.json").read_text())["port"]
    others = {admin, *map(int, re.findall(r"127\.0\.0\.1:(\d+)", "\n".join(server.lines)))}
    assert (len(forwards), len(others)) == (1, 3)
    assert int(forwards[0].rpartition(":")[2]) not in others
    assert (await fetch(f"{link}/metrics", PATIENCE))[0] == 404

    tunnels.die()
    await server.says("The tunnel has closed")
    assert (
        await server.says("The link has changed") == f"The link has changed. Send the new one: {tunnels.link}"
    )
    async with connect(tunnels.link, "Bob") as bob:
        changes = []
        bob.listen(changes.append)
        server.signal(signal.SIGINT)
        assert await server.ended() == 0
        await tunnels.run.ended()
        assert changes[0].reason == "the server is stopping"
    assert "Traceback" not in "".join(server.lines)


@pytest.mark.parametrize(("via", "with_its_helper"), [("ssh", False), ("cloudflared", True)])
async def test_the_tunnel_ends_when_the_server_is_killed(tunnels, tmp_path, via, with_its_helper):
    server = await tunnels.serve(tmp_path / "data", "--share-via", via)
    await tunnels.until(lambda: tunnels.runs)
    if via == "ssh":
        await server.says("Share this link")
    tether = psutil.Process(tunnels.run.pid).parent()
    assert tether.ppid() == server.pid
    if with_its_helper:
        server.signal(signal.SIGSTOP)  # so that it does not tidy up itself
        tether.kill()
    server.signal(signal.SIGKILL)
    await tunnels.run.ended()


@pytest.mark.parametrize("what", [*get_args(Cause), "no_page", "no_websocket"])
def test_each_trouble_has_one_line_with_a_next_step_for_both_kinds_of_host(what, caplog):
    sharing.tell(Report(what, "ssh", "localhost.run", detail="{0} %s"))
    (line,) = caplog.messages
    assert line.isprintable()
    assert re.search("[Ii]nstall|send your friends", line)
    assert f"host.trouble.{what}" in Texts("en").catalogue


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--public-url", "https://cards.test"], "drop either it or --public-url"),
        (["--database", "postgresql://127.0.0.1:1", "--mqtt", "mqtt://127.0.0.1:1"], "for a single server"),
    ],
)
async def test_flags_that_cannot_go_with_it_are_refused(tunnels, tmp_path, flags, cause):
    result = CliRunner().invoke(app, ["serve", "--data", str(tmp_path), "--port", "0", "--share", *flags])
    assert cause in str(result.exception)


async def test_the_recipe_for_a_machine_of_ones_own(tmp_path, monkeypatch):
    """The page's three commands, with free ports for its fixed ones, and this machine for the other."""
    page = (ROOT / "docs/sharing.md").read_text("utf-8")
    block = re.search(r"## Through a machine of your own.*?```sh\n(.*?)```", page, re.DOTALL)[1]
    lines = [line for line in block.replace("\\\n", "").splitlines() if line and not line.startswith("#")]
    here, there, public = free_port(), free_port(), free_port()
    url = f"https://localhost:{public}"
    serve, forward, proxy = (shlex.split(line.replace("https://cards.example.org", url)) for line in lines)
    assert proxy == ["DOMAIN=cards.example.org", "caddy", "run", "--config", "deploy/Caddyfile"]
    forward[forward.index("127.0.0.1:8470:127.0.0.1:8470")] = f"127.0.0.1:{there}:127.0.0.1:{here}"
    serve = [*FURTIF, *serve[1:], "--port", here, "--data", tmp_path / "data", "--log-level", "info"]
    async with (
        await Process.start(*serve) as server,
        sshd(tmp_path / "sshd") as machine,
        caddy(tmp_path / "caddy", there, prefix="", port=public) as front,
    ):
        (tmp_path / "known_hosts").write_text(machine.known_as(f"[127.0.0.1]:{machine.port}"))
        turned = ["-F", "none", "-o", "HostName=127.0.0.1", "-p", machine.port, "-i", machine.user_key]
        ssh = [
            program("ssh"),
            "-v",
            *turned,
            "-o",
            f"UserKnownHostsFile={tmp_path / 'known_hosts'}",
            *forward[1:],
        ]
        monkeypatch.setenv("SSL_CERT_FILE", str(front.authority))
        async with await Process.start(*ssh) as line:
            await line.says("remote forward success")
            await server.says("Furtif is serving")
            async with connect(url, "Bob", password="sesame") as bob:
                room = await bob.create("rest", pace="instant", showdown=1)
                assert bob.invitation(room) == f"{url}/?room={room.code}"
                await room.add_bot("easy")
                await room.start()
                assert await room.play(lambda _, prompt: prompt.legal[-1])
            async with await Process.start(
                *ssh
            ) as second:  # it must not seem to work while the port is taken
                assert await second.ended() == 255
