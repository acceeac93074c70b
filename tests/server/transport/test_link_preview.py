"""What a chat app and a phone's home screen read of the page."""

import json
import re
import struct
from html.parser import HTMLParser
from ipaddress import ip_network
from urllib.parse import urljoin

from furtif.server.transport.proxies import ProxySettings, TunnelProxy
from tests.support.pages import ask

PROXY = [ip_network("127.0.0.1")]
FORWARDED = {"Host": "inside:8470", "X-Forwarded-Host": "Cards.example", "X-Forwarded-Proto": "https"}


class Head(HTMLParser):
    def __init__(self, page):
        super().__init__()
        self.tags = {}
        self.feed(page.decode())

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.tags[given.get("property") or given.get("rel")] = given.get("content") or given.get("href")


async def size_of_png(site, url):
    status, headers, body = await ask(site, url, {"Accept-Encoding": "gzip"})
    assert (status, headers["Content-Type"], body[:4]) == (200, "image/png", b"\x89PNG")
    assert len(body) < 300_000  # some chat apps drop a larger picture
    return struct.unpack(">II", body[16:24])


async def start_of_picture(site, headers):
    picture = Head((await ask(site, "/", headers))[2]).tags["og:image"]
    return re.fullmatch(r"(.*)static/\w+/art/preview.png", picture)[1]


async def test_every_link_gets_the_same_title_and_picture(site):
    (private,), (public,) = await site.table(1, start=False), await site.table(1, start=False, public=True)
    answers = []
    for query in ("", f"?room={private.room}", f"?room={public.room}", "?room=K7QMXW", "?room=<b>"):
        status, headers, body = await ask(site, f"/{query}")
        answers.append((status, [each for each in headers.items() if each[0] != "Date"], body))
    assert answers == [answers[0]] * 5
    tags = Head(answers[0][2]).tags
    assert tags["og:title"] == "Furtif · REST & 4 Royaumes"
    assert await size_of_png(site, tags["og:image"]) == (1200, 630)
    assert (tags["og:image:width"], tags["og:image:height"]) == ("1200", "630")


async def test_the_pictures_address_is_the_one_that_the_visitor_used(site):
    for host in ("cards.test", "192.168.1.20:8470", "[2001:db8::1]:8470"):
        assert await start_of_picture(site, {"Host": host}) == f"http://{host}/"
    assert await start_of_picture(site, FORWARDED) == "http://inside:8470/"
    await site.restart(proxy=TunnelProxy())
    assert await start_of_picture(site, {"Host": "a.example"}) == "https://a.example/"
    await site.restart(proxy=ProxySettings(None, PROXY))
    assert await start_of_picture(site, FORWARDED) == "https://cards.example/"
    tag = (await ask(site, "/", FORWARDED))[1]["ETag"]
    await site.restart(proxy=ProxySettings("https://a.example:8443/c&amp;d", PROXY))
    assert await start_of_picture(site, FORWARDED) == "https://a.example:8443/c&amp;d/"
    assert (await ask(site, "/", FORWARDED | {"If-None-Match": tag}))[0] == 200


async def test_a_host_that_is_not_one_stays_out_of_the_page(site):
    await site.restart(proxy=ProxySettings(None, PROXY))
    clean = (await ask(site, "/", {"Host": ""}))[2]
    assert Head(clean).tags["og:image"].startswith("static/")
    for host in ('a"><b>', "a b", "a/b", "me@a", "a:port", "zoé", "a" * 300, "[a", "a?b"):
        for name in ("Host", "X-Forwarded-Host"):
            assert (await ask(site, "/", {name: host}))[2] == clean, host


async def test_the_manifest_and_its_icons_are_found_under_a_path(site):
    home = "https://cards.example/cards/"
    await site.restart(proxy=ProxySettings(home.rstrip("/")))
    tags = Head((await ask(site, f"{home}?room=K7QMXW"))[2]).tags
    address = urljoin(home, tags["manifest"])
    manifest = json.loads((await ask(site, address))[2])
    assert urljoin(address, manifest["start_url"]) == urljoin(address, manifest["scope"]) == home
    sizes = [await size_of_png(site, urljoin(address, icon["src"])) for icon in manifest["icons"]]
    assert [icon["sizes"] for icon in manifest["icons"]] == [f"{width}x{height}" for width, height in sizes]
    assert {(192, 192), (512, 512)} <= set(sizes)
    assert await size_of_png(site, urljoin(home, tags["apple-touch-icon"]))
