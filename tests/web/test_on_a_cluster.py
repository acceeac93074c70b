"""Behind Caddy, the page's socket goes to its room's node, and the player sees nothing of that."""

import pytest

from tests.support.cluster import ClusterSite

WATCH_FOR_AN_OUTAGE = """async () => {
    const base = document.querySelector("script[type=module]").src;
    const { connection } = await import(new URL("net/session.js", base));
    Object.defineProperty(connection, "lost", { get: () => false, set: (lost) => (window.wasLost ||= lost) });
}"""
FIVE_SECONDS_LATER = """() => {
    const now = performance.now.bind(performance);
    performance.now = () => now() + 5000;
}"""


@pytest.fixture
async def site(tmp_path, backing, database_url):
    site = ClusterSite(tmp_path, database_url, backing.broker.url)
    async with site.behind_caddy() as site.proxy:
        yield site


async def test_a_page_follows_each_room_to_its_node_and_plays_even_if_it_cannot(site, visitors):
    visitors.address = site.proxy
    hosts = [await site.client("Ana", member.server.address) for member in site.members]
    rooms = [await host.create(pace="instant", timer=0) for host in hosts]
    zoe = await visitors.arrive(f"?room={rooms[0].code}", name="Zoé")
    player = await zoe.until("room.me?.player")
    assert 0 in site.sockets_of(player)

    # From a page that is connected to the other node.
    await zoe.page.evaluate(WATCH_FOR_AN_OUTAGE)
    await zoe.page.evaluate(FIVE_SECONDS_LATER)
    await zoe.page.evaluate(
        f"history.pushState(null, '', '?room={rooms[1].code}'), dispatchEvent(new Event('popstate'))"
    )
    await zoe.until("room.me")
    await rooms[1].start()
    prompt = await zoe.until("room.prompt")
    await zoe.answer_rest(prompt, prompt["legal"][0])
    await rooms[1].until(lambda: rooms[1].state.view.players[1].committed)
    assert not await zoe.page.evaluate("window.wasLost")
    assert (site.sockets_of(player), site.count("actions_relayed")) == ([1], 0)

    async def reload_until_redirected():
        """The proxy takes the nodes in turn for every request, so a few more change the socket's node."""
        before = site.count("refused_elsewhere")
        for more in range(10):
            for _ in range(more):
                await zoe.page.request.get(f"{site.proxy}/healthz")
            await zoe.page.reload()
            await zoe.until("room.me")
            if redirects := site.count("refused_elsewhere") - before:
                return redirects
        return 0

    assert await reload_until_redirected() == 1
    assert site.sockets_of(player) == [1]
    (peer,) = site.members[0].peers.living.values()
    peer.name = "misspelt:1"
    assert await reload_until_redirected() == 1
