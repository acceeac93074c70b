"""One connection to an MQTT broker, which ends with its will however it ends."""

import errno
import logging
import socket
import ssl
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager, suppress

from aiomqtt import Client, MqttError, ProtocolVersion, Will

from furtif.server.mqtt.url import BrokerAddress

KEEPALIVE = 10
"""Seconds. The broker publishes the will after one and a half of these in silence."""
ANSWER_WITHIN = KEEPALIVE + 2.0
"""aiomqtt leaves open a try that it has timed out. By this time the keep-alive has closed it."""
PARTING_WITHIN = 1.0
"""For the will, and as long again to disconnect."""

# The library logs an error each time that a connection breaks, which `reconnecting.py` reports itself.
_library_log = logging.getLogger(f"{__name__}.library")
_library_log.setLevel(logging.CRITICAL)


def _is_worth_logging(record: logging.LogRecord) -> bool:
    """aiomqtt asks to write a turn of the loop late, when a broker that died may have closed the socket."""
    error = record.exc_info[1] if record.exc_info else None
    return not (getattr(error, "errno", None) == errno.EBADF and "add_writer" in record.getMessage())


logging.getLogger("asyncio").addFilter(_is_worth_logging)


@asynccontextmanager
async def connected(
    address: BrokerAddress, identifier: str, will: Will | None, tls: ssl.SSLContext | None
) -> AsyncIterator[Client]:
    client = Client(
        address.host,
        address.port,
        username=address.user,
        password=address.password,
        identifier=identifier,
        protocol=ProtocolVersion.V5,
        will=will,
        keepalive=KEEPALIVE,
        timeout=ANSWER_WITHIN,
        tls_context=tls,
        # Without it a round trip takes 88 ms on loopback.
        socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
        logger=_library_log,
    )
    # Not `async with`, where a broker that is slow to part would replace our cancellation by its error.
    entered = AsyncExitStack()
    await entered.enter_async_context(client)
    try:
        yield client
    finally:
        client.timeout = PARTING_WITHIN
        try:
            with suppress(MqttError):  # an orderly disconnection has the broker drop the will
                if will:
                    await client.publish(will.topic, will.payload, will.qos, will.retain, will.properties)
        finally:
            with suppress(MqttError):
                await entered.aclose()
                # Reads up to the cause of the end, or asyncio would log that nobody looked at it.
                async for _ in client.messages:
                    pass
