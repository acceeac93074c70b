"""Plain HTTP, from a test whose loop also runs the server."""

import asyncio
import urllib.error
import urllib.request


async def get(url, **settings):
    """The status and the body."""

    def fetch():
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        try:
            response = opener.open(urllib.request.Request(url, **settings))
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, response.read().decode()

    return await asyncio.to_thread(fetch)
