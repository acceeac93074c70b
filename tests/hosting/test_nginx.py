"""The nginx recipe of docs/hosting.md and its `furtif serve` line, as that page has them."""

import asyncio
import http.client
import json
import os
import pwd
import re
import shlex
import ssl
from contextlib import asynccontextmanager

from furtif.client import connect
from tests.support.certificates import certify
from tests.support.peer import Peer
from tests.support.process import serving
from tests.support.programs import ROOT, Process, free_port, program

SECTION = (ROOT / "docs/hosting.md").read_text("utf-8").partition("## Behind a proxy")[2]
(COMMAND,) = re.findall(r"^furtif serve (.*)", SECTION, re.M)
(RECIPE,) = re.findall(r"```nginx\n(.*?)```", SECTION, re.S)

# What a distribution's nginx.conf has around a site. It is one process, which a test can kill.
AROUND = """
daemon off;
master_process off;
user {user};
pid nginx.pid;
error_log stderr notice;
events {{}}
http {{
    access_log off;
    {folders}
    {recipe}
}}
"""
OTHER_RULES = r"location ~ \.(js|css|png)$ { return 404; } location / { return 404; }"


@asynccontextmanager
async def nginx(folder, port, upstream, certificate):
    recipe = re.sub(r"/etc/letsencrypt/\S+pem", str(certificate), RECIPE)
    recipe = recipe.replace("cards.example.org;", f"localhost; {OTHER_RULES}")
    recipe = recipe.replace("listen 443", f"listen 127.0.0.1:{port}").replace(
        "http://127.0.0.1:8470", upstream
    )
    kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
    folders = " ".join(f"{kind}_temp_path {kind};" for kind in kinds)
    user = pwd.getpwuid(os.getuid()).pw_name
    (folder / "nginx.conf").write_text(AROUND.format(user=user, folders=folders, recipe=recipe))
    command = (program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr")
    async with await Process.start(*command) as process:
        await process.says("getrlimit")  # its last words at the start, once it listens
        yield


async def test_it_carries_the_page_a_game_and_the_real_address_under_a_path(tmp_path, monkeypatch):
    program("nginx")
    port, certificate = free_port(), certify(tmp_path / "site.pem", "localhost")
    origin, tls = f"https://localhost:{port}", ssl.create_default_context(cafile=certificate)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    flags = shlex.split(COMMAND.replace("https://cards.example.org", origin))

    def fetch(path):
        connection = http.client.HTTPSConnection("localhost", port, context=tls)
        connection.request("GET", path.removeprefix(origin))
        with connection.getresponse() as response:
            return response.status, response.getheader("Location"), response.read()

    with serving(tmp_path / "data", *flags, "--log-level=info", "--log-format=json") as (server, address):
        async with nginx(tmp_path, port, address, certificate):
            assert fetch("/cards?room=K7QMXW")[:2] == (301, f"{origin}/cards/?room=K7QMXW")
            page = fetch("/cards/?room=K7QMXW")[2].decode()
            script = re.search('type="module" src="(.*?)"', page)[1]
            assert fetch(f"/cards/{script}")[0] == fetch("/cards/worker.js")[0] == 200
            picture = re.search('og:image" content="(.*?)"', page)[1]
            assert picture.startswith(f"{origin}/cards/") and fetch(picture)[2].startswith(b"\x89PNG")

            async with asyncio.timeout(60), connect(f"{origin}/cards", "Ana") as ana:
                room = await ana.create(pace="instant")
                assert ana.invitation(room) == f"{origin}/cards/?room={room.code}"
                await room.add_bot("easy")
                await room.start()
                assert (await room.play(lambda _, prompt: prompt.legal[0])).winners

            claim = {"X-Forwarded-For": "127.0.0.3"}
            browser = await Peer.open(
                f"{origin}/cards",
                ssl=tls,
                origin=origin,
                local_addr=("127.0.0.2", 0),
                additional_headers=claim,
            )
            await browser.ok("hello", name="Bob")
            await browser.close()
        server.terminate()
        log = [json.loads(line) for line in server.stderr]
    assert [line["address"] for line in log if line.get("player") == browser.player] == ["127.0.0.2"]
    assert {line["level"] for line in log} == {"info"}
