"""4 Royaumes in the real terminal app."""

from random import Random

import pytest

from furtif.cli.playing import practising
from furtif.games import GAMES
from furtif.games.interface import prompt_of, view_of
from furtif.protocol.messages import RoomInfo, State
from furtif.terminal.entering import Practice
from furtif.terminal.games.royaumes import offers, panel, sheet, story
from furtif.terminal.games.royaumes.reading import ViewText
from furtif.terminal.widgets import options
from furtif.terminal.widgets.dialogs import Dialog
from furtif.terminal.words import Words
from furtif.texts import LANGUAGES
from tests.games.royaumes.test_properties import dealt
from tests.support.maps import pack_with, words
from tests.terminal.driver import driving, terminal

GAME = GAMES["royaumes"]
PACK = pack_with(
    {"2": {"items": ["key"]}, "3": {"combat": 1}, "ace": {"spends": ["key"]}},
    credit=words("Cards by the tests"),
    solo={"start": 15, "max": 15},
    bonuses={"alec": {"name": words("Strong arms")}},
)


@pytest.fixture(autouse=True)
def own_pack(monkeypatch):
    """In place of the Bell, whose cards may change."""
    monkeypatch.setattr("furtif.games.royaumes.own_pack", lambda: PACK)


async def take_advice(driver):
    """Picks, with the keys, what the house bot would."""
    room = driver.room
    if isinstance(driver.app.screen, Dialog):
        await driver.press("escape")
    prompt = room.prompt.model_dump()
    index = prompt["legal"].index(
        GAME.choose("normal", room.state.view.model_dump(), prompt, None, PACK.stored)
    )
    await driver.press(*([str(index + 1)] if index < 9 else ["down"] * (index + 1)), "enter")
    if isinstance(driver.app.screen, Dialog) and "anyway" in driver.screen:
        await driver.press("down", "enter")
    await driver.until(lambda: room.state.prompt is None or room.state.prompt.id != prompt["id"])


async def test_a_chapter_is_played_from_the_lobby_to_its_fragment(site):
    async with terminal(site) as zoe:
        await zoe.press("b", "down", "enter")
        await zoe.sees("Cards by the tests")
        while not zoe.room.state.view.fragments:
            await take_advice(zoe)
            assert isinstance(zoe.app.screen, Dialog) or zoe.fits()
        await zoe.sees("Text ace")
        assert "trefle" in zoe.screen
        await zoe.press("escape")
        await zoe.sees("trefle ◆◇◇◇")
        assert "Card ace takes key." in zoe.log


async def test_a_game_for_two_is_taken_up_from_my_games_after_a_restart(site):
    (ana,) = await site.table(1, start=False, game="royaumes", hero="mia")
    async with terminal(site, ana.room, language="fr") as zoe:
        await ana.ok("start")
        await zoe.sees("Cards by the tests")
        for _ in range(3):
            await ana.act()
        await zoe.until(lambda: zoe.room.prompt)
        await take_advice(zoe)
        before = await zoe.room.sync()
    await site.stop()
    site.clock.advance(5 * 86_400)
    await site.start()

    async with terminal(site, language="fr") as zoe:
        await zoe.sees("votre partie")
        await zoe.press("enter")
        await zoe.sees("Pioche")
        assert (zoe.room.state.view, zoe.room.state.prompt) == (before.view, before.prompt)
        ana = await site.again(ana)
        while zoe.room.state.view.turn < 4:
            await (take_advice(zoe) if zoe.room.prompt else ana.act())
            await zoe.room.sync()
        await zoe.room.give_up()
        await zoe.until(
            lambda: "Zoé propose d’abandonner" in zoe.screen.partition("╭─ Journal")[2].partition("╰")[0]
        )
        assert zoe.fits()


async def test_costs_are_shown_and_a_fatal_move_must_be_confirmed(tmp_path):
    async with driving(
        practising("Zoé", Words("en"), tmp_path, Practice("royaumes", {"hero": "mia"}))
    ) as zoe:
        await zoe.press("escape")
        room = zoe.room
        while room.state.view.heroes[0].hearts > 1:
            await room.act({"type": "go", "way": "exit", "to": "0"})
            await room.sync()
        await zoe.sees("Card 0 · −1♥ FATAL")
        prompt = room.prompt
        await zoe.press("2", "enter", "enter", "enter")
        await zoe.sees("This can take a hero's last heart")
        assert (await room.sync()).prompt.id == prompt.id
        await zoe.press("down", "enter")
        await zoe.sees("No heart is left")


async def test_the_mouse_the_sheet_and_giving_up(tmp_path):
    async with driving(practising("Zoé", Words("en"), tmp_path, Practice("royaumes"))) as zoe:
        await zoe.click_command("escape")
        board = zoe.app.screen.board
        await zoe.click_command("e")
        await zoe.sees("which card goes where?")
        await zoe.pilot.click(board.below, (5, 1), times=2)
        await zoe.sees("where to?")
        right = next(tile for tile in zoe.room.state.view.tiles if tile.x == 1)
        await zoe.pilot.click(board.map, (14, 0))
        await zoe.sees(" ".join(right.card.text.en.split()[:3]))
        assert "▸1 →" in zoe.screen
        await zoe.press("i")
        await zoe.sees("Strong arms")
        await zoe.press("escape", "g", "down", "enter")
        await zoe.sees("The chapter is given up")
        assert zoe.room.state.view.retries == 0


async def test_playing_alone_resumes_the_same_kind_of_game_unless_asked_afresh(tmp_path):
    async def code(*practice, **more):
        async with practising("Zoé", Words("en"), tmp_path, Practice(*practice, **more)) as app:
            return app._first.entry.room.code

    first = await code("royaumes")
    assert await code("rest") != first == await code("royaumes")
    assert await code("royaumes", afresh=True) != first
    assert await code("royaumes", bot=True) != await code("royaumes", bot=False)


@pytest.mark.parametrize("language", LANGUAGES)
def test_everything_that_any_pack_can_bring_is_put_into_words(language):
    said, kinds = Words(language), set()
    for seed in range(12) if language == "en" else range(12, 24):
        match, rng, events = dealt(seed), Random(seed), []
        for _ in range(150):
            seat = next(iter(match.decisions), None)
            prompt = (
                None if seat is None else {"id": 1, "ms_left": None, "starts_in": 0, **prompt_of(match, seat)}
            )
            fields = {
                "view": view_of(match, seat),
                "prompt": prompt,
                "events": [each.public for each in events],
            }
            state = State(
                type="state", room="", seq=0, seat=seat, waiting=[], paused=False, result=None, **fields
            )
            reading = ViewText(said, state.view)
            lines = [story.told(reading, event) for event in state.events] + story.page(reading, state.events)
            lines += [panel.card_text(reading, state.view.tiles[-2:], options=True, story=True)]
            lines += [sheet.sheets(reading, ["a", "b"])]
            kinds.update(event.type for event in state.events)
            if prompt:
                lines += [item.line for item in offers.offers(reading, state.prompt)]
                lines += offers.closed_options(reading, state.prompt)
                kinds.update(action.type for action in state.prompt.legal)
            assert not any("{" in line.plain for line in lines)
            if prompt is None:
                break
            wise = GAME.choose("normal", fields["view"], prompt, None, match.state.pack.stored)
            events = match.apply(seat, wise if rng.random() < 0.8 else rng.choice(prompt["legal"])).events
    assert kinds >= {"skip", "give", "take", "revive", "split", "award", "bonus", "luck", "fragment", "ended"}
    assert kinds >= {"choose", "chose", "use", "used", "parted"}


async def test_a_room_with_a_brought_pack_shows_its_title_and_its_credit(site):
    ana = await site.player()
    draft = '{"format": 2, "title": "The Secret", "credit": "By Zoé", "coeur": {}}'
    ana.room = (await ana.ok("play_pack", game="royaumes", text=draft))["room"]
    shown = options.summary(Words("en"), RoomInfo.model_validate(await ana.info()), None).plain
    assert "Adventure The Secret\nBy Zoé" in shown
