"""A connection to an MQTT broker that comes back by itself."""

import asyncio
import logging
import os
import secrets
import socket
import ssl
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager

from aiomqtt import Client, MqttError, Will
from aiomqtt.exceptions import MqttConnectError

from furtif.server.mqtt.client import PARTING_WITHIN, connected
from furtif.server.mqtt.url import BrokerAddress, BrokerRefused

log = logging.getLogger(__name__)

FIRST_ANSWER_WITHIN = 2.0
FIRST_WAIT, LONGEST_WAIT = 0.1, 5.0
_STEADY_AFTER = 10.0
"""A connection that lasted less does not end an outage, or accept-and-close would make us spin."""

_WRONG_LOGIN = "refuses the user name or the password"
_REFUSALS = {0x84: "does not speak MQTT 5", 0x86: _WRONG_LOGIN, 0x87: _WRONG_LOGIN}
"""By reason code: MQTT 5.0, section 3.2.2.2. The others may pass by themselves."""

Work = Callable[[Client], Awaitable[None]]


@asynccontextmanager
async def kept_connected(address: BrokerAddress, will: Will, work: Work) -> AsyncIterator[None]:
    """Run `work` on one connection after another while the block lasts. Each one ends with the will.

    `work` must read `client.messages`, which is where a lost connection shows at once.
    Raises `BrokerRefused` if that is the broker's first answer. Any other failure is a warning.
    """
    first_answer: asyncio.Future[str | None] = asyncio.get_running_loop().create_future()
    task = asyncio.create_task(_keep_connecting(address, will, work, first_answer))
    try:
        await asyncio.wait([first_answer], timeout=FIRST_ANSWER_WITHIN)
        if not first_answer.cancel() and (refusal := first_answer.result()):
            raise BrokerRefused(f"the MQTT broker at {address} {refusal}")
        yield
    finally:
        while task.cancel():  # in Python 3.11 the library's `wait_for` can swallow a cancellation
            await asyncio.wait([task], timeout=3 * PARTING_WITHIN)


async def _keep_connecting(
    address: BrokerAddress, will: Will, work: Work, first_answer: asyncio.Future[str | None]
) -> None:
    loop, wait, told = asyncio.get_running_loop(), FIRST_WAIT, set[str | None]()
    tls = ssl.create_default_context() if address.secure else None
    # The same on each try, so that the broker ends a connection that we gave up before it takes the next.
    identifier = f"furtif{secrets.token_hex(8)}"
    while True:
        opened_at = None
        try:
            async with connected(address, identifier, will, tls) as client:
                opened_at = loop.time()
                if not first_answer.done():
                    first_answer.set_result(None)
                log.info("connected to the MQTT broker at %s", address)
                await work(client)
        except* MqttError as errors:
            if opened_at is not None and loop.time() - opened_at > _STEADY_AFTER:
                wait, told = FIRST_WAIT, set()
            refusal = refusal_in(errors.exceptions[0])
            if not first_answer.done():
                first_answer.set_result(refusal)
                told |= {refusal} - {None}
            if refusal not in told:
                told.add(refusal)
                cause = refusal or ("is gone" if opened_at else silence_in(errors.exceptions[0]))
                log.warning("the MQTT broker at %s %s; trying again until it is back", address, cause)
        except* Exception:
            log.exception("the work on the MQTT broker has failed, and starts again")
        await asyncio.sleep(wait)
        wait = min(2 * wait, LONGEST_WAIT)


def refusal_in(error: BaseException) -> str | None:
    if isinstance(error, MqttConnectError):
        return _REFUSALS.get(getattr(error.rc, "value", 0))
    if isinstance(cause := error.__context__, ssl.SSLCertVerificationError):
        return f"has a certificate that cannot be trusted: {cause.verify_message}"
    return None


def silence_in(error: BaseException) -> str:
    cause = error.__context__
    if isinstance(error, MqttConnectError):
        return f"turns us away: {error.rc}"
    if isinstance(cause, socket.gaierror):
        return "cannot be reached: no such host"
    if isinstance(cause, ssl.SSLError | ConnectionResetError):
        return "hangs up, as it would if mqtts:// were wrong for that port"
    if isinstance(cause, OSError) and cause.errno:
        return f"cannot be reached: {os.strerror(cause.errno).lower()}"
    return "does not answer"
