"""What the port answers over plain HTTP: the web client's files, QR codes, replays and short texts."""

import gzip
import hashlib
import io
from collections.abc import Mapping
from functools import cached_property, lru_cache
from http import HTTPStatus
from typing import NamedTuple

from websockets import Headers, Request, Response

MAX_QR_LINK = 200

_KINDS = {
    "html": "text/html; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "json": "application/json",
    "svg": "image/svg+xml",
    "txt": "text/plain; charset=utf-8",
}
_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; object-src 'none'"
_FOR_EVER = "max-age=31536000, immutable"


class _Page(NamedTuple):
    body: bytes
    kind: str = "txt"
    caching: str = "no-store"


class StaticFiles:
    """Only the files that it is given are served, so no path can reach the disk.

    They are under `static/VERSION/`, which changes with any of them, and so can be cached for ever.
    `index.html` is the page at `/`, and says `VERSION` where that goes.
    """

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files

    @cached_property
    def _version(self) -> str:
        return hashlib.sha256(repr(sorted(self._files.items())).encode()).hexdigest()[:12]

    @cached_property
    def _pages(self) -> dict[str, _Page]:
        pages = {}
        for name, body in self._files.items():
            if name == "index.html":
                pages["/"] = _Page(body.replace(b"VERSION", self._version.encode()), "html", "no-cache")
            else:
                pages[f"/static/{self._version}/{name}"] = _Page(body, name.rpartition(".")[2], _FOR_EVER)
        return pages

    def answer(self, request: Request, path: str) -> Response:
        if (page := self._pages.get(path)) is None:
            return plain(request, HTTPStatus.NOT_FOUND, "not found")
        tag = f'W/"{self._version}"'
        if page.caching == "no-cache" and tag in request.headers.get_all("If-None-Match"):
            return _response(request, HTTPStatus.NOT_MODIFIED, page, tag)
        return _response(request, HTTPStatus.OK, page, tag)


def plain(request: Request, status: HTTPStatus, line: str) -> Response:
    return _response(request, status, _Page(f"{line}\n".encode()))


def redirect(request: Request, to: str) -> Response:
    response = plain(request, HTTPStatus.FOUND, to)
    response.headers["Location"] = to
    return response


def json_file(request: Request, text: str) -> Response:
    return _response(request, HTTPStatus.OK, _Page(text.encode(), "json"))


def qr_code(request: Request, link: str) -> Response:
    page = _qr_code(link) if len(link) <= MAX_QR_LINK else None
    return (
        _response(request, HTTPStatus.OK, page) if page else plain(request, HTTPStatus.NOT_FOUND, "not found")
    )


@lru_cache(maxsize=256)
def _qr_code(link: str) -> _Page | None:
    """The page says what to encode, since only it knows the address under which it was reached."""
    import segno

    if not link.startswith(("http://", "https://")) or not link.isascii():
        return None
    drawing = io.BytesIO()
    segno.make_qr(link).save(drawing, "svg", light="white", omitsize=True, xmldecl=False)
    return _Page(drawing.getvalue(), "svg", _FOR_EVER)


@lru_cache(maxsize=512)
def _compressed(body: bytes) -> bytes:
    return gzip.compress(body, mtime=0)


def _response(request: Request, status: HTTPStatus, page: _Page, tag: str | None = None) -> Response:
    zipped = page.caching != "no-store" and any(
        "gzip" in each for each in request.headers.get_all("Accept-Encoding")
    )
    body = _compressed(page.body) if zipped else page.body
    headers = {
        "Content-Type": _KINDS[page.kind],
        "Content-Length": str(len(body)),
        "Content-Security-Policy": _POLICY,
        "X-Content-Type-Options": "nosniff",
        "Referrer-Policy": "no-referrer",
        "Cache-Control": page.caching,
        "Vary": "Accept-Encoding",
        "Connection": "close",
        **({"Content-Encoding": "gzip"} if zipped else {}),
        **({"ETag": tag} if tag and page.caching == "no-cache" else {}),
    }
    bodiless = request.method == "HEAD" or status == HTTPStatus.NOT_MODIFIED
    return Response(status, status.phrase, Headers(headers), b"" if bodiless else body)
