"""`furtif serve`: runs a server until it is told to stop, and prints where it is."""

import asyncio
import signal
import sys
from contextlib import suppress

from furtif.cli.sharing import print_qr_code
from furtif.server.app import ListenError, Operations, Running, Settings, serve_alone
from furtif.server.mqtt.url import BrokerAddress, BrokerRefused
from furtif.server.store.interface import StoreError
from furtif.system.failure import Failure, needing_the_cluster_extra
from furtif.system.network import allow_many_sockets, fastest_loop


def serve(settings: Settings, operations: Operations, database: str | None) -> None:
    allow_many_sockets()
    # Windows's default loop cannot watch the MQTT library's socket.
    loop = asyncio.SelectorEventLoop if operations.broker and sys.platform == "win32" else fastest_loop()
    try:
        with asyncio.Runner(loop_factory=loop) as runner:
            runner.run(_serve_until_told(settings, operations, database))
    except (StoreError, ListenError, BrokerRefused) as error:
        raise Failure(error) from None


async def _serve_until_told(settings: Settings, operations: Operations, database: str | None) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        # The loop's own `add_signal_handler` does not exist on Windows.
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    serving = asyncio.create_task(_serve(settings, operations, database))
    serving.add_done_callback(lambda _: stop.set())
    await stop.wait()
    serving.cancel()
    with suppress(asyncio.CancelledError):
        await serving


async def _serve(settings: Settings, operations: Operations, database: str | None) -> None:
    if not database:
        return await serve_alone(settings, operations)
    with needing_the_cluster_extra():
        from furtif.server.cluster.membership import LeaseLost
        from furtif.server.cluster.node import serve_as_a_node
    try:
        return await serve_as_a_node(database, settings, operations)
    except LeaseLost as cause:
        raise Failure(cause) from None


def announce(data: str, broker: BrokerAddress | None, server: Running, metrics: str | None) -> None:
    print_addresses(server.address, server.shared, server.core.settings.host, data, bool(server.tunnel))
    if server.operator_link:
        print(f"Locked out of a saved game? Open the operator's link on this machine: {server.operator_link}")
    if metrics:
        print(f"Metrics are at {metrics}/metrics")
    if broker:
        print(f"The feed goes to {broker}, under {broker.prefix}/")


def print_addresses(address: str, shared: list[str], host: str, data: str, has_tunnel: bool = False) -> None:
    print(f"Furtif is serving at {address}")
    print(f"Games are kept in {data}. Ctrl+C stops the server.")
    if not shared:
        print(f"To play, open that in a browser, or run: furtif play {address}")
        if has_tunnel:
            return
        if host in ("0.0.0.0", "::"):
            print("This machine is on no network, so nobody else can connect yet.")
        else:
            print("Only this machine can connect. To let your network in, add --lan.")
            print("For friends anywhere, add --share.")
        return
    best, *others = shared
    print(f"\nShare this address{' on this network' if has_tunnel else ''}: {best}")
    print(f"Friends open it in a browser, scan the code, or run: furtif play {best}")
    if others:
        print(f"If that one does not work: {', '.join(others)}")
    print_qr_code(best)
