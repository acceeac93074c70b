"""What the port answers over plain HTTP."""

import html
from http import HTTPStatus

from websockets import Headers, Request, Response

from furtif.protocol.invitations import invitation_link, read_code

_LANDING = """<!doctype html>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Furtif</title>
<body style="font: 1.1rem/1.5 system-ui, sans-serif; max-width: 36rem; margin: 3rem auto; padding: 0 1rem">
<h1>Furtif</h1>
<p lang="en">You have reached the server. To play, run this in a terminal:</p>
<p lang="fr">Vous avez atteint le serveur. Pour jouer, lancez ceci dans un terminal&nbsp;:</p>
<pre style="white-space: pre-wrap; overflow-wrap: anywhere">furtif play "{link}"</pre>
"""


def answer(request: Request) -> Response | None:
    """None lets the websocket handshake go on."""
    path, _, query = request.path.partition("?")
    if path == "/ws":
        return None
    if path == "/healthz":
        return _response(request, HTTPStatus.OK, "ok\n")
    if path == "/":
        address = f"http://{next(iter(request.headers.get_all('Host')), 'localhost')}"
        code = read_code(f"?{query}")
        link = invitation_link(address, code) if code else address
        return _response(request, HTTPStatus.OK, _LANDING.format(link=html.escape(link)), "text/html")
    return _response(request, HTTPStatus.NOT_FOUND, "not found\n")


def _response(request: Request, status: HTTPStatus, text: str, kind: str = "text/plain") -> Response:
    body = text.encode(errors="replace")
    headers = {
        "Content-Type": f"{kind}; charset=utf-8",
        "Content-Length": str(len(body)),
        "Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'",
        "X-Content-Type-Options": "nosniff",
        "Cache-Control": "no-store",
        "Connection": "close",
    }
    return Response(status, status.phrase, Headers(headers), b"" if request.method == "HEAD" else body)
