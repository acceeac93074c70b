"""After a game, and around it: the deal's check, replays, the ladder, hints and identities."""

import pytest

from furtif.cli.playing import UserFlags, on_a_server, replaying
from furtif.cli.verifying import verified
from furtif.client import Refused
from furtif.terminal.games.rest.cards import label
from furtif.terminal.screens.replay import Scrubber
from furtif.terminal.words import Words
from tests.support.pages import get
from tests.support.peer import finish
from tests.terminal.driver import driving, terminal


async def test_a_quick_match_ends_with_a_checked_deal_a_rating_and_a_replay_to_save(
    site, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    async with terminal(site) as zoe:
        await zoe.press("m")
        await zoe.sees("Nobody else is waiting")
        await zoe.sees("Play a bot instead")
        bob = await site.player("Bob")
        await bob.ok("quick_match")
        await zoe.until(lambda: zoe.room.prompt)
        await bob.act()
        await zoe.room.act(zoe.room.prompt.legal[0])
        while not (await bob.state())["result"]:
            site.clock.advance(40)
        await zoe.sees("Your rating")
        assert "✓ Fair deal" in zoe.log
        digest = zoe.room.state.proof.digest
        await zoe.press("d")
        await zoe.sees(digest)
        await zoe.press("escape", "w")
        await zoe.sees("step 0 of")
        await zoe.press("s")
        await zoe.sees("Saved as")
        assert verified(str(*tmp_path.glob("furtif-rest-*.json"))).digest == digest
        await zoe.press("escape", "n")
        await zoe.sees("Nobody else is waiting")
        assert zoe.room.code != bob.room
        await zoe.press("escape", "down", "enter")
        await zoe.sees("Quick match")
        await zoe.press("l")
        await zoe.sees("Rating")
        assert "Bob" in zoe.screen and "▸" in zoe.screen


@pytest.mark.parametrize(("game", "people"), [("rest", 5), ("royaumes", 2)])
async def test_a_file_is_stepped_scrubbed_and_played_on_with_no_server(site, tmp_path, game, people):
    peers = await site.table(people, game=game, pace="live", **({"quick": "draw"} if game == "rest" else {}))
    views = [(await peer.state())["view"] for peer in peers]
    await finish(*peers, rng=site.rng)
    (file := tmp_path / "game.json").write_text(
        (await get(f"{site.address}/replays/{peers[0].room}.json"))[1], "utf-8"
    )
    replay, words = verified(str(file)), Words("en")
    await site.stop()
    async with driving(replaying(replay, "Zoé", words, tmp_path / "home")) as zoe:
        steps = len(replay.inputs)
        await zoe.press("right", "right", "left", "pagedown")
        await zoe.sees(f"step 11 of {steps}")
        assert zoe.fits()
        await zoe.pilot.click(Scrubber, (79, 0))
        await zoe.sees(f"step {steps} of")
        assert "Play on" not in zoe.screen
        await zoe.press("home")
        if game == "rest":

            def hands():
                return [all(label(words, card) in zoe.screen for card in view["hand"]) for view in views]

            await zoe.until(lambda: all(hands()))
            await zoe.press("e", "e")
            await zoe.until(lambda: hands() == [False, True, False, False, False])
        await zoe.press("p", *([] if game == "rest" else ["enter"]))
        await zoe.until(lambda: hasattr(zoe.app.screen_stack[1], "room") and zoe.room.prompt)
        assert zoe.room.state.view.model_dump(exclude_unset=True) == views[game == "rest"]


async def test_a_hint_is_given_in_practice(site):
    async with terminal(site) as zoe:
        await zoe.press("b", "enter")
        await zoe.sees("Hint")
        await zoe.press("h")
        await zoe.sees("Hint: Play")


async def test_a_code_carries_a_player_through_the_password_which_is_then_not_needed(site, tmp_path):
    await site.restart(password="sesame")

    def opening(home, **more):
        return on_a_server(
            site.address,
            "Login",
            Words("en"),
            False,
            tmp_path / home,
            UserFlags(None, None, tmp_path, **more),
        )

    with pytest.raises(Refused, match="bad_password"):
        await opening("first").__aenter__()
    async with opening("first", password="sesame") as app:
        earlier = app.visit.client.token
    phone = await site.client("Zoé", password="sesame")
    for more in ({"code": await phone.transfer(), "password": "sesame"}, {}):
        async with driving(opening("first", **more)) as zoe:
            assert (zoe.app.visit.client.player, zoe.app.visit.client.name) == (phone.player, "Zoé")
            await zoe.press("i", "enter")
            await zoe.sees("--code")
    assert earlier in next((tmp_path / "first").rglob("*.replaced")).read_text()
