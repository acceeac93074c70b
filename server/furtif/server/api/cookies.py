"""The server's two cookies: one backs a browser's token up, and one marks the operator's own browser.

Neither is read by a page's scripts, nor sent by another site's.
"""

import hmac
import re
import secrets
from http import HTTPStatus
from urllib.parse import parse_qs

from websockets import Request, Response

from furtif.protocol.deals import hash_of
from furtif.server.transport.addresses import IPAddress
from furtif.server.transport.static_files import plain, redirect

TOKEN_HEADER = "X-Furtif-Token"
_TOKEN = re.compile(r"[\w-]{20,100}", re.ASCII)
_OPERATOR = "furtif-operator"
_GUARDS = "HttpOnly; SameSite=Strict"
_KEPT_SECONDS = 400 * 86_400
"""The longest that browsers allow. Each visit starts it again."""


def token_backup(request: Request, query: str) -> Response:
    """Keeps the header's token in a cookie. If the header is `?`, answers with the token that is kept.

    Safari erases what a script has stored after a week, but not a cookie that the server has set.
    Another site's page cannot add a header to its request, so it can neither read nor replace the token.
    """
    page = parse_qs(query).get("page", [""])[0]
    # Cookies know no port, so the name tells apart the servers of one host.
    name, scope = f"furtif-{hash_of(page)[:8]}", ""
    if page.startswith("https:"):  # with this prefix, a tunnel's other customers cannot set it
        name, scope = f"__Host-{name}", "; Secure; Path=/"
    given = ",".join(request.headers.get_all(TOKEN_HEADER))
    if given == "?":
        return plain(request, HTTPStatus.OK, next(filter(_TOKEN.fullmatch, _cookies(request, name)), ""))
    if not _TOKEN.fullmatch(given):
        return plain(request, HTTPStatus.BAD_REQUEST, f"{TOKEN_HEADER} must be a token, or ?")
    response = plain(request, HTTPStatus.OK, "kept")
    response.headers["Set-Cookie"] = f"{name}={given}; Max-Age={_KEPT_SECONDS}; {_GUARDS}{scope}"
    return response


class OperatorPass:
    """A secret that the server prints as it starts. A browser on its machine that shows it is the operator's.

    To come from that machine proves nothing, since all that a tunnel or a proxy brings does too.
    """

    def __init__(self, own_address: str) -> None:
        self._own_address, self._secret = own_address, secrets.token_urlsafe(16)

    def link(self, address: str) -> str:
        return f"{address}/operator?pass={self._secret}"

    def grant(self, client: IPAddress, request: Request, query: str) -> Response:
        if not (self._is_here(client, request) and self._is_among(parse_qs(query).get("pass", []))):
            why = "use the link that the server printed at its last start, on the machine that it runs on"
            return plain(request, HTTPStatus.FORBIDDEN, why)
        response = redirect(request, "./")
        response.headers["Set-Cookie"] = f"{_OPERATOR}={self._secret}; Path=/ws; {_GUARDS}"
        return response

    def is_shown_by(self, client: IPAddress, handshake: Request) -> bool:
        """Not for a page of another origin, which `--allow-origin` may let connect."""
        origins = [each.partition("://")[2] for each in handshake.headers.get_all("Origin")]
        is_own_page = origins == handshake.headers.get_all("Host")
        return (
            is_own_page
            and self._is_here(client, handshake)
            and self._is_among(_cookies(handshake, _OPERATOR))
        )

    def _is_here(self, client: IPAddress, request: Request) -> bool:
        is_own = client.is_loopback or (str(client) == self._own_address and not client.is_unspecified)
        return is_own and "X-Forwarded-For" not in request.headers

    def _is_among(self, given: list[str]) -> bool:
        return any(hmac.compare_digest(hash_of(each), hash_of(self._secret)) for each in given)


def _cookies(request: Request, name: str) -> list[str]:
    """`http.cookies` drops all that follow one which it dislikes, and `localhost` has other programs' too."""
    return re.findall(rf"(?:^|;)\s*{name}=([\w-]*)", ";".join(request.headers.get_all("Cookie")), re.ASCII)
