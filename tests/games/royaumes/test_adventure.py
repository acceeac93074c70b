"""Our own pack is whole, and built as it is meant to be."""

from collections import Counter

import pytest
from rich.cells import cell_len

from furtif.games.royaumes.match import RoyaumesMatch
from furtif.games.royaumes.packs import own_pack, read_pack, shipped
from furtif.games.royaumes.packs.model import has_condition, items_given, items_lost, items_needed
from furtif.games.royaumes.simulation import play
from furtif.protocol.royaumes import RoyaumesOptions

PACK = own_pack()
CARDS = [card for kingdom in PACK.kingdoms for card in kingdom.cards.values()]
COEUR, TREFLE, CARREAU, PIQUE = ([*kingdom.cards.values()] for kingdom in PACK.kingdoms)


def parts(card):
    return [card, *card.choices]


def test_it_has_no_flaw():
    assert read_pack(shipped("bell"))[1] == []


def test_all_72_cards_are_their_own_in_both_languages():
    for part in ("title", "text"):
        assert (
            len({getattr(getattr(card, part), language) for card in CARDS for language in ("en", "fr")})
            == 144
        )
    assert len({card.emblem for card in CARDS}) == 72
    assert all(cell_len(card.emblem) == 2 for card in CARDS)


def test_texts_fit_a_card_and_labels_a_button():
    texts = [each.text for card in CARDS for each in (card, *card.texts)]
    labels = [option.label for card in CARDS for option in card.choices]
    assert max(len(text) for each in texts for text in (each.en, each.fr)) <= 200
    assert max(len(label) for each in labels for label in (each.en, each.fr)) <= 28


@pytest.mark.parametrize("kingdom", PACK.kingdoms, ids=lambda kingdom: kingdom.name.en)
def test_each_kingdom_has_its_lock_ladders_tunnel_gamble_and_a_reason_to_split_up(kingdom):
    cards = kingdom.cards
    assert {*items_needed(cards["ace"])} == {*items_given(cards["9"])}
    finds = [cards[each] for each in kingdom.needed - {"9", "ace"}]
    assert {item for card in finds for item in items_given(card)} == {*items_needed(cards["9"])}
    assert len(finds) == 2
    for card in finds:
        assert not has_condition(card)
        assert any(part.items and not has_condition(part) for part in parts(card))
    counts = [
        sum(bool(getattr(card, field)) for card in cards.values())
        for field in ("ladder", "tunnel", "luck", "apart")
    ]
    assert counts == [2, 1, 1, 1]


def test_each_kingdom_has_a_mechanism_of_its_own():
    def cards_with(test):
        return [sum(map(test, cards)) for cards in (COEUR, TREFLE, CARREAU, PIQUE)]

    friends = {"dancer", "baker", "lamplighter"}
    mechanisms = [
        cards_with(lambda card: any(friends & {*part.helped_by} for part in parts(card))),
        cards_with(lambda card: any(option.luck for option in card.choices)),
        cards_with(lambda card: any("coin" in option.spends for option in card.choices)),
        cards_with(lambda card: "flame" in [*items_lost(card), *(i for o in card.choices for i in o.spends)]),
    ]
    for home, counts in enumerate(mechanisms):
        assert counts.pop(home) >= 5
        assert sum(counts) <= 1


def test_every_danger_offers_something_and_the_snow_deepens():
    aces = [kingdom.cards["ace"] for kingdom in PACK.kingdoms]
    assert all(
        items_given(card) or card.xp for card in CARDS if (card.combat or card.trial) and card not in aces
    )
    snow = [sum(card.snow for card in kingdom.cards.values()) for kingdom in PACK.kingdoms]
    assert snow == sorted(set(snow))


@pytest.mark.parametrize(
    ("remembered", "title"),
    [
        (("kept",), "By Return of Post"),
        (("aubin_came", "kept"), "Four on the Rope"),
        (("sold",), "A Fair Price"),
        (("aubin_came", "sold"), "A Fair Price"),
    ],
)
def test_the_ending_follows_from_what_the_heroes_did(remembered, title):
    match, _ = RoyaumesMatch.deal(1, RoyaumesOptions(), PACK, "end")
    state, hero = match.state, match.state.heroes[0]
    state.fragments, state.remembered, hero.items, hero.hearts = 3, remembered, ("ember",), 13
    state.spots["ace"], state.asked, state.todo = (1, 0), None, []
    match.advance()
    ended = match.apply(0, {"type": "go", "way": "right", "to": "ace"}).events[-1].public
    assert (ended["title"]["en"], ended["endings"]) == (title, 3)


@pytest.mark.parametrize("party", ["alec", "mia", "both"])
def test_the_bot_wins_it_on_easy_by_several_ways_and_random_play_does_not(party):
    """The figures come from `furtif pack check --simulate`; this only shows that it can be won."""
    games = [play(PACK, party, seed) for seed in range(10)]
    assert sum(game.won for game in games) >= 8
    assert len({game.ending for game in games if game.won}) > 1
    options_taken = Counter(card for card, _ in {each for game in games for each in game.options_taken})
    assert sum(options > 1 for options in options_taken.values()) >= 20
    assert not any(play(PACK, party, seed, at_random=True).won for seed in range(100))
