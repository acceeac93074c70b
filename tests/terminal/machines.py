"""Machines made of network namespaces. Each lasts as long as a process, so none is left behind by name."""

import itertools
import shutil
import subprocess
import sys
from contextlib import ExitStack
from functools import cache

from tests.support.process import FURTIF

_HOLD = "import socket, sys; socket.sethostname(sys.argv[1]); print(flush=True); sys.stdin.read()"
_ROOTLESS = ["--user", "--map-root-user"]
_TRIAL = ["--net", "--uts", "ip", "link", "add", "name", "one", "type", "veth", "peer", "name", "two"]


class NoNamespaces(Exception):
    pass


@cache
def _way_in():
    """The flags that let this user make a namespace."""
    if missing := [tool for tool in ("ip", "unshare", "nsenter") if not shutil.which(tool)]:
        raise NoNamespaces(f"{', '.join(missing)} not on the PATH (Linux's iproute2 and util-linux)")
    for flags in (_ROOTLESS, []):
        trial = subprocess.run(["unshare", *flags, *_TRIAL], capture_output=True, text=True)
        if trial.returncode == 0:
            return flags
    raise NoNamespaces(trial.stderr.strip())


class World(ExitStack):
    """Machines and the cables between them, with no way out to a real network."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.rootless = folder, bool(_way_in())
        self.numbers = itertools.count()
        self._first = None

    def start(self, command, **settings):
        process = self.enter_context(subprocess.Popen(list(map(str, command)), **settings))
        self.callback(process.kill)
        return process

    def machine(self, name):
        # A cable can only join namespaces of one owner, so later machines are made from within the first.
        unshare = [*self._first.inside, "unshare"] if self._first else ["unshare", *_way_in()]
        command = [*unshare, "--net", "--uts", sys.executable, "-S", "-c", _HOLD, name]
        holder = self.start(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        assert holder.stdout.readline(), "the namespace was not made"
        machine = Machine(self, holder.pid)
        self._first = self._first or machine
        machine.ip("link set lo up")
        return machine

    def cable(self, one, its_address, other, the_others):
        link = f"eth{next(self.numbers)}"
        one.ip(f"link add name {link} type veth peer name {link} netns {other.pid}")
        for machine, address in ((one, its_address), (other, the_others)):
            machine.ip(f"link set {link} up", f"address add {address}/24 dev {link}")


class Machine:
    def __init__(self, world, pid):
        self.world, self.pid = world, pid
        self.data = world.folder / str(pid)
        owner = ["--user", "--preserve-credentials"] if world.rootless else []
        self.inside = ["nsenter", "--target", str(pid), *owner, "--net", "--uts"]

    def ip(self, *commands):
        subprocess.run([*self.inside, "ip", "-batch", "-"], input="\n".join(commands), text=True, check=True)

    def dead_end(self, link, address, state="up"):
        """An interface that leads nowhere, as Docker's or a VPN's does."""
        self.ip(
            f"link add name {link} type veth peer name {link}-end",
            f"address add {address}/24 dev {link}",
            f"link set {link} {state}",
        )

    def python(self, source):
        command = [*self.inside, sys.executable, "-u", "-c", source]
        return self.world.start(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def serve(self, *arguments):
        """Does not wait for it, so that several can start at once: see `ready`."""
        data = self.data / f"server{next(self.world.numbers)}"
        command = [*self.inside, *FURTIF, "serve", "--data", data, *arguments]
        return self.world.start(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8")


def ready(*servers):
    for server in servers:
        assert server.stdout.readline().startswith("Furtif is serving at "), server.stderr.read()
