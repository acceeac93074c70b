"""Plain HTTP, from a test whose loop also runs the server."""

import asyncio
import http.client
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


async def ask(site, path, headers=(), method="GET", body=None):
    """The status, the headers and the bytes. It sends the headers that it is given, and no others."""

    def fetch():
        connection = http.client.HTTPConnection("127.0.0.1", site.settings.port)
        connection.putrequest(method, path, skip_host=True, skip_accept_encoding=True)
        for name, value in {"Host": "cards.test", **dict(headers)}.items():
            connection.putheader(name, value)
        connection.endheaders(body)
        with connection.getresponse() as response:
            return response.status, response.headers, response.read()

    return await asyncio.to_thread(fetch)
