"""`furtif serve`."""

import asyncio
import signal
import sys
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, asynccontextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from furtif.cli.pack_files import load_folder
from furtif.games import games
from furtif.server.app import ListenError, Running, Settings, running
from furtif.server.mqtt.url import BrokerAddress
from furtif.server.ops.admin import Operator, operable
from furtif.server.ops.gc_tuning import keep_collecting
from furtif.server.ops.interfaces import http_address
from furtif.server.ops.mdns import announced
from furtif.server.runtime.services import FeedSink
from furtif.server.store.interface import StoreError
from furtif.server.store.sqlite.store import SqliteStore
from furtif.system.failure import Failure, needing_the_cluster_extra
from furtif.web import site


class Extras(NamedTuple):
    """What the command sets up around the server."""

    data: Path
    packs: Path | None
    metrics: tuple[str, int] | None
    broker: BrokerAddress | None
    database: str | None


def serve(settings: Settings, extras: Extras) -> None:
    settings = replace(settings, games=games(load_folder(extras.packs) if extras.packs else {}), site=site())
    allow_many_sockets()
    try:
        with asyncio.Runner(loop_factory=_fastest_loop(extras)) as runner:
            runner.run(_serve_until_told(settings, extras))
    except (StoreError, ListenError) as error:
        raise Failure(error) from None


def allow_many_sockets() -> None:
    """A shell's usual 1,024 open files, or 256 on macOS, would be the first limit that anybody met."""
    if sys.platform != "win32":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        for wanted in (hard, 10_240):
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
                return


def _fastest_loop(extras: Extras) -> Callable[[], asyncio.AbstractEventLoop]:
    with suppress(ImportError):
        import uvloop

        return uvloop.new_event_loop
    # Windows's default loop cannot watch the MQTT library's socket.
    return asyncio.SelectorEventLoop if extras.broker else asyncio.new_event_loop


async def _serve_until_told(settings: Settings, extras: Extras) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        # The loop's own `add_signal_handler` does not exist on Windows.
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    serving = asyncio.create_task((_serve_as_a_node if extras.database else _serve_alone)(settings, extras))
    stopping = asyncio.create_task(stop.wait())
    await asyncio.wait([serving, stopping], return_when=asyncio.FIRST_COMPLETED)
    serving.cancel()
    stopping.cancel()
    with suppress(asyncio.CancelledError):
        await serving


async def _serve_alone(settings: Settings, extras: Extras) -> None:
    async with AsyncExitStack() as stack:
        store = await SqliteStore.open(extras.data)
        if extras.broker:
            settings = replace(settings, feed=await _publish(stack, extras.broker, store))
        server = await stack.enter_async_context(running(store, settings))
        await stack.enter_async_context(
            _attended(settings, extras, [], server, Operator(server.lobby, store))
        )
        await asyncio.Event().wait()


async def _serve_as_a_node(settings: Settings, extras: Extras) -> None:
    with needing_the_cluster_extra():
        from furtif.server.cluster import node
        from furtif.server.cluster.membership import LeaseLost

    assert extras.database and extras.broker
    try:
        await node.serve(extras.database, extras.broker, settings, partial(_attended, settings, extras, []))
    except LeaseLost as cause:
        raise Failure(cause) from None


@asynccontextmanager
async def _attended(
    settings: Settings, extras: Extras, earlier: list[str], server: Running, operator: Operator
) -> AsyncIterator[None]:
    """All that goes with a server while it serves. A node does so again and again, and says it once."""
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(operable(operator, extras.data))
        metrics = await _export_metrics(stack, server, *extras.metrics) if extras.metrics else None
        if not earlier:
            earlier.append(server.address)
            _announce(server, settings, "PostgreSQL" if extras.database else str(extras.data))
            if metrics:
                print(f"Metrics are at {metrics}/metrics")
            if extras.broker:
                print(f"The feed goes to {extras.broker}, under {extras.broker.prefix}/")
        post, rooms = server.lobby.services.delivery, server.lobby.rooms.loaded
        stack.callback(asyncio.create_task(keep_collecting(lambda: len(post) + len(rooms))).cancel)
        await stack.enter_async_context(announced(settings.host, server.address))
        yield


async def _publish(stack: AsyncExitStack, broker: BrokerAddress, store: SqliteStore) -> FeedSink:
    """Only once the store is ours: a second server, started by mistake, must not clear the topics."""
    from furtif.server.mqtt.feed.publishing import published
    from furtif.server.mqtt.reconnecting import BrokerRefused

    try:
        return await stack.enter_async_context(published(broker))
    except BrokerRefused as refusal:
        await store.aclose()
        raise Failure(refusal) from None


async def _export_metrics(stack: AsyncExitStack, server: Running, host: str, port: int) -> str:
    from furtif.server.ops.metrics import exported

    try:
        return http_address(host, await stack.enter_async_context(exported(server.lobby, host, port)))
    except (OSError, UnicodeError) as error:
        raise Failure(
            f"cannot serve metrics on {host!a} port {port}: {getattr(error, 'strerror', 'no such host')}"
        ) from None


def _announce(server: Running, settings: Settings, data: str) -> None:
    print(f"Furtif is serving at {server.address}")
    print(f"Games are kept in {data}. Ctrl+C stops the server.")
    if not server.shared:
        print(f"To play, open that in a browser, or run: furtif play {server.address}")
        if settings.host in ("0.0.0.0", "::"):
            print("This machine is on no network, so nobody else can connect yet.")
        else:
            print("Only this machine can connect. To let your network in, add --lan.")
        return
    import segno

    best, *others = server.shared
    print(f"\nShare this address: {best}")
    print(f"Friends open it in a browser, scan the code, or run: furtif play {best}")
    if others:
        print(f"If that one does not work: {', '.join(others)}")
    segno.make_qr(best).terminal(compact=True, border=2)
