"""One HTTP GET that holds up neither the event loop nor the server's stop."""

import asyncio
import threading
from concurrent.futures import Future
from http.client import HTTPException
from urllib.request import HTTPHandler, HTTPSHandler, OpenerDirector, ProxyHandler, Request

MAX_BODY = 1 << 16


async def fetch(url: str, within: float) -> tuple[int, bytes]:
    """Its status and the start of its body. Raises `OSError`.

    No redirection is followed. An `https` URL goes through the system's proxy, as a browser's would.
    """
    answer = Future[tuple[int, bytes]]()
    answer.set_running_or_notify_cancel()

    def get() -> None:
        try:
            opener = OpenerDirector()
            for handler in (ProxyHandler(), HTTPSHandler()) if url.startswith("https:") else (HTTPHandler(),):
                opener.add_handler(handler)
            with opener.open(Request(url, headers={"User-Agent": "Furtif"}), timeout=within) as response:
                answer.set_result((response.status, response.read(MAX_BODY)))
        except (OSError, HTTPException, ValueError, OverflowError) as error:
            answer.set_exception(OSError(str(getattr(error, "reason", error))))

    # Not the loop's executor, whose threads are waited for at exit.
    threading.Thread(target=get, daemon=True).start()
    async with asyncio.timeout(within):
        return await asyncio.wrap_future(answer)
