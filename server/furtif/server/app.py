"""Puts a server together, and takes it apart."""

import asyncio
import errno
import os
import socket
import sys
from collections import Counter
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import AsyncExitStack, aclosing, asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from ipaddress import ip_address
from pathlib import Path
from random import Random, SystemRandom
from typing import TYPE_CHECKING

from furtif.games import GAMES
from furtif.games.interface import Game
from furtif.server.api.cookies import OperatorPass
from furtif.server.api.http_routes import HttpRoutes
from furtif.server.api.session import open_session
from furtif.server.clock import Clock, LoopClock, RunningTime
from furtif.server.limits import Limits
from furtif.server.lobby.accounts import Accounts
from furtif.server.lobby.challenges import Challenges
from furtif.server.lobby.dispatch import Dispatcher
from furtif.server.lobby.history import Histories
from furtif.server.lobby.ladder import Ladder
from furtif.server.lobby.matchmaking import Matchmaking
from furtif.server.lobby.packs import Packs
from furtif.server.lobby.quick_matches import QuickMatches
from furtif.server.lobby.quotas import Quotas
from furtif.server.lobby.replays import Replays
from furtif.server.lobby.routing import LocalRouter, Router
from furtif.server.mqtt.url import BrokerAddress
from furtif.server.ops.admin import Admin, AdminScope, LocalScope, admin_port
from furtif.server.ops.gc_tuning import keep_collecting
from furtif.server.ops.interfaces import http_address, lan_hosts
from furtif.server.ops.mdns import announced
from furtif.server.runtime.bot_pool import BotPool
from furtif.server.runtime.delivery import Delivery
from furtif.server.runtime.ladder_followers import LadderFollowers
from furtif.server.runtime.loaded_rooms import LoadedRooms
from furtif.server.runtime.ownership import Ownership, SoleOwner
from furtif.server.runtime.public_rooms import FeedSink, PublicRooms
from furtif.server.runtime.retention import keep_sweeping
from furtif.server.runtime.services import Services
from furtif.server.store.group_commit import BUSY_PACE, GroupCommit
from furtif.server.store.health import Health
from furtif.server.store.queries import Store
from furtif.server.store.sqlite.store import SqliteStore
from furtif.server.ticks import Pace, Ticks
from furtif.server.transport.http import HttpExchange
from furtif.server.transport.proxies import ProxySettings, TunnelProxy
from furtif.server.transport.static_files import StaticFiles
from furtif.server.transport.tcp import Listener, TcpSocket
from furtif.server.tunnel.settings import TunnelSettings
from furtif.system.network import survive_failed_accepts

if TYPE_CHECKING:
    from furtif.server.tunnel.supervisor import Tunnel


class ListenError(Exception):
    """An address cannot be listened on. The message is one line, fit for an operator."""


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
    node_name: str | None = None
    """In a cluster: by which the proxy leads to this node."""
    keep_days: float | None = None
    commit_pace: float = BUSY_PACE
    tick_pace: Pace = field(default_factory=Pace)
    tick_timer: Clock | None = None
    brought_packs: bool = True
    """Whether players may open rooms with packs of their own."""
    tunnel: TunnelSettings | None = None


class Core:
    """The parts of a server that need no socket. A cluster's node has the same ones."""

    def __init__(self, store: Store, settings: Settings, ownership: Ownership) -> None:
        self.store, self.settings, games, counts = store, settings, settings.games, Counter[str]()
        clock = settings.clock or RunningTime()
        self.services = services = Services(
            clock,
            Ticks(clock, settings.tick_timer or LoopClock(), settings.tick_pace),
            settings.limits,
            GroupCommit(store, settings.commit_pace),
            Delivery(ownership),
            PublicRooms(settings.feed),
            LadderFollowers(clock),
            BotPool(counts),
            counts,
        )
        self.rooms = LoadedRooms(games, store, services, ownership, settings.rng)
        self.accounts = Accounts(store, services, settings.password)
        self.replays = Replays(games, store, services)
        self.packs = Packs(games, settings.brought_packs)
        self.histories = Histories(games, store, services)
        quotas = Quotas(self.rooms, services)
        self.matchmaking = Matchmaking(games, self.rooms, quotas, self.replays, self.packs, services)
        self.ladder = Ladder(games, store, services)
        self.quick_matches = QuickMatches(self.rooms, self.matchmaking, quotas, store, services)
        self.challenges = Challenges(self.rooms, self.matchmaking, quotas, store, services)
        self.router = LocalRouter(self.rooms, self.quick_matches, self.challenges, quotas, services)
        self.admin_scope = LocalScope(self.rooms, self.accounts)

    async def start(self) -> None:
        await self.accounts.load_bans()
        for code in await self.store.rated_rooms():  # they must end even if nobody comes back to them
            self.rooms.load_soon(code)

    def dispatcher(self, router: Router) -> Dispatcher:
        parts = self.services, self.accounts, self.matchmaking, self.replays, self.packs, self.histories
        return Dispatcher(self.settings.games, *parts, self.ladder, router, self.settings.proxy.public_url)


@dataclass(frozen=True)
class Running:
    core: Core
    dispatcher: Dispatcher
    admin: Admin
    address: str
    """For this machine."""
    shared: list[str]
    """For other machines, likeliest first. Empty on loopback."""
    operator_link: str | None
    """It makes a browser on this machine the operator's. A node has none: its rooms may be on another."""
    tunnel: "Tunnel | None" = None
    """It is not started yet."""


@dataclass(frozen=True)
class Operations:
    """What `furtif serve` sets up around a server."""

    data: Path
    metrics: tuple[str, int] | None = None
    broker: BrokerAddress | None = None
    on_ready: Callable[[Running, str | None], None] = lambda *_: None
    """It is also given the metrics' address."""


async def serve_alone(settings: Settings, operations: Operations) -> None:
    """Until it is cancelled. It raises as `operating_alone` does."""
    # SQLite's thread needs the GIL back several times in a commit. By default a busy loop keeps it for 5 ms.
    sys.setswitchinterval(0.0005)
    async with operating_alone(settings, operations):
        await asyncio.Event().wait()


@asynccontextmanager
async def operating_alone(settings: Settings, operations: Operations) -> AsyncIterator[Running]:
    """All of `furtif serve`. Raises `StoreError`, `BrokerRefused` or `ListenError` if it cannot start."""
    async with aclosing(await SqliteStore.open(operations.data)) as store, AsyncExitStack() as stack:
        # Only once the store is ours: a second server, started by mistake, must not clear the topics.
        if operations.broker:
            from furtif.server.mqtt.feed.publishing import published

            settings = replace(settings, feed=await stack.enter_async_context(published(operations.broker)))
        core = Core(store, settings, SoleOwner(store))
        async with listening(core, core.router, core.admin_scope) as server, operated(server, operations):
            yield server


@asynccontextmanager
async def running(store: SqliteStore, settings: Settings) -> AsyncIterator[Running]:
    """A single server, for as long as the block lasts. The store is closed afterwards."""
    core = Core(store, settings, SoleOwner(store))
    async with aclosing(store), listening(core, core.router, core.admin_scope) as server:
        if server.tunnel:
            server.tunnel.start()
        yield server


@asynccontextmanager
async def listening(core: Core, router: Router, scope: AdminScope) -> AsyncIterator[Running]:
    settings, services, dispatcher = core.settings, core.services, core.dispatcher(router)
    health, sessions = Health(services.commits, services.clock), partial(open_session, dispatcher, services)
    files, operator_pass = StaticFiles(settings.site), OperatorPass(settings.host)
    ports: dict[asyncio.Server, Listener] = {}

    async def listen(host: str, port: int, proxy: ProxySettings) -> tuple[str, int]:
        listener = Listener(settings.limits, services.clock, services.ticks, proxy)
        routes = HttpRoutes(
            listener, files, core.replays, core.ladder, health, sessions, settings.password, operator_pass
        )
        server = await _listen(partial(TcpSocket, listener, partial(HttpExchange, routes)), host, port)
        ports[server] = listener
        return tuple(server.sockets[0].getsockname()[:2])

    async with aclosing(services.bot_pool), aclosing(core.replays), aclosing(core.packs):
        await core.start()
        address, shared = _addresses(*await listen(settings.host, settings.port, settings.proxy))
        tunnel = None
        tasks = [asyncio.create_task(core.histories.index_old_rooms(settings.keep_days))]
        if days := settings.keep_days:
            tasks.append(asyncio.create_task(keep_sweeping(days, core.store, core.rooms, services.clock)))
        if isinstance(services.clock, RunningTime):
            tasks.append(asyncio.create_task(services.clock.keep_reading()))
        try:
            shared = [settings.proxy.public_url] if settings.proxy.public_url else shared
            dispatcher.address = shared[0] if shared else None
            if settings.tunnel:
                from furtif.server.tunnel.supervisor import Tunnel

                # A port of its own: what the tunnel brings arrives on loopback, but is never this machine's.
                _, port = await listen("127.0.0.1", 0, TunnelProxy(origins=settings.proxy.origins))
                tunnel = Tunnel(settings.tunnel, port, dispatcher.set_tunnel)
            admin = Admin(core.store, core.accounts, services.delivery, scope)
            operator_link = operator_pass.link(address) if router is core.router else None
            yield Running(core, dispatcher, admin, address, shared, operator_link, tunnel)
        finally:
            dispatcher.is_stopped = True
            for server in ports:
                server.close()
            for task in tasks:
                task.cancel()
            await router.stop()
            for listener in ports.values():
                await listener.close_all()
            if tunnel:  # only now, since it has carried the last words to the players
                await tunnel.aclose()
            await router.stop()  # a request that was being served may have loaded a room


@asynccontextmanager
async def operated(server: Running, operations: Operations) -> AsyncIterator[None]:
    """The admin port, the metrics, the tunnel, garbage collection and mDNS, while the block lasts."""
    services, rooms, metrics = server.core.services, server.core.rooms, None
    async with AsyncExitStack() as stack:
        await stack.enter_async_context(admin_port(server.admin, operations.data))
        if operations.metrics:
            from furtif.server.ops.metrics import exported

            host, port = operations.metrics
            try:
                metrics = http_address(
                    host, await stack.enter_async_context(exported(services, rooms, host, port))
                )
            except (OSError, UnicodeError) as error:
                cause = getattr(error, "strerror", "no such host")
                raise ListenError(f"cannot serve metrics on {host!a} port {port}: {cause}") from None
        operations.on_ready(server, metrics)
        if server.tunnel:
            server.tunnel.start()
        collecting = asyncio.create_task(keep_collecting(lambda: len(services.delivery) + len(rooms.loaded)))
        stack.callback(collecting.cancel)
        await stack.enter_async_context(announced(server.core.settings.host, server.address))
        yield


def _addresses(host: str, port: int) -> tuple[str, list[str]]:
    """Where a server that is bound there is reached: from this machine, and from others."""
    bound = ip_address(host)
    if bound.is_unspecified:
        host, others = "::1" if bound.version == 6 else "127.0.0.1", lan_hosts()
    else:
        others = [] if bound.is_loopback else [host]
    return http_address(host, port), [http_address(other, port) for other in others]


async def _listen(accept: Callable[[], TcpSocket], host: str, port: int) -> asyncio.Server:
    survive_failed_accepts(loop := asyncio.get_running_loop())
    try:
        return await loop.create_server(accept, host, port, backlog=1024)
    except (socket.gaierror, UnicodeError):
        raise ListenError(f"cannot listen on {host!r}: no such host") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise ListenError(f"port {port} is already in use; choose another with --port") from None
        cause = os.strerror(error.errno) if error.errno else "no such address on this machine"
        raise ListenError(f"cannot listen on {host} port {port}: {cause}") from None
