"""What the terminal shows of a card, a price and a choice, at 80×24."""

import pytest

from furtif.client import Intent
from furtif.games.royaumes import forecast
from furtif.texts import LANGUAGES, Texts
from tests.support.maps import Quest, words
from tests.terminal.quests import playing

LONG = "The Very Long Gallery of the Four Winter Queens"
TROLL = {
    "title": words("Troll Bridge"),
    "text": words("A troll wants a word."),
    "choices": [
        {"label": words("Pay"), "spends": ["key"], "needs_fragments": 1},
        {"label": words("Fight"), "combat": 2, "items": ["trophy"], "text": words("He sulks [b]off.")},
        {"label": words("Bow"), "lose_items": ["message"], "remember": "bow", "to_start": True},
        {"label": words("Flee"), "back": True},
    ],
}


def quest(drawing, cards=None, **more):
    return Quest(drawing, cards, format=2, **more)


def menu(zoe):
    """The words that are in view in the menu, however they are wrapped."""
    area = zoe.app.screen.board.below.region
    return " ".join(" ".join(strip.text for strip in zoe.strips()[area.y : area.bottom]).split())


async def test_a_choice_lists_prices_gains_and_closed_options_and_tells_what_came_of_it(site):
    async with playing(site, quest("0A 2", {"2": TROLL})) as zoe:
        await zoe.sees("Troll Bridge · then a choice")
        await zoe.press("1")
        await zoe.sees("• Fight · combat −2♥ · +trophy")
        await zoe.press("enter")
        await zoe.sees("Alec: what do you do?")
        assert "A troll wants a word." in zoe.screen
        assert menu(zoe) == (
            "1 Fight · −2♥ · +trophy 2 Bow · you lose message · back to card 0 · this will be remembered "
            "3 Flee · go back x Pay · needs key · needs 1 fragment"
        )
        await zoe.pilot.click(zoe.app.screen.board.below, (5, 3), times=2)
        await zoe.press("4", "enter", "1", "enter")
        await zoe.sees("Alec gains trophy.")
        assert "Alec chooses: Fight. He sulks [b]off." in zoe.screen.partition("╭")[0]
        await zoe.press("v")
        await zoe.sees("you chose “Fight”")


async def test_an_item_is_used_from_the_menu(site):
    game = quest("0A", holds=["key"], items={"key": {"use": {"heal": 2}}})
    async with playing(site, game) as zoe:
        await zoe.sees("2 Use key · use once: +2♥")
        await zoe.press("2", "enter")
        await zoe.sees("Alec uses key: +2♥.")


async def test_every_new_key_of_a_card_can_be_read_even_if_the_panel_is_too_small(site):
    card = {
        "text": words("Once upon a time. " * 30 + "The end."),
        "needs_choice": ["bow"],
        "needs_hero": "mia",
        "needs_fragments": 2,
        "otherwise": {"to_start": True, "lose_items": ["key"]},
        "for_hero": {"alec": {"trial": 1, "xp": 1}, "mia": {"xp": 2}},
        "luck": [{"to_start": True}, {"lose_items": ["seal"]}],
    }
    async with playing(site, quest("0A 3", {"2": TROLL, "3": card}, holds=["key seal"])) as zoe:
        await zoe.press("1")
        await zoe.sees("… l Read it all")
        assert "condition not met · else you lose key · else back to card 0" in menu(zoe)
        await zoe.press("l")
        await zoe.reads("needs 2 fragments · only after “Bow” · only with Mia · else you lose key")
        await zoe.reads("luck: back to card 0 / you lose seal · Alec: trial −1♥ +1 XP")
        await zoe.reads("The end.")


async def test_two_heroes_see_what_each_pays_alone_and_together(site):
    game = quest(
        "0AM 2\n3", {"2": {"combat": 3}, "3": {"trial": 1}}, bonuses={"alec": {"spares": {"trial": 1}}}
    )
    async with playing(site, game) as zoe:
        await zoe.sees("Alec (you)")
        assert "Mia (Ana)" in zoe.screen
        assert "Card 2 · −3♥, to share if Mia comes" in menu(zoe)
        assert "Card 3 · spends a protection (1♥)" in menu(zoe)
        assert "Card 0 · without Mia: −1♥ · with Mia: −1♥ each" in menu(zoe)


async def test_a_price_names_who_pays_once_the_partner_has_chosen(site):
    game = quest("0 2AM", bonuses={"mia": {"spares": {"travel": 2}}})
    async with playing(site, game.do("exit 0", "exit 0", "exit 0")) as zoe:
        await zoe.sees("(Mia → Card 0)")
        assert "Card 0 · Alec −1♥ · Mia spends a protection (1♥)" in menu(zoe)


@pytest.mark.parametrize("language", LANGUAGES)
async def test_nothing_is_cut_off_a_long_move_or_a_long_layout(site, language):
    say = Texts(language)
    heavy = {"title": words(LONG), "combat": 9, "heal": 2, "xp": 2, "luck": [{"trial": 1}, {"xp": 1}]}
    cards = {
        "2": heavy | {"items": ["key"]},
        "3": heavy | {"items": ["seal"]},
        "ace": {"needs": ["key", "seal"]},
    }
    async with playing(site, quest("0AM", cards, deck="2 3 ace"), language) as zoe:
        await zoe.press("e")
        for question in ("place", "move"):
            await zoe.sees(say(f"royaumes.ask.{question}", name="Alec"))
            for key in "21":
                await zoe.press(key)
                assert menu(zoe).partition("▸")[2].count(say("royaumes.card.needed")) >= 1 + (
                    question == "place"
                )
                assert question == "place" or say("royaumes.cost.fatal.maybe") in menu(zoe)
                assert zoe.fits()
            assert "?!" in zoe.screen
            await zoe.press("enter")


async def test_a_tall_item_far_down_the_menu_is_whole_once_it_is_picked(site):
    items = {name: {"name": words(f"{name} {LONG[:40]}")} for name in ("key", "seal", "trophy")}
    cards = {"0": {"tunnel": True}, "5": {"title": words(LONG), "items": list(items), "xp": 3}}
    cards["5"]["luck"] = [{"items": ["key"]}, {"heal": 7}]
    async with playing(site, quest("0A 2 5\n3", cards, items=items)) as zoe:
        await zoe.sees("+2 ↓")
        await zoe.press("5")
        await zoe.until(lambda: "▸5 Tunnel to:" in menu(zoe) and "+7♥" in menu(zoe))
        assert zoe.fits()


async def test_a_layout_is_shown_before_it_is_laid_and_the_other_card_stays_in_view_on_the_deck(site):
    async with playing(site, quest("0A 2", {"4": {"trial": 2}}, deck="3 4 ace")) as zoe:
        await zoe.press("e")
        await zoe.sees("which card goes where?")
        assert menu(zoe) == "1 ↓ Card 3 · back on the deck: Card 4 2 ↓ Card 4 · back on the deck: Card 3"
        await zoe.press("2")
        await zoe.sees("−2◂")
        await zoe.press("enter")
        await zoe.sees("On the deck: Card 3")


async def test_a_server_that_sends_no_layouts_and_no_payments_can_be_played_on(site, monkeypatch):
    def as_first_released(state, explain=forecast.explain):
        fields, kept = explain(state), ("least", "most", "ally", "fatal", "blocked", "shared")
        costs = [cost and {key: cost[key] for key in kept} for cost in fields["costs"]]
        return {"hero": fields["hero"], "costs": costs}

    monkeypatch.setattr(forecast, "explain", as_first_released)
    async with playing(site, quest("0A", {"4": {"trial": 2}}, deck="3 4 ace")) as zoe:
        await zoe.press("e")
        await zoe.sees("2 → Card 4")
        await zoe.press("2", "enter")
        await zoe.sees("→ Card 4 · −2♥")


async def test_a_pack_of_one_kingdom_ends_with_its_numbered_ending(site):
    endings = [{"needs": ["seal"], "text": words("1")}, {"text": words("Home again."), "title": words("Tea")}]
    game = quest("0A ace", endings=endings, **dict.fromkeys(["trefle", "carreau", "pique"]))
    async with playing(site, game) as zoe:
        await zoe.sees("coeur ◇ ")
        await zoe.press("1", "enter")
        await zoe.reads("You have fragment 1 of 1. Tea · Ending 2 of 2 Home again.")


async def test_an_ace_that_asks_a_choice_tells_its_story_first_and_the_answer_with_the_fragment(site):
    options = [{"label": words("Stay"), "text": words("You stay for tea.")}, {}]
    async with playing(site, quest("0A ace", {"ace": {"choices": options, "lose_items": ["key"]}})) as zoe:
        await zoe.press("1")
        await zoe.sees("Card ace ◆ fragment · then a choice")
        assert "Text ace" not in zoe.screen
        await zoe.press("enter")
        await zoe.sees("Text ace")
        await zoe.press("1", "enter")
        await zoe.reads("Text ace Alec chooses: Stay. You stay for tea. ◆ You have fragment 1 of 4.")


async def test_a_long_page_stays_within_the_screen(site):
    async with playing(site, quest("0A")) as zoe:
        await zoe.press("question_mark")
        await zoe.sees("Esc Close")
        assert zoe.fits()


async def test_a_vote_is_in_view_whoever_is_to_decide(site):
    async with playing(site, quest("0AM 2")) as zoe:
        await zoe.press("1", "enter")
        await zoe.ana.ok("give_up", room=zoe.room.code)
        await zoe.sees("Ana offers to give the chapter up. Press g to agree.")
        await zoe.ana.ok("give_up", room=zoe.room.code, agree=False)
        await zoe.press("g", "down", "enter")
        await zoe.sees("You offer to give the chapter up.")


async def test_a_bots_intent_is_in_view_unless_it_is_unknown(site):
    async with playing(site, quest("0AM 2")) as zoe:

        async def intends(what, at):
            zoe.room.state = zoe.room.state.model_copy(update={"intent": Intent(seat=1, what=what, at=at)})
            zoe.app.screen.redraw()
            await zoe.pilot.pause()
            return zoe.screen

        assert "Mia: “We need to visit Card 2.”" in await intends("fetch", "2")
        assert "Mia: “I'm after what we need.”" in await intends("fetch", "9")
        assert "Mia: “I'm coming to get you up.”" in await intends("revive", "2")
        assert "Mia:" not in (await intends("juggle", None)).partition("╭")[0]
