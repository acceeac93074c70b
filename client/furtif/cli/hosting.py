"""Hosting from the start menu: the server of `furtif serve`, inside the host's own terminal client."""

from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path

from rich.text import Text

from furtif.client.address import Address
from furtif.client.identities import Identity, server_key
from furtif.protocol.invitations import DEFAULT_PORT
from furtif.server.app import ListenError, Operations, Settings, operating_alone
from furtif.server.store.interface import StoreInUse
from furtif.server.tunnel.settings import Report, TunnelSettings
from furtif.system.failure import Failure
from furtif.terminal.app import FurtifApp
from furtif.terminal.screens.arriving import arrive
from furtif.terminal.screens.base import AppContext, Hosting
from furtif.terminal.words import MUTED, RED, Words
from furtif.web import site


@asynccontextmanager
async def hosting(
    name: str, words: Words, data: Path, is_shared: bool, host: str = "0.0.0.0", port: int = DEFAULT_PORT
) -> AsyncIterator[FurtifApp]:
    """It has the store and the port of `furtif serve`, so each takes up the other's games."""
    state = Hosting()

    def tell(report: Report) -> None:
        if report.what == "opening":
            state.carrier = words.say("host.carrier", style=MUTED, service=report.service)
        elif (key := f"host.trouble.{report.what}") in words.catalogue:
            state.trouble = words.say(key, style=RED, service=report.service, program=report.program)
        else:
            state.trouble = Text()

    tunnel = TunnelSettings(data / "tunnel", tell) if is_shared else None
    settings, operations = Settings(host, port, site=site(), tunnel=tunnel), Operations(data)
    async with AsyncExitStack() as stack:
        try:
            server = await stack.enter_async_context(operating_alone(settings, operations))
        except StoreInUse:
            raise Failure(words("host.running")) from None
        except ListenError:
            raise Failure(words("host.no_port", port=port)) from None
        identity = Identity(data, server_key(Address.parse(server.address)), name)
        client = await stack.enter_async_context(identity.connected(server.address, looking=[]))
        state.has_guests = lambda: len(server.core.services.delivery) > 1
        first = await arrive(client, words, None, False)
        state.needs_a_room = not client.rooms
        yield FurtifApp(AppContext(client, words, hosting=state), first.entry, news=first.news)
