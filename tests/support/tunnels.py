"""Stand-ins for Cloudflare's quick tunnels and for localhost.run, which carry real traffic on loopback.

`cloudflared` follows cloudflared's source: quick_tunnel.go, metrics.go and readiness.go. `ssh` is the real
one, turned to a real sshd, whose events follow localhost.run's own client, in localhost-run/agent-skills.
Each tunnel gets a new name under `.test`. To use them:

    await tunnels.share(site)                     # a server in the test's loop; returns its link
    await tunnels.serve(data, "--share")          # or the command, as a `Process`
    await visitors.through(tunnels).arrive()      # a browser; the SDK needs only the link
"""

import asyncio
import itertools
import json
import os
import shlex
import socket
import sys
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from pathlib import Path

import psutil

from furtif.server.tunnel.settings import Timings, TunnelSettings
from tests.support.edge import DOMAIN, Edge
from tests.support.process import FURTIF
from tests.support.programs import PATIENCE, Process, free_port, program
from tests.support.sshd import need_sshd, sshd

QUICK = Timings(
    name_spreads=0,
    poll=0.02,
    answer_within=PATIENCE,
    check_again=0.02,
    check_every=3600,
    first_retry=0.02,
    first_retry_if_refused=0.02,
)
_PROGRAM = [sys.executable, "-I", "-S", str(Path(__file__).with_name("tunnel_program.py"))]
_STDOUT, _STDERR = 1, 2
_TIME = "2026-01-01T20:00:00Z"
_NOT_JSON = "invalid character 'e' looking for beginning of value"
_CLOUDFLARED_FAILURES = {
    "no_network": 'failed to request quick Tunnel: Post "https://api.trycloudflare.com/tunnel": '
    "dial tcp: lookup api.trycloudflare.com: no such host",
    "refused": "quick tunnel provisioning failed with status 403",
    "busy": f"{_TIME} ERR Error unmarshaling QuickTunnel response: error code: 1015 "
    f'error="{_NOT_JSON}" status_code="429 Too Many Requests"\nfailed to unmarshal quick Tunnel: {_NOT_JSON}',
}
_DENIALS = {"refused": "this address is blocked", "busy": "too many tunnels from this address"}


class Run:
    """One start of a program: its `role`, `pid`, `arguments`, `environment` and `folder`."""

    name = None
    is_ready = True
    """What cloudflared's /ready says."""

    def __init__(self, started, writer):
        vars(self).update(started)
        self.writer = writer

    def order(self, *order):
        self.writer.write(f"{json.dumps(order)}\n".encode())

    def prints(self, text, stream=_STDERR):
        self.order("write", stream, f"{text}\n")

    def emits(self, kind, **data):
        self.prints(json.dumps({"type": f"run.localhost.tunnel.{kind}", "data": data}), _STDOUT)

    def flag(self, name):
        return self.arguments[self.arguments.index(name) + 1]

    async def ended(self):
        def is_running():
            with suppress(psutil.NoSuchProcess):
                return psutil.Process(self.pid).status() != psutil.STATUS_ZOMBIE

        async with asyncio.timeout(PATIENCE):
            while is_running():
                await asyncio.sleep(0.01)


class Tunnels:
    def __init__(self, folder, stack):
        self.bin, self._folder, self._stack = folder / "bin", folder, stack
        self.edge = Edge(folder / "edge.pem")
        self.runs, self.reports = [], []
        self.failure = None
        """For the next starts: `no_network`, `refused`, `busy` or `silent`; for ssh, `wrong_key` too."""
        self.next_name = None
        """What the service says in place of a new name."""
        self._numbers, self._news, self._read = itertools.count(1), asyncio.Event(), 0
        self._sshd, self._starting_sshd = None, asyncio.Lock()

    @property
    def delay(self):
        """Seconds, each way."""
        return self.edge.line.delay

    @delay.setter
    def delay(self, seconds):
        self.edge.line.delay = seconds

    @property
    def run(self):
        return self.runs[-1]

    @property
    def link(self):
        return f"https://{self.run.name}"

    def settings(self, via=None, timings=QUICK):
        def report(report):
            self.reports.append(report)
            self._news.set()

        return TunnelSettings(self._folder / "data with spaces", report, via, timings)

    async def share(self, site, via=None, timings=QUICK, **settings):
        """Starts the server again with a new tunnel, and returns its link."""
        self._read = len(self.reports)
        await site.restart(tunnel=self.settings(via, timings), **settings)
        return (await self.reported("opened")).link

    async def serve(self, data, *flags, port=0):
        """With cloudflared, the link comes 12 s later. With `--share-via ssh`, at once."""
        command = [*FURTIF, "serve", "--data", data, "--port", port, *flags]
        process = await Process.start(
            *command, environment={**self.environment, "PATH": str(self.bin), "LC_ALL": "C.UTF-8"}
        )
        return await self._stack.enter_async_context(process)

    async def reported(self, what):
        """The next such report."""
        await self.until(lambda: any(each.what == what for each in self.reports[self._read :]))
        self._read = next(
            at + 1 for at, each in enumerate(self.reports) if at >= self._read and each.what == what
        )
        return self.reports[self._read - 1]

    async def until(self, condition):
        """For a condition on the reports or the runs."""
        try:
            async with asyncio.timeout(PATIENCE):
                while not condition():
                    self._news.clear()
                    await self._news.wait()
        except TimeoutError:
            raise AssertionError(f"never came about: {self.reports}") from None

    def die(self):
        psutil.Process(self.run.pid).kill()

    def lose_the_tunnel(self):
        """The program lives on."""
        self.run.is_ready = False
        del self.edge.tunnels[self.run.name]
        self.edge.line.cut()

    def rename(self):
        """As localhost.run does after some hours. The connections that are open stay so."""
        del self.edge.tunnels[self.run.name]
        self._register(self.run)

    async def start(self):
        self.bin.mkdir()
        self._control = await self._listen(self._control_one)
        self.proxy = f"http://127.0.0.1:{await self._listen(self.edge.serve)}"
        self._stack.callback(self.edge.line.cut)
        for role in ("cloudflared", "ssh"):
            (self.bin / role).write_text(f'#!/bin/sh\nexec {self._command(role)} "$@"\n')
            (self.bin / role).chmod(0o755)
        # The stand-ins come first on the PATH, and every https name goes to the edge.
        self.environment = {
            "PATH": f"{self.bin}{os.pathsep}{os.environ['PATH']}",
            "SSL_CERT_FILE": str(self.edge.certificate),
            **dict.fromkeys(("https_proxy", "wss_proxy"), self.proxy),
            "no_proxy": "127.0.0.1,localhost,cards.test",  # the last is the web tests' name for 127.0.0.1
        }

    def _command(self, role):
        return shlex.join([*_PROGRAM, role, str(self._control)])

    async def _listen(self, serve):
        server = await asyncio.start_server(serve, "127.0.0.1", 0)
        self._stack.callback(server.close)
        return server.sockets[0].getsockname()[1]

    async def _control_one(self, reader, writer):
        self._stack.callback(writer.close)
        with suppress(OSError, EOFError):
            run = Run(json.loads(await reader.readuntil()), writer)
            if run.role == "session":
                self._open_session(run)
                return
            await (self._cloudflared(run, reader) if run.role == "cloudflared" else self._ssh(run))
            self.runs.append(run)
            self._news.set()

    def _name(self, run):
        run.name = self.next_name or f"quiet-lantern-over-rooftops-{next(self._numbers)}.{DOMAIN}"
        self.edge.tunnels[run.name] = run.port

    async def _cloudflared(self, run, reader):
        assert run.arguments[0] == "tunnel"
        assert json.loads(Path(run.folder, run.flag("--config")).read_text()) == {}
        assert (run.flag("--metrics"), run.flag("--protocol")) == ("127.0.0.1:0", "http2")
        run.prints(f"{_TIME} INF Thank you for trying. Terms: https://www.cloudflare.com/website-terms/")
        run.prints(f"{_TIME} INF Requesting new quick Tunnel on trycloudflare.com...")
        if self.failure in _CLOUDFLARED_FAILURES:
            run.prints(_CLOUDFLARED_FAILURES[self.failure])
            run.writer.close()
            return
        run.order("carry", int(run.flag("--url").removeprefix("http://127.0.0.1:")))
        run.port, run.is_ready = int(await reader.readuntil()), self.failure != "silent"
        self._name(run)

        async def answer(reader, writer):
            with suppress(OSError, EOFError):
                path = (await reader.readuntil(b"\r\n\r\n")).split()[1]
                status, body = 200, {"hostname": run.name}
                if path != b"/quicktunnel":
                    status = 404 if path != b"/ready" else 200 if run.is_ready else 503
                    body = {"status": status, "readyConnections": int(run.is_ready)}
                writer.write(f"HTTP/1.0 {status} \r\n\r\n{json.dumps(body)}".encode())
            writer.close()

        run.prints(f"{_TIME} INF |  https://{run.name}  |")
        run.prints(f"{_TIME} INF Starting metrics server on 127.0.0.1:{await self._listen(answer)}/metrics")

    async def _ssh(self, run):
        """The first value of an option wins, so these turn it to our sshd whatever follows."""
        async with self._starting_sshd:
            if not self._sshd:
                starting = sshd(self._folder / "sshd", self._command("session"))
                self._sshd = await self._stack.enter_async_context(starting)
        port, run.port = self._sshd.port, free_port()
        if self.failure == "no_network":
            deaf = self._stack.enter_context(socket.socket())
            deaf.bind(("127.0.0.1", 0))
            port = deaf.getsockname()[1]
        options = ["-o", "HostName=127.0.0.1", "-o", "ProxyCommand=none", "-p", str(port)]
        self.known_host = self._sshd.known_as("localhost.run")
        if self.failure != "wrong_key":
            (known := self._folder / "known_hosts").write_text(self.known_host)
            options += ["-o", f"GlobalKnownHostsFile={known}"]
        # The service takes port 80 to mean "give me a name". A plain sshd would listen on it.
        forward = run.flag("-R")
        assert forward.startswith("80:127.0.0.1:")
        arguments = [f"{run.port}{each[2:]}" if each == forward else each for each in run.arguments]
        run.order("become", program("ssh"), *options, *arguments)

    def _open_session(self, session):
        """From here on, what the run prints comes through sshd."""
        run = self.run
        assert (session.environment["USER"], session.environment["SSH_ORIGINAL_COMMAND"]) == (
            "nokey",
            "--output json",
        )
        run.writer = session.writer
        run.prints("Welcome to localhost.run!\nTo manage custom domains go to https://admin.localhost.run/")
        if self.failure in _DENIALS:
            run.emits("denied", message=_DENIALS[self.failure])
        elif self.failure != "silent":
            self._register(run)

    def _register(self, run):
        self._name(run)
        run.emits(
            "registered", address=run.name, port=80, message=f"{run.name} tunneled with tls termination"
        )


@asynccontextmanager
async def stand_ins(folder, monkeypatch):
    """While the block lasts, this process and its children find only the stand-ins."""
    folder.mkdir()
    need_sshd()
    async with AsyncExitStack() as stack:
        tunnels = Tunnels(folder, stack)
        await tunnels.start()
        for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
            monkeypatch.delenv(name)
        for name, value in tunnels.environment.items():
            monkeypatch.setenv(name, value)
        yield tunnels
