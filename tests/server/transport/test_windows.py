"""What Windows does differently, simulated."""

import asyncio
import errno
from asyncio.proactor_events import BaseProactorEventLoop
from itertools import count
from types import SimpleNamespace

import pytest

from furtif.server.transport import tcp
from tests.support.pages import ask
from tests.support.site import Site


class FailingProactor:
    def __init__(self, errors):
        self.errors = errors

    def accept(self, listener):
        return asyncio.ensure_future(self._accept(listener))

    async def _accept(self, listener):
        if self.errors:
            raise self.errors.pop()
        return await asyncio.get_running_loop().sock_accept(listener)


class WindowsLoop(asyncio.SelectorEventLoop):
    """It accepts with the very code of Windows's loop."""

    _start_serving = BaseProactorEventLoop._start_serving

    def __init__(self, errors):
        super().__init__()
        self._proactor, self._accept_futures = FailingProactor(errors), {}


def name_deleted():
    error = OSError(errno.EINVAL, "The specified network name is no longer available")
    error.winerror = 64
    return error


@pytest.mark.parametrize("error", [name_deleted, ConnectionAbortedError])
def test_clients_that_give_up_while_they_connect_do_not_close_the_port(tmp_path, error):
    async def serve():
        site = Site(tmp_path)
        await site.start()
        try:
            assert (await ask(site, "/healthz"))[0] == 200
        finally:
            await site.close()

    errors = [error(), error()]
    with asyncio.Runner(loop_factory=lambda: WindowsLoop(errors)) as runner:
        runner.run(serve())
    assert not errors


@pytest.mark.parametrize(("wall", "is_held_up"), [(0.0001, False), (0.0004, True)], ids=["honest", "slow"])
async def test_a_tick_of_the_coarse_cpu_clock_does_not_hold_up_a_request(site, monkeypatch, wall, is_held_up):
    loop, pauses = asyncio.get_running_loop(), []

    def call_later(seconds, callback, *values, real=loop.call_later, **settings):
        if getattr(callback, "__func__", None) is tcp.TcpSocket._work_done:
            pauses.append(seconds)
            seconds = 0
        return real(seconds, callback, *values, **settings)

    clocks = SimpleNamespace(thread_time=count(0, 0.0156).__next__, perf_counter=count(0, wall).__next__)
    monkeypatch.setattr(tcp, "time", clocks)
    monkeypatch.setattr(loop, "call_later", call_later)
    assert (await ask(site, "/healthz", {"Cookie": "x" * 2000}))[0] == 200
    assert max(pauses) == pytest.approx(50 * wall if is_held_up else 0)
