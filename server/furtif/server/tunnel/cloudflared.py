"""Cloudflare's quick tunnels. The name and the state are asked of cloudflared's own status port."""

import asyncio
import re
import time
from contextlib import suppress
from http import HTTPStatus
from pathlib import Path
from typing import ClassVar

from pydantic import BaseModel, ValidationError

from furtif.server.tunnel.carrier import Carrier
from furtif.server.tunnel.fetching import fetch
from furtif.server.tunnel.settings import Cause

_STATUS_PORT = re.compile(r"Starting metrics server on 127\.0\.0\.1:([0-9]{1,5})/metrics")


class _QuickTunnel(BaseModel):
    hostname: str


class Cloudflared(Carrier):
    PROGRAM = "cloudflared"
    SERVICE = "Cloudflare"
    SYMPTOMS: ClassVar[dict[Cause, str]] = {
        "busy": r"429 Too Many|status 429|error code: 1015",
        "refused": r"provisioning failed|failed to (unmarshal|parse) quick Tunnel|Unauthorized",
        "no_network": r"failed to request quick Tunnel|dial tcp|Unable to establish|edge discovery",
    }

    _status_port = ""

    def prepare(self, folder: Path, port: int) -> list[str]:
        # The user's own configuration would override --url, and could publish other ports.
        (config := folder / "cloudflared.yml").write_text("{}\n", encoding="ascii")
        return [
            *("tunnel", "--config", config.name, "--no-autoupdate"),
            *("--protocol", "http2"),  # some networks block QUIC
            *("--metrics", "127.0.0.1:0", "--grace-period", "1s", "--url", f"http://127.0.0.1:{port}"),
        ]

    def _read(self, line: str) -> None:
        # Only the first counts: later lines quote what visitors ask for.
        if not self._status_port and (found := _STATUS_PORT.search(line)):
            self._status_port = found[1]

    def _fail(self, cause: Cause, detail: str = "") -> None:
        """Its line for a 429 is about JSON, and its log's lines start with a time and a level."""
        super()._fail(cause, "HTTP 429" if cause == "busy" else re.sub(r"^\S+Z [A-Z]{3} ", "", detail))

    async def watch(self) -> None:
        timings = self._timings
        while not (
            self._status_port and await self._ask("ready") is not None and (name := await self._name())
        ):
            await asyncio.sleep(timings.poll)
        await asyncio.sleep(timings.name_spreads)
        self._take_name(name)
        # The process can outlive its tunnel.
        last_ready = time.monotonic()
        while True:
            await asyncio.sleep(timings.poll)
            if await self._ask("ready") is not None:
                last_ready = time.monotonic()
            elif time.monotonic() - last_ready > timings.reconnects_within:
                return self._fail("died")

    async def _name(self) -> str:
        try:
            return _QuickTunnel.model_validate_json(await self._ask("quicktunnel") or b"").hostname
        except ValidationError:
            return ""

    async def _ask(self, path: str) -> bytes | None:
        with suppress(OSError):
            url = f"http://127.0.0.1:{self._status_port}/{path}"
            status, body = await fetch(url, self._timings.answer_within)
            return body if status == HTTPStatus.OK else None
        return None
