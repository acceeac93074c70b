"""What is read from a server over plain HTTP."""

import http.client
import urllib.error
import urllib.request

from websockets.headers import build_authorization_basic

from furtif.client.address import Address
from furtif.client.connection import OPEN_WITHIN
from furtif.client.errors import ConnectionFailed, Refused

_CODES = {401: "bad_password", 429: "rate_limited", 503: "store_failed"}


def fetch(address: Address, path: str, most: int, missing: str, password: str | None = None) -> bytes:
    """At most `most` bytes. `missing` is the code of the `Refused` for an error that has none of its own."""
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({} if address.is_nearby else None))
    request = urllib.request.Request(f"{address.page}/{path}")
    if password:
        request.add_unredirected_header("Authorization", build_authorization_basic("furtif", password))
    try:
        with opener.open(request, timeout=OPEN_WITHIN) as response:
            return bytes(response.read(most))
    except urllib.error.HTTPError as error:
        raise Refused(_CODES.get(error.code, missing), f"the server answered {error.code}") from None
    except (OSError, ValueError, http.client.HTTPException) as error:
        raise ConnectionFailed(address.page, "refused") from error
