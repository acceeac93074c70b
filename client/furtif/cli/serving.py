"""`furtif serve`."""

import asyncio
import logging
import signal
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from furtif.cli.failure import Failure
from furtif.cli.pack_files import load_folder
from furtif.games import games
from furtif.server.announcing import announced
from furtif.server.app import ListenError, Running, Settings, running
from furtif.server.limits import NO_RATE_LIMITS, Limits
from furtif.server.store.interface import StoreError
from furtif.server.store.sqlite import SqliteStore
from furtif.web import site


def serve(host: str, port: int, data: Path, packs: Path | None, no_rate_limits: bool) -> None:
    logging.basicConfig(level=logging.WARNING, format="%(asctime)s %(levelname)s %(message)s")
    hosted = games(load_folder(packs) if packs else {})
    settings = Settings(host, port, NO_RATE_LIMITS if no_rate_limits else Limits(), hosted, site())
    try:
        with asyncio.Runner(loop_factory=_fastest_loop()) as runner:
            runner.run(_serve_until_told(settings, data))
    except (StoreError, ListenError) as error:
        raise Failure(error) from None


def _fastest_loop() -> Callable[[], asyncio.AbstractEventLoop]:
    with suppress(ImportError):
        import uvloop

        return uvloop.new_event_loop
    return asyncio.new_event_loop


async def _serve_until_told(settings: Settings, data: Path) -> None:
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        # The loop's own `add_signal_handler` does not exist on Windows.
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    async with running(await SqliteStore.open(data), settings) as server:
        _announce(server, settings, data)
        async with announced(settings.host, server.address):
            await stop.wait()


def _announce(server: Running, settings: Settings, data: Path) -> None:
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
