"""Puts a server together, and takes it apart."""

import asyncio
import errno
import os
import socket
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import aclosing, asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from ipaddress import ip_address
from random import Random, SystemRandom
from typing import TypeVar

from furtif.games import GAMES
from furtif.games.interface import Game
from furtif.server.api.http_routes import Door
from furtif.server.clock import Clock, LoopClock
from furtif.server.limits import Limits
from furtif.server.lobby.dispatch import Lobby
from furtif.server.ops import interfaces
from furtif.server.runtime.retention import keep_sweeping
from furtif.server.runtime.services import FeedSink
from furtif.server.store.group_commit import BUSY_PACE
from furtif.server.store.interface import Store
from furtif.server.transport.proxies import ProxySettings
from furtif.server.transport.static_files import Pages
from furtif.server.transport.websocket import Socket

AnyLobby = TypeVar("AnyLobby", bound=Lobby)


class ListenError(Exception):
    """The address cannot be listened on. The message is one line, fit for an operator."""


@dataclass(frozen=True)
class Settings:
    host: str = "127.0.0.1"
    port: int = 0
    limits: Limits = field(default_factory=Limits)
    games: Mapping[str, Game] = field(default_factory=lambda: GAMES)
    site: Mapping[str, bytes] = field(default_factory=dict)
    """The web client's files."""
    clock: Clock | None = None
    rng: Random = field(default_factory=SystemRandom)
    """The source of seeds and room codes."""
    proxy: ProxySettings = field(default_factory=ProxySettings)
    password: str | None = field(default=None, repr=False)
    feed: FeedSink | None = None
    keep_days: float | None = None


@dataclass(frozen=True)
class Running:
    lobby: Lobby
    address: str
    """For this machine."""
    shared: list[str]
    """For other machines, likeliest first. Empty on loopback."""


def make_lobby(store: Store, settings: Settings, kind: Callable[..., AnyLobby]) -> AnyLobby:
    return kind(
        settings.games,
        store,
        settings.clock or LoopClock(),
        settings.limits,
        settings.rng,
        password=settings.password,
        feed=settings.feed,
        pace=BUSY_PACE,
    )


@asynccontextmanager
async def running(store: Store, settings: Settings, lobby: Lobby | None = None) -> AsyncIterator[Running]:
    """Serve for as long as the block lasts. The store is closed afterwards."""
    lobby = lobby or make_lobby(store, settings, Lobby)
    clock = lobby.services.clock
    lobby.public_url = settings.proxy.public_url
    door = Door(Pages(settings.site), lobby, settings.proxy, settings.limits, clock)
    async with aclosing(store), aclosing(lobby.services.bot_pool):
        lobby.players.bans.update(await store.bans())
        server = await _listen(door, settings)
        expensive_requests = []
        if settings.keep_days is not None:
            expensive_requests.append(
                asyncio.create_task(keep_sweeping(settings.keep_days, store, lobby.rooms, clock))
            )
        try:
            host, port = server.sockets[0].getsockname()[:2]
            bound = ip_address(host)
            if bound.is_unspecified:
                host, others = "::1" if bound.version == 6 else "127.0.0.1", interfaces.lan_hosts()
            else:
                others = [] if bound.is_loopback else [host]
            shared = [interfaces.http_address(other, port) for other in others]
            shared = [settings.proxy.public_url] if settings.proxy.public_url else shared
            lobby.address = shared[0] if shared else None
            yield Running(lobby, interfaces.http_address(host, port), shared)
        finally:
            door.gateway.closing = True
            server.close()
            for chore in expensive_requests:
                chore.cancel()
            await lobby.stop()
            await door.hang_up_on_all()
            await lobby.stop()


async def _listen(door: Door, settings: Settings) -> asyncio.Server:
    try:
        return await asyncio.get_running_loop().create_server(
            partial(Socket, door), settings.host, settings.port, backlog=1024
        )
    except (socket.gaierror, UnicodeError):
        raise ListenError(f"cannot listen on {settings.host!r}: no such host") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ListenError(f"port {settings.port} is already in use; choose another with --port") from None
        cause = os.strerror(error.errno) if error.errno else "no such address on this machine"
        raise ListenError(f"cannot listen on {settings.host} port {settings.port}: {cause}") from None
