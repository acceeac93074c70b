"""Which games count in a room's score."""

from tests.support.peer import finish


async def score(peer):
    info = await peer.info()
    return info["games"], sum(seat["wins"] for seat in info["seats"])


async def test_the_first_real_game_after_the_lesson_starts_at_nil_all(site):
    (ana,) = await site.table(1, bots=1, lesson=True)
    await finish(ana, rng=site.rng)
    assert await score(ana) == (0, 0) and (await ana.info())["winners"]
    await ana.ok("configure", options={"lesson": False})
    await ana.ok("start")
    assert await score(ana) == (0, 0)
    await finish(ana, rng=site.rng)
    await site.restart()
    assert await score(await site.again(ana)) == (1, 1)


async def test_a_game_of_three_is_no_lesson_and_counts(site):
    (ana,) = await site.table(1, bots=2, lesson=True)
    await finish(ana, rng=site.rng)
    assert await score(ana) == (1, 1)
