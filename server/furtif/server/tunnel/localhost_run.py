"""localhost.run, reached with the system's ssh. It tells of the tunnel in lines of JSON."""

import re
from pathlib import Path
from typing import ClassVar

from pydantic import BaseModel, ValidationError

from furtif.server.tunnel.carrier import Carrier
from furtif.server.tunnel.settings import Cause

HOST_KEY = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAILVqOuSMnyeGDVO1lG6EaG5In/dXABCchhmHKkuRU2s9"
"""docs/sharing.md says where it comes from, and how a user adds another."""

_TOO_MANY = r"too many|rate.?limit"
_OPTIONS = (
    "BatchMode=yes",
    "PubkeyAuthentication=no",
    "ExitOnForwardFailure=yes",
    "ConnectTimeout=15",
    "ServerAliveInterval=10",
    "ServerAliveCountMax=3",
    "StrictHostKeyChecking=yes",
    "CheckHostIP=no",
    "HostKeyAlias=localhost.run",
    # In the folder where ssh runs. It would split a whole path at its spaces.
    "GlobalKnownHostsFile=pinned_hosts",
    "UserKnownHostsFile=known_hosts",
)


class _Data(BaseModel):
    address: str | None = None
    message: str | None = None


class _Event(_Data):
    """The service's earlier form had an `event`, and the address beside it."""

    type: str = ""
    subject: str | None = None
    event: str | None = None
    data: _Data = _Data()


class LocalhostRun(Carrier):
    PROGRAM = "ssh"
    SERVICE = "localhost.run"
    SYMPTOMS: ClassVar[dict[Cause, str]] = {
        "wrong_key": r"Host key verification failed",
        "no_network": r"Could not resolve hostname|connect to host|timed out",
        "busy": _TOO_MANY,
        "refused": r"Permission denied|forwarding failed|Connection (closed|reset)",
    }

    def prepare(self, folder: Path, port: int) -> list[str]:
        (folder / "pinned_hosts").write_text(f"localhost.run {HOST_KEY}\n", encoding="ascii")
        # The user's own configuration could forward their agent, or other ports, to the service.
        (config := folder / "ssh_config").write_text("", encoding="ascii")
        return [
            *("-F", config.name, "-T"),
            *(word for option in _OPTIONS for word in ("-o", option)),
            *("-R", f"80:127.0.0.1:{port}", "nokey@localhost.run", "--", "--output", "json"),
        ]

    def _read(self, line: str) -> None:
        try:
            event = _Event.model_validate_json(line)
        except ValidationError:
            return
        if event.type == "run.localhost.tunnel.registered":
            self._take_name(event.data.address or event.subject or "")
        elif event.event == "tcpip-forward" and event.address:
            self._take_name(event.address)
        elif event.type == "run.localhost.tunnel.denied":
            why = event.data.message or ""
            self._fail("busy" if re.search(_TOO_MANY, why, re.IGNORECASE) else "refused", why)
