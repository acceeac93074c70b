"""The cookie that backs a token up, and the operator's own browser."""

from dataclasses import replace

from furtif.server.limits import AddressLimits, Rate
from tests.support.pages import ask, get


async def backup(site, token=None, page="http://cards.test/", cookie=None):
    headers = {"X-Furtif-Token": token, "Cookie": cookie}
    return await ask(site, f"/identity/token?page={page}", {k: v for k, v in headers.items() if v})


async def test_a_token_comes_back_only_to_its_own_page_and_only_with_the_header(site):
    token = (await site.player()).token
    cookie, *guards = (await backup(site, token))[1]["Set-Cookie"].split("; ")
    assert guards == ["Max-Age=34560000", "HttpOnly", "SameSite=Strict"]
    status, headers, body = await backup(site, "?", cookie=f'other={{"a": 1}}; {cookie}')
    assert (status, body.decode().strip(), headers["Cache-Control"]) == (200, token, "no-store")
    assert "Access-Control-Allow-Origin" not in headers
    assert (await backup(site, "?", "http://cards.test:81/", cookie))[2] == b"\n"
    for given in (None, f"{token}; Domain=cards.test"):
        status, headers, body = await backup(site, given, cookie=cookie)
        assert (status, "Set-Cookie" in headers, token.encode() in body) == (400, False, False)

    secure = (await backup(site, token, "https://a.tunnel.test/"))[1]["Set-Cookie"]
    assert secure.startswith("__Host-")
    assert secure.endswith("; Secure; Path=/")


async def operator_cookie(site):
    status, headers, _ = await ask(site, site.server.operator_link)
    assert (status, headers["Location"]) == (302, "./")
    return headers["Set-Cookie"].partition(";")[0]


async def visit(site, cookie, origin=None, **headers):
    return await site.stranger(
        origin=origin or site.address, additional_headers={"Cookie": cookie, **headers}
    )


async def test_the_operator_is_kept_out_by_no_password_guess_or_ban_and_lets_everybody_back_in(site):
    old = await site.table(3, game="rest")
    hands = [(await peer.state())["view"]["hand"] for peer in old]
    limits = replace(site.settings.limits, address=AddressLimits(guesses=Rate(0.1, 2)))
    await site.restart(password="sesame", limits=limits)
    bob = await site.stranger()
    await bob.ok("hello", name="Bob", password="sesame")
    await bob.ok("claim", room=old[0].room, seat=1)
    assert [await bob.code("join", room="AAAAAA") for _ in range(2)] == ["no_room", "too_many_guesses"]
    await site.core.accounts.ban("somebody", {"127.0.0.1"})

    operator = await visit(site, await operator_cookie(site))
    (saved,) = (await operator.ok("hello", name="Ana"))["saved"]
    assert (saved["room"], saved["names"]) == (bob.room, ["Ana", "Bob", "Cleo"])
    assert await operator.code("let_in", room=bob.room, player=bob.player, seat=1) == "not_host"
    await operator.ok("watch", room=bob.room)
    await operator.ok("let_in", player=bob.player, seat=1)
    assert await operator.code("claim", seat=1) == "cannot_claim"
    assert (await operator.ok("claim", seat=0))["seat"] == 0
    assert [(await peer.state())["view"]["hand"] for peer in (operator, bob)] == hands[:2]


async def test_the_operator_s_link_is_of_no_use_through_the_tunnel(site, tunnels):
    await tunnels.share(site)
    cookie, address = await operator_cookie(site), f"http://127.0.0.1:{tunnels.run.port}"
    assert (await get(site.server.operator_link.replace(site.address, address)))[0] == 403
    site.address = address  # with no forwarded address, as from a service that adds none
    assert "saved" not in await (await visit(site, cookie)).ok("hello", name="Eve")


async def test_nobody_else_is_the_operator(site):
    stale = await operator_cookie(site)
    await site.restart(proxy=replace(site.settings.proxy, origins=["http://other.test"]))
    cookie, far = await operator_cookie(site), {"X-Forwarded-For": "127.0.0.1"}
    for link, headers in ((site.server.operator_link[:-1], {}), (site.server.operator_link, far)):
        status, headers, _ = await ask(site, link, headers)
        assert (status, "Set-Cookie" in headers) == (403, False)
    for peer in (
        await site.stranger(),
        await visit(site, stale),
        await visit(site, cookie, **far),
        await visit(site, cookie, "http://other.test"),
    ):
        assert "saved" not in await peer.ok("hello", name="Eve")
