"""What the port answers over plain HTTP: the web client's files, QR codes, replays and short texts."""

import gzip
import hashlib
import html
import io
import re
from collections.abc import Mapping
from email.utils import formatdate
from functools import cached_property, lru_cache
from http import HTTPStatus
from typing import NamedTuple

from websockets import Headers, Request, Response

MAX_QR_LINK = 200
METHODS = ("GET", "HEAD", "OPTIONS")
"""`OPTIONS` is answered as `GET` is, since load balancers check health with it."""

_KINDS = {
    "html": "text/html; charset=utf-8",
    "css": "text/css; charset=utf-8",
    "js": "text/javascript; charset=utf-8",
    "json": "application/json",
    "png": "image/png",
    "svg": "image/svg+xml",
    "txt": "text/plain; charset=utf-8",
}
_POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; object-src 'none'"
_AT_THE_ROOT = {"index.html": "/", "manifest.json": "/manifest.json", "worker.js": "/worker.js"}
"""A browser knows an installed app and a service worker by their addresses, which must outlast an upgrade."""
_FOR_EVER = "max-age=31536000, immutable"


class _Page(NamedTuple):
    body: bytes
    kind: str = "txt"
    caching: str = "no-store"


class StaticFiles:
    """Only the files that it is given are served, so no path can reach the disk.

    They are under `static/VERSION/`, which changes with any of them, and so can be cached for ever.
    A page that was opened before an upgrade asks under another version: it gets today's file, which it
    must not keep under that name. The few files at the root say `VERSION` where that goes, and the page
    says `ADDRESS/` where a link must be absolute.
    """

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self._files = files

    @cached_property
    def _version(self) -> str:
        return hashlib.sha256(repr(sorted(self._files.items())).encode()).hexdigest()[:12]

    @cached_property
    def _pages(self) -> dict[str, _Page]:
        pages = {"/version": _Page(f"{self._version}\n".encode())}
        for name, body in self._files.items():
            kind = name.rpartition(".")[2]
            if path := _AT_THE_ROOT.get(name):
                pages[path] = _Page(body.replace(b"VERSION", self._version.encode()), kind, "no-cache")
            else:
                pages[f"/static/{self._version}/{name}"] = _Page(body, kind, _FOR_EVER)
        return pages

    def answer(self, request: Request, path: str, address: str | None) -> Response:
        """`address` is where the server was reached. The query is never read, so no link tells of a room."""
        current = re.sub("^/static/[0-9a-f]{12}/", f"/static/{self._version}/", path)
        if (page := self._pages.get(current)) is None:
            return plain(request, HTTPStatus.NOT_FOUND, "not found")
        if current != path:
            page = page._replace(caching="no-cache")
        tag = f'W/"{self._version}"'
        if path == "/":
            start = html.escape(f"{address}/" if address else "").encode()
            page = page._replace(body=page.body.replace(b"ADDRESS/", start))
            tag = f'W/"{self._version}-{hashlib.sha256(start).hexdigest()[:12]}"'
        held = {each.removeprefix("W/") for each in listed(request.headers, "If-None-Match")}
        if page.caching == "no-cache" and held & {"*", tag.removeprefix("W/")}:
            return _response(request, HTTPStatus.NOT_MODIFIED, page, tag)
        return _response(request, HTTPStatus.OK, page, tag)


def listed(headers: Headers, name: str) -> list[str]:
    """The items of a header that is a list, on one line or on several."""
    return [item.strip() for line in headers.get_all(name) for item in line.split(",")]


def plain(request: Request, status: HTTPStatus, line: str) -> Response:
    return _response(request, status, _Page(f"{line}\n".encode()))


def wrong_method(request: Request) -> Response:
    return plain(request, HTTPStatus.METHOD_NOT_ALLOWED, f"this server takes {', '.join(METHODS)}")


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


def _compressed(page: _Page) -> bytes:
    """The page varies with the Host header, so keeping it would let a visitor push the files out."""
    return gzip.compress(page.body, mtime=0) if page.kind == "html" else _compressed_file(page.body)


@lru_cache(maxsize=512)
def _compressed_file(body: bytes) -> bytes:
    return gzip.compress(body, mtime=0)


def _accepts_gzip(headers: Headers) -> bool:
    """A weight of 0 refuses a coding, and `*` stands for those not named (RFC 9110, 12.5.3)."""
    accepted = {}
    for item in listed(headers, "Accept-Encoding"):
        coding, _, weight = "".join(item.lower().split()).partition(";")
        accepted[coding.removeprefix("x-")] = not re.fullmatch(r"q=0(\.0*)?", weight)
    return accepted.get("gzip", accepted.get("*", False))


def _response(request: Request, status: HTTPStatus, page: _Page, tag: str | None = None) -> Response:
    zipped = page.caching != "no-store" and page.kind != "png" and _accepts_gzip(request.headers)
    body = _compressed(page) if zipped else page.body
    headers = {
        "Date": formatdate(usegmt=True),
        "Allow": ", ".join(METHODS),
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
