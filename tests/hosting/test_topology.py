"""Compose's three services as local processes, with the commands, files and variables that it gives them.

Only the addresses and the folders are changed.
"""

import asyncio
import json
import re

import pytest

from furtif.client import Refused, connect
from tests.support.caddy import HOST, caddy
from tests.support.mosquitto import PASSWORDS, mosquitto
from tests.support.programs import ROOT, Process, free_port, program


def locally(service, key):
    """One of its commands, reading the folder that would be mounted."""
    (mount,) = (each for each in service["volumes"] if each["type"] == "bind")
    return [re.sub(f"^{mount['target']}", mount["source"], word) for word in service[key]]


async def is_healthy(service, environment, *flags):
    kind, *words = (word.replace("$$", "$") for word in service["healthcheck"]["test"])
    command = ["sh", "-c", " ".join([*words, *flags])] if kind == "CMD-SHELL" else words
    async with await Process.start(*command, environment=environment) as check:
        return await check.ended() == 0


@pytest.mark.parametrize(("prefix", "password"), [("", ""), ("/cards", "sesame")])
async def test_a_game_goes_in_through_caddy_and_out_through_mosquitto(
    config, tmp_path, monkeypatch, prefix, password
):
    program("mosquitto_sub")
    services = config(DOMAIN=HOST, PREFIX=prefix, FURTIF_PASSWORD=password)["services"]
    front, back, given = services["caddy"], services["mosquitto"], services["furtif"]["environment"]
    (name,) = services["furtif"]["networks"]["front"]["aliases"]
    assert front["environment"]["UPSTREAM"] == f"{name}:{given['FURTIF_PORT']}"
    command = json.loads(re.search(r"^CMD (.*)", (ROOT / "Dockerfile").read_text("utf-8"), re.M)[1])
    port = free_port()

    async with (
        mosquitto(tmp_path, back["environment"], locally(back, "entrypoint")) as broker,
        caddy(tmp_path, port, environment=front["environment"], command=locally(front, "command")) as proxy,
    ):
        environment = given | {
            "FURTIF_PORT": str(port),
            "FURTIF_DATA": str(tmp_path / "data"),
            "FURTIF_TRUSTED_PROXY": "127.0.0.1",
            "FURTIF_PUBLIC_URL": given["FURTIF_PUBLIC_URL"].replace(HOST, f"{HOST}:{proxy.port}"),
            "FURTIF_MQTT": given["FURTIF_MQTT"].replace("@mosquitto:1883", f"@127.0.0.1:{broker.port}"),
        }
        assert not await is_healthy(services["furtif"], environment)
        monkeypatch.setenv("SSL_CERT_FILE", str(proxy.authority))
        feed = await broker.subscriber()
        async with await Process.start(*command, environment=environment) as server:
            await server.says("Furtif is serving")
            assert await is_healthy(services["furtif"], environment)
            assert await is_healthy(back, back["environment"], f"-h 127.0.0.1 -p {broker.port}")

            if password:
                with pytest.raises(Refused, match="password"):
                    async with connect(proxy.url, "Eve"):
                        pass
            async with connect(proxy.url, "Ana", password=password or None) as ana, asyncio.timeout(60):
                room = await ana.create(public=True, pace="instant")
                assert ana.invitation(room) == f"{proxy.url}/?room={room.code}"
                await room.add_bot("easy")
                await room.start()
                result = await room.play(lambda view, prompt: prompt.legal[-1])
            await feed.sees("furtif/results", room=room.code, winners=result.winners)
            assert await server.stop() == 0
        await feed.sees("furtif/status", online=False)

    logged = [json.loads(line) for line in server.lines if line.startswith("{")]
    assert {each["level"] for each in logged} == {"info"}
    assert "game finished" in [each["message"] for each in logged]
    output = "".join([*server.lines, *broker.process.lines, *proxy.process.lines])
    assert not any(secret in output for secret in (ana.token, "sesame", *PASSWORDS.values()))
