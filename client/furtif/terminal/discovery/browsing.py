"""Listens for servers' announcements."""

import logging
from collections.abc import AsyncIterator, Callable
from contextlib import AsyncExitStack, aclosing, asynccontextmanager, suppress
from functools import partial

from zeroconf import DNSQuestionType, IPVersion, ServiceStateChange, Zeroconf
from zeroconf import Error as ZeroconfError
from zeroconf.asyncio import AsyncServiceBrowser, AsyncServiceInfo, AsyncZeroconf

from furtif.protocol.discovery import SERVICE_TYPE, Announcement
from furtif.terminal.discovery.neighbours import Found, Neighbours
from furtif.terminal.discovery.reaching import candidates, first_that_answers, own_interfaces, url_of

_RESOLVE_WITHIN_MS = 1000


@asynccontextmanager
async def nearby(is_known: Callable[[str], bool]) -> AsyncIterator[Neighbours]:
    """Looks in the background. `is_known` says whether the player has an identity at a URL."""
    # What the library logs would be written over the screen.
    logging.getLogger("zeroconf").setLevel(logging.CRITICAL)
    async with aclosing(Neighbours()) as neighbours, AsyncExitStack() as stack:

        def take(zeroconf: Zeroconf, service_type: str, name: str, state_change: ServiceStateChange) -> None:
            if state_change is ServiceStateChange.Removed:
                neighbours.forget(name)
            else:
                neighbours.hear(name, partial(_check, zeroconf, name, is_known))

        # Port 5353 hears servers come and go, but its answers may be held back for over a second (RFC 6762,
        # section 6). A question from a port of our own is answered at once, if no firewall drops the answer.
        for own_port, question in ((False, DNSQuestionType.QM), (True, DNSQuestionType.QU)):
            with suppress(OSError, ZeroconfError):
                if hosts := [str(each.ip) for each in own_interfaces()]:
                    mdns = await stack.enter_async_context(AsyncZeroconf(hosts, unicast=own_port))
                    browser = AsyncServiceBrowser(mdns.zeroconf, SERVICE_TYPE, [take], question_type=question)
                    stack.push_async_callback(browser.async_cancel)
        yield neighbours


async def _check(zeroconf: Zeroconf, label: str, is_known: Callable[[str], bool]) -> Found | None:
    with suppress(OSError, ZeroconfError):
        service = AsyncServiceInfo(SERVICE_TYPE, label)
        if await service.async_request(zeroconf, _RESOLVE_WITHIN_MS) and service.port:
            hosts = service.addresses_by_version(IPVersion.V4Only)
            server = Announcement.read(service.port, hosts, service.properties)
            if url := await first_that_answers(candidates(server, own_interfaces(), is_known), server.port):
                return Found(server.name, url, frozenset(url_of(host, server.port) for host in server.hosts))
    return None
