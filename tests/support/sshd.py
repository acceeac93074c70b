"""A real sshd on a free loopback port, with users of its own. It changes nothing on the machine.

It runs unprivileged in a user namespace, where /etc/passwd is ours. `you` logs in with a key, and may only
forward ports. `nokey` needs no key, as at localhost.run, and can run one fixed command.
"""

import subprocess
from contextlib import asynccontextmanager
from pathlib import Path
from typing import NamedTuple

import pytest

from tests.support.programs import Process, free_port, program

_AS_A_USER = 'mount --bind "$1" /etc/passwd && shift && exec unshare --map-user=1000 --map-group=1000 "$@"'
_IN_A_NAMESPACE = ["--user", "--map-root-user", "--mount"]


class Sshd(NamedTuple):
    port: int
    host_key: str
    user_key: Path
    process: Process

    def known_as(self, name):
        """A line for a known_hosts file."""
        return f"{name} {self.host_key}\n"


def _new_key(path):
    subprocess.run([program("ssh-keygen"), "-q", "-t", "ed25519", "-N", "", "-C", "", "-f", path], check=True)
    return Path(f"{path}.pub").read_text().strip()


def need_sshd():
    """Without it, or ssh, or user namespaces, the test is skipped."""
    program("ssh"), program("sshd")
    trial = [program("unshare"), *_IN_A_NAMESPACE, program("true")]
    if subprocess.run(trial, capture_output=True).returncode:
        pytest.skip("this test needs user namespaces")


@asynccontextmanager
async def sshd(folder, command_of_nokey=None):
    need_sshd()
    path, unshare, port = Path(program("sshd")).resolve(), program("unshare"), free_port()
    folder.mkdir(parents=True)
    host_key = _new_key(folder / "host_key")
    _new_key(folder / "user_key")
    users = ["you:x", *(["nokey:"] if command_of_nokey else [])]
    (folder / "passwd").write_text("".join(f"{user}:1000:1000::{folder}:/bin/sh\n" for user in users))
    # From version 9.8 it has helpers, which an unpacked package does not have in their usual place.
    helpers = {
        f"Sshd{each.title()}Path": path.parents[1] / f"lib/openssh/sshd-{each}"
        for each in ("session", "auth")
    }
    settings = [
        *(f"{name} {helper}" for name, helper in helpers.items() if helper.exists()),
        f"ListenAddress 127.0.0.1:{port}",
        f"HostKey {folder / 'host_key'}",
        f"AuthorizedKeysFile {folder / 'user_key.pub'}",
        f"ForceCommand {command_of_nokey or 'false'}",
        "PidFile none",
        "StrictModes no",
        "PermitEmptyPasswords yes",
        "AllowTcpForwarding remote",
        "AllowStreamLocalForwarding no",
        "KexAlgorithms curve25519-sha256",  # the default takes ten times the CPU
    ]
    (folder / "config").write_text("\n".join(settings))
    command = [unshare, *_IN_A_NAMESPACE, "sh", "-c", _AS_A_USER, "sh", folder / "passwd"]
    async with await Process.start(*command, path, "-D", "-e", "-f", folder / "config") as process:
        await process.says("Server listening")
        yield Sshd(port, host_key, folder / "user_key", process)
